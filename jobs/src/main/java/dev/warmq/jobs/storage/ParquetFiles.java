package dev.warmq.jobs.storage;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Parquet files in an output folder, without the fixed cost of a Spark query. */
public final class ParquetFiles {
  private static final long ROW_GROUP_BYTES = 32 << 20;

  private ParquetFiles() {}

  /** Starts a file whose rows' fields are written by {@code fields}. */
  public static <T> ParquetWriter<T> create(
      OutputFolder folder, String path, MessageType schema, BiConsumer<T, RecordConsumer> fields)
      throws IOException {
    return create(folder, path, new FieldWriter<>(schema, fields), Map.of());
  }

  /** Starts a file. {@code settings} are those that {@code support} reads. */
  public static <T> ParquetWriter<T> create(
      OutputFolder folder, String path, WriteSupport<T> support, Map<String, String> settings)
      throws IOException {
    Configuration configuration = new Configuration(false);
    settings.forEach(configuration::set);
    return new Builder<>(new Target(folder, path), support)
        .withConf(configuration)
        .withCompressionCodec(CompressionCodecName.SNAPPY)
        .withRowGroupSize(ROW_GROUP_BYTES)
        // Check sizes often enough for a run of long answers not to exhaust the heap.
        .withMinRowCountForPageSizeCheck(10)
        .withMaxRowCountForPageSizeCheck(1000)
        .build();
  }

  /** Opens a file of a known size, and verifies each page's checksum as it is read. */
  static ParquetFileReader open(OutputFolder folder, String path, long bytes) throws IOException {
    return ParquetFileReader.open(
        new Source(folder, path, bytes),
        HadoopReadOptions.builder(new Configuration(false)).usePageChecksumVerification().build());
  }

  /**
   * Unlike {@link Binary#fromString}, this is backed by an array, which hashes and sorts faster.
   */
  public static Binary text(String value) {
    return Binary.fromConstantByteArray(value.getBytes(StandardCharsets.UTF_8));
  }

  private record Source(OutputFolder folder, String path, long getLength) implements InputFile {
    @Override
    public SeekableInputStream newStream() throws IOException {
      return folder.open(path);
    }

    @Override
    public String toString() {
      return folder.location(path);
    }
  }

  private record Target(OutputFolder folder, String path) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSizeHint) throws IOException {
      CountingOutputStream out = new CountingOutputStream(folder.create(path));
      return new DelegatingPositionOutputStream(out) {
        @Override
        public long getPos() {
          return out.getByteCount();
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) throws IOException {
      return create(blockSizeHint);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }

  private static final class Builder<T> extends ParquetWriter.Builder<T, Builder<T>> {
    private final WriteSupport<T> support;

    Builder(OutputFile file, WriteSupport<T> support) {
      super(file);
      this.support = support;
    }

    @Override
    protected Builder<T> self() {
      return this;
    }

    @Override
    protected WriteSupport<T> getWriteSupport(Configuration configuration) {
      return support;
    }
  }

  private static final class FieldWriter<T> extends WriteSupport<T> {
    private final MessageType schema;
    private final BiConsumer<T, RecordConsumer> fields;
    private @Nullable RecordConsumer consumer;

    FieldWriter(MessageType schema, BiConsumer<T, RecordConsumer> fields) {
      this.schema = schema;
      this.fields = fields;
    }

    @Override
    public WriteContext init(Configuration configuration) {
      return new WriteContext(schema, Map.of());
    }

    @Override
    public void prepareForWrite(RecordConsumer next) {
      consumer = next;
    }

    @Override
    public void write(T row) {
      RecordConsumer out = Objects.requireNonNull(consumer);
      out.startMessage();
      fields.accept(row, out);
      out.endMessage();
    }
  }
}
