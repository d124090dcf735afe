package dev.warmq.jobs.output;

import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.ParquetFiles;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Map$;

/** Writes Spark's rows as Parquet from a task, the same way whatever the session's settings. */
record RowFormat(Map<String, String> settings) implements Serializable {

  static RowFormat of(StructType schema) throws IOException {
    SQLConf sql = new SQLConf();
    sql.setConfString("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
    // Which settings Spark's writer requires differs by version, so Spark is asked for them.
    Job job = Job.getInstance(new Configuration(false));
    ParquetUtils.prepareWrite(sql, job, schema, new ParquetOptions(Map$.MODULE$.empty(), sql));
    Map<String, String> settings = new HashMap<>();
    job.getConfiguration().forEach(entry -> settings.put(entry.getKey(), entry.getValue()));
    return new RowFormat(settings);
  }

  ParquetWriter<InternalRow> create(OutputFolder folder, String path) throws IOException {
    // The writer reads these from the task. Without them, Spark 3.5 fails on a date before 1582.
    for (String type : new String[] {"datetime", "int96"}) {
      TaskContext.get()
          .getLocalProperties()
          .setProperty("spark.sql.parquet." + type + "RebaseModeInWrite", "CORRECTED");
    }
    return ParquetFiles.create(folder, path, new ParquetWriteSupport(), settings);
  }
}
