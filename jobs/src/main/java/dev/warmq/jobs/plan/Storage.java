package dev.warmq.jobs.plan;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.storage.StorageLevel;

/**
 * Persists records until it is closed. They are packed into large arrays, so that Spark has few
 * objects to measure and serialize, and the garbage collector few to trace.
 */
public final class Storage implements AutoCloseable {
  private static final int PACK_BYTES = 128 * 1024;

  private final List<JavaRDD<byte[]>> held = new ArrayList<>();

  public JavaRDD<byte[]> persist(String name, JavaRDD<byte[]> records) {
    JavaRDD<byte[]> packs = records.mapPartitions(Storage::pack);
    held.add(packs.setName("warmq " + name).persist(StorageLevel.MEMORY_AND_DISK()));
    return packs.flatMap(Storage::unpack);
  }

  @Override
  public void close() {
    for (JavaRDD<byte[]> packs : held) {
      if (!packs.context().isStopped()) {
        packs.unpersist(false);
      }
    }
    held.clear();
  }

  private static Iterator<byte[]> pack(Iterator<byte[]> records) {
    ByteArrayOutputStream pack = new ByteArrayOutputStream();
    ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
    return Iterators.generate(
        () -> {
          pack.reset();
          while (pack.size() < PACK_BYTES && records.hasNext()) {
            byte[] record = records.next();
            pack.writeBytes(length.putInt(0, record.length).array());
            pack.writeBytes(record);
          }
          return pack.size() == 0 ? null : pack.toByteArray();
        });
  }

  private static Iterator<byte[]> unpack(byte[] pack) {
    ByteBuffer from = ByteBuffer.wrap(pack);
    return Iterators.generate(() -> from.hasRemaining() ? Fields.getBytes(from) : null);
  }
}
