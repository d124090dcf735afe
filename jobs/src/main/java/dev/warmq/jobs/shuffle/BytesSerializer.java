package dev.warmq.jobs.shuffle;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import org.apache.spark.serializer.DeserializationStream;
import org.apache.spark.serializer.SerializationStream;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.serializer.SerializerInstance;
import org.apache.spark.unsafe.Platform;
import scala.reflect.ClassTag;

/**
 * Writes each array as its length and its bytes, whichever serializer the session has.
 *
 * <p>Spark's Scala signatures declare no checked exceptions, yet it acts on their types: it fetches
 * a block again after an {@link IOException}. So they are thrown undeclared, never wrapped.
 */
final class BytesSerializer extends Serializer implements Serializable {
  private static final long serialVersionUID = 1L;

  @Override
  public SerializerInstance newInstance() {
    return new Instance();
  }

  @Override
  public boolean supportsRelocationOfSerializedObjects() {
    return true;
  }

  private static final class Instance extends SerializerInstance {
    @Override
    public SerializationStream serializeStream(OutputStream out) {
      return new Output(out);
    }

    @Override
    public DeserializationStream deserializeStream(InputStream in) {
      return new Input(in);
    }

    @Override
    public <T> ByteBuffer serialize(T value, ClassTag<T> tag) {
      throw streamsOnly();
    }

    @Override
    public <T> T deserialize(ByteBuffer bytes, ClassTag<T> tag) {
      throw streamsOnly();
    }

    @Override
    public <T> T deserialize(ByteBuffer bytes, ClassLoader loader, ClassTag<T> tag) {
      throw streamsOnly();
    }

    private static UnsupportedOperationException streamsOnly() {
      return new UnsupportedOperationException("A shuffle uses only streams");
    }
  }

  private static final class Output extends SerializationStream {
    private final OutputStream out;
    private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);

    Output(OutputStream out) {
      this.out = new BufferedOutputStream(out);
    }

    @Override
    public <T> SerializationStream writeObject(T value, ClassTag<T> tag) {
      byte[] bytes = (byte[]) value;
      try {
        out.write(length.putInt(0, bytes.length).array());
        out.write(bytes);
      } catch (IOException e) {
        Platform.throwException(e);
      }
      return this;
    }

    @Override
    public void flush() {
      try {
        out.flush();
      } catch (IOException e) {
        Platform.throwException(e);
      }
    }

    @Override
    public void close() {
      try {
        out.close();
      } catch (IOException e) {
        Platform.throwException(e);
      }
    }
  }

  private static final class Input extends DeserializationStream {
    private final DataInputStream in;
    private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);

    Input(InputStream in) {
      this.in = new DataInputStream(new BufferedInputStream(in));
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T readObject(ClassTag<T> tag) {
      try {
        in.readFully(length.array());
        return (T) readBody(length.getInt(0));
      } catch (IOException e) {
        Platform.throwException(e);
        throw new AssertionError(e);
      }
    }

    /** Spark takes an {@link EOFException} for the regular end, which would hide a cut record. */
    private byte[] readBody(int size) throws IOException {
      byte[] bytes = new byte[size];
      if (in.readNBytes(bytes, 0, size) < size) {
        throw new IOException("A shuffle block ends inside a record");
      }
      return bytes;
    }

    @Override
    public void close() {
      try {
        in.close();
      } catch (IOException e) {
        Platform.throwException(e);
      }
    }
  }
}
