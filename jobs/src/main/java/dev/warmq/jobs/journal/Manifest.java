package dev.warmq.jobs.journal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.storage.OutputFolder;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The journal's one mutable file. Replacing it is the only way in which the journal's state
 * changes, apart from logs growing.
 *
 * @param absorbed logs whose attempts are in the segments, and which may not be deleted yet
 * @param periods the budget periods that are still open
 */
record Manifest(
    @Nullable String lastRun,
    List<Segment> segments,
    List<String> absorbed,
    List<Period> periods,
    Provenance provenance) {
  static final String PATH = "journal/manifest.json";
  static final int FORMAT = 1;
  static final String RESTORE =
      "Restore it from a copy, or name another output and buy the answers again.";

  private static final ObjectMapper JSON = new ObjectMapper();

  /** The runs that share one budget. */
  record Period(BudgetPeriod name, List<String> runs) {}

  static Manifest read(OutputFolder folder) throws IOException {
    Optional<byte[]> stored = folder.readReplaced(PATH);
    if (stored.isEmpty()) {
      if (folder.names("journal").stream().anyMatch(name -> !name.startsWith("."))) {
        throw new ConfigException(
            ("%s has files but no manifest.json. If it is not warmq's, name another output;"
                    + " if it is, restore that file.")
                .formatted(folder.location("journal")));
      }
      return new Manifest(null, List.of(), List.of(), List.of(), Provenance.NONE);
    }
    try {
      JsonNode root = JSON.readTree(stored.get());
      int format = root.required("warmq_journal").asInt();
      if (format > FORMAT) {
        throw new ConfigException(
            "The journal in %s has format %d, and this warmq reads up to %d. Use a newer warmq."
                .formatted(folder.location(""), format, FORMAT));
      }
      return new Manifest(
          root.required("last_run").textValue(),
          root.required("segments").valueStream().map(Manifest::segment).toList(),
          texts(root.required("absorbed_logs")),
          root.required("open_periods").valueStream().map(Manifest::period).toList(),
          Provenance.read(root));
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw new ConfigException(
          "%s is damaged, or not warmq's. %s".formatted(folder.location(PATH), RESTORE), e);
    }
  }

  void write(OutputFolder folder) throws IOException {
    ObjectNode root = JSON.createObjectNode().put("warmq_journal", FORMAT).put("last_run", lastRun);
    ArrayNode segmentNodes = root.putArray("segments");
    for (Segment segment : segments) {
      ObjectNode node = segmentNodes.addObject().put("id", segment.id());
      ObjectNode charged = node.put("bytes", segment.bytes()).putObject("charged_usd");
      segment.charged().forEach((run, usd) -> charged.put(run, usd.toPlainString()));
      segment.answeredRuns().forEach(node.putArray("answered_runs")::add);
    }
    absorbed.forEach(root.putArray("absorbed_logs")::add);
    ArrayNode periodNodes = root.putArray("open_periods");
    for (Period period : periods) {
      ObjectNode node = periodNodes.addObject().put("scope", period.name().scope());
      period.runs().forEach(node.put("key", period.name().key()).putArray("runs")::add);
    }
    provenance.write(root);
    folder.write(PATH, JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(root));
  }

  List<String> runsOf(BudgetPeriod name) {
    return periods.stream()
        .filter(period -> period.name().equals(name))
        .flatMap(period -> period.runs().stream())
        .toList();
  }

  Manifest withRun(String runId, BudgetPeriod name) {
    List<String> runs = Stream.concat(runsOf(name).stream(), Stream.of(runId)).toList();
    Stream<Period> others = without(name).periods().stream();
    return new Manifest(
        runId,
        segments,
        absorbed,
        Stream.concat(others, Stream.of(new Period(name, runs))).toList(),
        provenance);
  }

  /** Adds the run to each period that has one of the others. */
  Manifest withRunBeside(String runId, List<String> others) {
    Manifest joined = this;
    for (Period period : periods) {
      if (!period.runs().contains(runId) && !Collections.disjoint(period.runs(), others)) {
        joined = joined.withRun(runId, period.name());
      }
    }
    return joined;
  }

  Manifest with(Provenance other) {
    return new Manifest(lastRun, segments, absorbed, periods, other);
  }

  Manifest without(BudgetPeriod name) {
    List<Period> others = periods.stream().filter(period -> !period.name().equals(name)).toList();
    return new Manifest(lastRun, segments, absorbed, others, provenance);
  }

  private static Segment segment(JsonNode node) {
    Map<String, BigDecimal> charged = new TreeMap<>();
    node.required("charged_usd")
        .forEachEntry((run, usd) -> charged.put(run, new BigDecimal(usd.asText())));
    // Where it is not stated, any run may have been answered.
    JsonNode answered = node.path("answered_runs");
    return new Segment(
        node.required("id").asText(),
        node.required("bytes").asLong(),
        charged,
        new TreeSet<>(answered.isArray() ? texts(answered) : charged.keySet()));
  }

  private static Period period(JsonNode node) {
    return new Period(
        new BudgetPeriod(node.required("scope").asText(), node.required("key").textValue()),
        texts(node.required("runs")));
  }

  static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }
}
