package dev.warmq.jobs.input;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.warmq.client.config.ConfigException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;

/**
 * What one Parquet file holds in the columns that a job needs. Spark's own inference fails on any
 * column that it cannot read, used or not, and takes a Spark job to do it.
 *
 * @param bytes the columns' size before compression
 * @param dataBytes the part of the file that its row groups fill
 * @param widestRow the greatest mean size of a row in any row group
 * @param caseSensitive whether two of the file's columns differ in letter case alone
 * @param vectorized whether Spark's fast reader knows how the columns are encoded
 */
record ParquetFooter(
    FileStatus file,
    List<ParquetColumn> columns,
    int rowGroups,
    long rows,
    long bytes,
    long dataBytes,
    long widestRow,
    boolean caseSensitive,
    boolean vectorized) {
  private static final int TAIL = Integer.BYTES + ParquetFileWriter.MAGIC.length;
  private static final int MAX_FOOTER = 256 * 1024 * 1024;
  private static final Set<CompressionCodec> UNREADABLE =
      Set.of(CompressionCodec.BROTLI, CompressionCodec.LZO);

  static ParquetFooter read(InputFiles input, FileStatus file, Columns needed) throws IOException {
    FileMetaData footer = metadata(input, file);
    String where = InputFiles.show(file.getPath());
    ParquetSchema schema = new ParquetSchema(footer.getSchema(), where);
    List<String> stored = schema.names();
    List<String> available = new ArrayList<>(stored);
    input.folderColumns(file).stream()
        .filter(name -> !Columns.isAmong(name, stored))
        .forEach(available::add);
    List<String> names = needed.toRead(available, where);
    List<ParquetColumn> columns =
        names.stream()
            .map(name -> stored.contains(name) ? schema.column(name) : ParquetColumn.folder(name))
            .toList();

    long bytes = 0;
    long dataBytes = 0;
    long widestRow = 0;
    boolean vectorized =
        columns.stream().allMatch(column -> column.spelling() == null)
            && names.stream().filter(stored::contains).noneMatch(schema::hasBinaryDecimals);
    for (RowGroup group : footer.getRow_groups()) {
      List<ColumnMetaData> chunks = chunks(group, names, where);
      long size = chunks.stream().mapToLong(ColumnMetaData::getTotal_uncompressed_size).sum();
      vectorized &=
          chunks.stream()
              .noneMatch(chunk -> chunk.getEncodings().contains(Encoding.BYTE_STREAM_SPLIT));
      bytes += size;
      dataBytes += group.getTotal_compressed_size();
      widestRow = Math.max(widestRow, size / Math.max(1, group.getNum_rows()));
    }
    boolean caseSensitive =
        names.stream().anyMatch(name -> stored.stream().filter(name::equalsIgnoreCase).count() > 1);
    return new ParquetFooter(
        file,
        columns,
        footer.getRow_groupsSize(),
        footer.getNum_rows(),
        bytes,
        dataBytes > 0 ? dataBytes : file.getLen(),
        widestRow,
        caseSensitive,
        vectorized);
  }

  /** Reads the footer as it is stored: Parquet's own reader forgets which columns have no type. */
  private static FileMetaData metadata(InputFiles input, FileStatus file) throws IOException {
    long end = file.getLen() - TAIL;
    if (end > 0) {
      try (FSDataInputStream in = input.open(file)) {
        byte[] tail = new byte[TAIL];
        in.readFully(end, tail);
        int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
        if (new String(tail, US_ASCII).endsWith(ParquetFileWriter.MAGIC_STR)
            && length > 0
            && length <= Math.min(end, MAX_FOOTER)) {
          byte[] footer = new byte[length];
          in.readFully(end - length, footer);
          return Util.readFileMetaData(new ByteArrayInputStream(footer));
        }
      }
    }
    throw new IOException("it is cut short, encrypted or in another format (see input.format).");
  }

  private static List<ColumnMetaData> chunks(RowGroup group, List<String> columns, String where) {
    List<ColumnMetaData> chunks = new ArrayList<>();
    for (ColumnChunk chunk : group.getColumns()) {
      ColumnMetaData about = chunk.getMeta_data();
      if (about != null && columns.contains(about.getPath_in_schema().get(0))) {
        if (UNREADABLE.contains(about.getCodec())) {
          throw new ConfigException(
              "%s is compressed with %s, which Spark cannot read. Write it with zstd or snappy."
                  .formatted(where, about.getCodec()));
        }
        chunks.add(about);
      }
    }
    return chunks;
  }
}
