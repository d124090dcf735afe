package dev.warmq.jobs.journal;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Outcome;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.ParquetFiles;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** Writes segments, which count for nothing until the manifest lists them. */
final class SegmentWriter {
  private static final long MAX_BYTES = 64 << 20;
  private static final int ROWS_BETWEEN_SIZE_CHECKS = 256;
  private static final MessageType SCHEMA =
      new MessageType("attempt", Field.ALL.stream().map(SegmentWriter::column).toList());

  private SegmentWriter() {}

  static ArrayList<Segment> write(OutputFolder folder, Batch batch) throws IOException {
    ArrayList<Segment> segments = new ArrayList<>();
    try (AttemptReader attempts = batch.open(folder, true)) {
      Attempt next = attempts.next();
      while (next != null) {
        String id = UUID.randomUUID().toString();
        Map<String, BigDecimal> charged = new TreeMap<>();
        Set<String> answered = new TreeSet<>();
        try (ParquetWriter<Attempt> out =
            ParquetFiles.create(folder, Segment.path(id), SCHEMA, SegmentWriter::writeFields)) {
          for (long rows = 1; next != null && !isFull(out, rows); rows++) {
            out.write(next);
            charged.merge(next.origin().runId(), next.charged(), BigDecimal::add);
            if (next.outcome() == Outcome.OK) {
              answered.add(next.origin().runId());
            }
            next = attempts.next();
          }
        }
        segments.add(new Segment(id, folder.size(Segment.path(id)), charged, answered));
      }
    }
    return segments;
  }

  private static boolean isFull(ParquetWriter<Attempt> out, long rows) {
    return rows % ROWS_BETWEEN_SIZE_CHECKS == 0 && out.getDataSize() >= MAX_BYTES;
  }

  private static Type column(Field field) {
    return field.isNumber()
        ? Types.optional(PrimitiveTypeName.INT64).named(field.key())
        : Types.optional(PrimitiveTypeName.BINARY)
            .as(LogicalTypeAnnotation.stringType())
            .named(field.key());
  }

  private static void writeFields(Attempt attempt, RecordConsumer out) {
    FlatAttempt flat = FlatAttempt.of(attempt);
    for (Field field : Field.ALL) {
      Object value = flat.get(field);
      if (value != null) {
        out.startField(field.key(), field.ordinal());
        if (value instanceof Long number) {
          out.addLong(number);
        } else {
          out.addBinary(ParquetFiles.text((String) value));
        }
        out.endField(field.key(), field.ordinal());
      }
    }
  }
}
