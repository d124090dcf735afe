package dev.warmq.jobs.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.request.Region;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.util.List;

/** Makes the segments of one region and role, reusing those of recent rows. */
final class Segments {
  private final Region region;
  private final Role role;
  private final Memo<Segment> recent;

  Segments(Region region, Role role) {
    this.region = region;
    this.role = role;
    this.recent = region == Region.CHUNKS ? Memo.large() : Memo.small();
  }

  /** Leaves out a blank text, which providers refuse. */
  void add(byte[] text, List<Segment> to) {
    if (!isBlank(text)) {
      to.add(recent.get(text, fresh -> Segment.of(region, role, fresh)));
    }
  }

  static boolean isBlank(byte[] text) {
    for (byte unit : text) {
      if (unit > ' ') {
        return false;
      }
    }
    return new String(text, UTF_8).isBlank();
  }
}
