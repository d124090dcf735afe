package dev.warmq.client.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.BufferedSink;
import okio.Okio;

/** A temporary file that has no name once it is open, so that a kill leaves no prompts behind. */
final class Scratch implements Closeable {
  private static final int BUFFER_BYTES = 1 << 16;

  private final FileChannel file;
  private final OutputStream out;

  Scratch() throws IOException {
    file =
        FileChannel.open(
            Files.createTempFile("warmq-batch", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    out = new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES);
  }

  /** Appends. It is not to be closed. */
  OutputStream out() {
    return out;
  }

  long size() throws IOException {
    out.flush();
    return file.size();
  }

  /** Reads from the start, and needs no closing. */
  InputStream in() throws IOException {
    out.flush();
    InputStream unbuffered =
        new InputStream() {
          private long position;

          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            int read =
                file.read(ByteBuffer.wrap(into, offset, Math.min(length, BUFFER_BYTES)), position);
            position += Math.max(0, read);
            return read;
          }

          @Override
          public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
          }
        };
    return new BufferedInputStream(unbuffered, BUFFER_BYTES);
  }

  BufferedReader lines() throws IOException {
    return new BufferedReader(new InputStreamReader(in(), UTF_8));
  }

  RequestBody asBody(MediaType type) {
    return new RequestBody() {
      @Override
      public MediaType contentType() {
        return type;
      }

      @Override
      public long contentLength() throws IOException {
        return size();
      }

      @Override
      public void writeTo(BufferedSink sink) throws IOException {
        sink.writeAll(Okio.source(in()));
      }
    };
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
