package dev.warmq.jobs.shuffle;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.serializer.DeserializationStream;
import org.apache.spark.serializer.SerializationStream;
import org.apache.spark.serializer.SerializerInstance;
import org.apache.spark.serializer.SerializerManager;
import org.apache.spark.storage.TempLocalBlockId;
import org.apache.spark.util.TaskCompletionListener;
import scala.Tuple2;

/**
 * A run in Spark's scratch folder, until its task ends. It is compressed and encrypted as the
 * session's own spills are.
 */
final class SpilledRun implements Run {
  private final DeserializationStream in;
  private long left;

  SpilledRun(Run records) throws IOException {
    SerializerManager streams = SparkEnv.get().serializerManager();
    SerializerInstance serializer = new BytesSerializer().newInstance();
    Tuple2<TempLocalBlockId, File> block =
        SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock();
    File file = block._2();
    atTaskEnd(task -> file.delete());
    try (OutputStream raw = new FileOutputStream(file);
        SerializationStream out = serializer.serializeStream(streams.wrapStream(block._1(), raw))) {
      for (; records.hasNext(); left++) {
        out.writeObject(records.nextKey(), SortedShuffle.BYTES);
        out.writeObject(records.value(), SortedShuffle.BYTES);
      }
    }
    InputStream raw = new FileInputStream(file);
    DeserializationStream opened =
        serializer.deserializeStream(streams.wrapStream(block._1(), raw));
    atTaskEnd(task -> opened.close());
    this.in = opened;
  }

  @Override
  public boolean hasNext() {
    return left > 0;
  }

  @Override
  public byte[] nextKey() {
    left--;
    return in.readObject(SortedShuffle.BYTES);
  }

  @Override
  public byte[] value() {
    return in.readObject(SortedShuffle.BYTES);
  }

  private static void atTaskEnd(TaskCompletionListener listener) {
    TaskContext.get().addTaskCompletionListener(listener);
  }
}
