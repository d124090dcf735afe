package dev.warmq.jobs.journal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Origin;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a log. Each is a JSON object that ends in a checksum of the bytes before it. A
 * header line gives the origin of the attempts that follow it.
 */
final class LogLines {
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .rootValueSeparator((String) null)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();
  private static final List<SerializedString> KEYS =
      Field.ALL.stream().map(field -> new SerializedString(field.key())).toList();
  private static final int SEAL_BYTES = seal(new byte[0], 0, 0).length;

  private LogLines() {}

  /** {@code stated} is the origin in the file's last header, and null for a new file. */
  static byte[] encode(List<Attempt> attempts, @Nullable Origin stated) throws IOException {
    Buffer out = new Buffer();
    Origin origin = stated;
    try (JsonGenerator json = JSON.createGenerator(out)) {
      for (Attempt attempt : attempts) {
        FlatAttempt flat = FlatAttempt.of(attempt);
        if (!attempt.origin().equals(origin)) {
          origin = attempt.origin();
          writeLine(json, out, flat, true);
        }
        writeLine(json, out, flat, false);
      }
    }
    return out.toByteArray();
  }

  private static void writeLine(JsonGenerator json, Buffer out, FlatAttempt flat, boolean header)
      throws IOException {
    int start = out.size();
    json.writeStartObject();
    for (Field field : Field.ALL) {
      Object value = flat.get(field);
      if (value != null && field.isOrigin() == header) {
        json.writeFieldName(KEYS.get(field.ordinal()));
        if (value instanceof Long number) {
          json.writeNumber(number);
        } else {
          json.writeString((String) value);
        }
      }
    }
    json.writeEndObject();
    json.flush();
    out.sealLine(start);
  }

  /** Whether a line, given without its line end, is as it was written. */
  static boolean isIntact(byte[] bytes, int from, int to) {
    int end = to - SEAL_BYTES;
    return end > from && Arrays.equals(seal(bytes, from, end), 0, SEAL_BYTES, bytes, end, to);
  }

  /** Sets the fields that an intact line has. */
  static void decode(byte[] bytes, int from, int to, FlatAttempt into, boolean withText)
      throws IOException {
    try (JsonParser json = JSON.createParser(bytes, from, to - from)) {
      json.nextToken();
      for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
        Field field = Field.withKey(key);
        json.nextToken();
        if (field == null || (field == Field.TEXT && !withText)) {
          json.skipChildren();
        } else {
          into.set(field, field.isNumber() ? Long.valueOf(json.getLongValue()) : json.getText());
        }
      }
    }
  }

  private static byte[] seal(byte[] bytes, int from, int to) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, from, to - from);
    String digits = HexFormat.of().toHexDigits((int) crc.getValue());
    return (",\"crc\":\"" + digits + "\"}").getBytes(US_ASCII);
  }

  private static final class Buffer extends ByteArrayOutputStream {
    Buffer() {
      super(1024);
    }

    void sealLine(int start) {
      count--; // The seal brings its own closing brace.
      writeBytes(seal(buf, start, count));
      write('\n');
    }
  }
}
