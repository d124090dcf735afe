package dev.warmq.client.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Mark;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A call as the server read it off the wire. */
public final class Prompt {
  private static final int MAX_MARKS = 4;
  private static final String SCHEMA_LEAD = "JSON Schema: ";

  private final JsonNode body;
  private final List<Segment> blocks = new ArrayList<>();
  private final List<String> texts = new ArrayList<>();
  private final List<Mark> marks = new ArrayList<>();
  private long fingerprint;
  private @Nullable JsonNode schema;
  private @Nullable String describedSchema;
  @Nullable String routingKey;

  /** The tokens of the stored entry that the call names. */
  long storedTokens;

  long outputCap = Integer.MAX_VALUE;

  Prompt(JsonNode body) {
    this.body = body;
  }

  /** The request body. */
  public JsonNode body() {
    return body;
  }

  /** The text of each system and message block. */
  public List<String> texts() {
    return Collections.unmodifiableList(texts);
  }

  /** All blocks of text, a line each. */
  public String text() {
    return String.join("\n", texts);
  }

  /** Names the prompt's content, whatever its breakpoints. Each string of its answer has it. */
  public String stamp() {
    return HexFormat.of().toHexDigits(fingerprint);
  }

  /** The breakpoints. Tools and the schema count as blocks. */
  public List<Mark> marks() {
    return Collections.unmodifiableList(marks);
  }

  public @Nullable String routingKey() {
    return routingKey;
  }

  List<Segment> blocks() {
    return blocks;
  }

  long fingerprint() {
    return fingerprint;
  }

  boolean asksForFlex() {
    return Stream.of("/service_tier", "/serviceTier", "/serviceTier/type")
        .anyMatch(field -> body.at(field).asText().equals("flex"));
  }

  boolean contains(String marker) {
    return texts.stream().anyMatch(text -> text.contains(marker));
  }

  /** The enforced schema, or else one that the instructions spell out, as a model would read it. */
  @Nullable JsonNode answerSchema() {
    if (schema != null || describedSchema == null) {
      return schema;
    }
    try {
      return Wire.JSON.readTree(describedSchema);
    } catch (JsonProcessingException notASchema) {
      return null;
    }
  }

  void addTool(JsonNode name, JsonNode description, JsonNode parameters) {
    Rejection.unless(name.isTextual(), "a tool needs a name");
    add(Region.TOOLS, Role.TOOL, name.toString() + description + parameters);
  }

  void addSchema(JsonNode answerSchema) {
    Rejection.unless(answerSchema.isObject(), "the output format needs a schema object");
    schema = answerSchema;
    add(Region.SCHEMA, Role.SCHEMA, answerSchema.toString());
  }

  void addText(Role role, JsonNode text) {
    Rejection.unless(text.isTextual(), "a text block needs a string");
    texts.add(text.textValue());
    int lead = role == Role.SYSTEM ? text.textValue().indexOf(SCHEMA_LEAD) : -1;
    if (lead >= 0 && describedSchema == null) {
      describedSchema = text.textValue().substring(lead + SCHEMA_LEAD.length());
    }
    // The wire does not tell regions apart, and the cache does not ask.
    add(role == Role.SYSTEM ? Region.SYSTEM : Region.TASK, role, text.textValue());
  }

  void addNonBlankText(Role role, JsonNode text) {
    addText(role, text);
    Rejection.unless(
        !text.textValue().isBlank(), "text content blocks must contain non-whitespace text");
  }

  /** Puts a breakpoint after the block added last. */
  void mark(boolean longLived) {
    Rejection.unless(!blocks.isEmpty(), "a cache breakpoint must follow some content");
    Rejection.unless(marks.size() < MAX_MARKS, "a maximum of 4 cache breakpoints may be provided");
    Rejection.unless(
        !longLived || marks.isEmpty() || marks.get(marks.size() - 1).longLived(),
        "a breakpoint with the longer ttl must not come after one with the shorter");
    marks.add(new Mark(blocks.size() - 1, longLived));
  }

  void capOutput(JsonNode cap) {
    if (!cap.isMissingNode()) {
      Rejection.unless(cap.isInt() && cap.intValue() > 0, "the output cap must be at least 1");
      outputCap = cap.intValue();
    }
  }

  private void add(Region region, Role role, String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    long digest = Fingerprint.of(role.ordinal(), utf8, 0, utf8.length);
    blocks.add(new Segment(region, role, utf8, new Hash(0, digest)));
    fingerprint = Fingerprint.mix(fingerprint, digest);
  }
}
