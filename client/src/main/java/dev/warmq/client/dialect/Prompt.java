package dev.warmq.client.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A call's segments, sorted into the places that every wire format has.
 *
 * @param schema the schema for the server to enforce
 * @param wantsJson whether the job has a schema, enforced or only described in the system text
 * @param turns runs of one role, system ones included
 */
record Prompt(List<Part> tools, @Nullable Segment schema, boolean wantsJson, List<Turn> turns) {

  /** The breakpoint at a part's end. */
  enum Breakpoint {
    NONE,
    SHORT,
    LONG
  }

  record Part(Segment segment, Breakpoint breakpoint) {
    JsonNode leaf() {
      return Json.leaf(segment);
    }

    boolean marked() {
      return breakpoint != Breakpoint.NONE;
    }
  }

  record Turn(Role role, List<Part> parts) {
    String roleName() {
      return role.name().toLowerCase(Locale.ROOT);
    }
  }
}
