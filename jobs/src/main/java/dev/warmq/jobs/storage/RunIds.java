package dev.warmq.jobs.storage;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.regex.Pattern;

/** Run ids are UTC times such as {@code 20270104T112652.123Z}, so they sort by time as text. */
public final class RunIds {
  private static final DateTimeFormatter FORMAT =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSS'Z'").withZone(ZoneOffset.UTC);
  private static final Pattern SHAPE = Pattern.compile("\\d{8}T\\d{6}\\.\\d{3}Z");

  private RunIds() {}

  /** An id that sorts after all the earlier ones, even if the clock has stepped back. */
  public static String next(Instant now, Collection<String> earlier) {
    String id = FORMAT.format(now);
    for (String other : earlier) {
      if (other.compareTo(id) >= 0) {
        id = FORMAT.format(FORMAT.parse(other, Instant::from).plusMillis(1));
      }
    }
    return id;
  }

  static boolean isValid(String name) {
    return SHAPE.matcher(name).matches();
  }
}
