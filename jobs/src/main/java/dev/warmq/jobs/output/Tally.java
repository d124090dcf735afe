package dev.warmq.jobs.output;

import dev.warmq.client.call.Attempt;
import dev.warmq.jobs.output.ResultCounts.Example;
import dev.warmq.jobs.output.ResultCounts.Failures;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Adds up rows, or the counts of several tasks. */
final class Tally {
  private static final int EXAMPLES = 5;
  private static final int EXAMPLE_CHARS = 300;

  private final RowLayout layout;
  private final String runId;
  private final Map<String, Failures> failures = new TreeMap<>();
  private long ok;
  private long pending;
  private long reused;
  private long repeats;
  private long misfits;
  private BigDecimal reusedCost = BigDecimal.ZERO;

  Tally(RowLayout layout, String runId) {
    this.layout = layout;
    this.runId = runId;
  }

  void add(ResultRow row, boolean misfit) {
    repeats += row.repeat() ? 1 : 0;
    misfits += misfit ? 1 : 0;
    switch (row.status()) {
      case OK -> addAnswer(Objects.requireNonNull(row.attempt()), row.repeat());
      case FAILED -> addFailure(row);
      case PENDING -> pending++;
    }
  }

  void add(ResultCounts counts) {
    ok += counts.ok();
    pending += counts.pending();
    reused += counts.reused();
    repeats += counts.repeats();
    misfits += counts.misfits();
    reusedCost = reusedCost.add(counts.reusedCost());
    counts.failures().forEach(some -> failures.merge(some.cause(), some, Tally::sum));
  }

  ResultCounts counts() {
    List<Failures> ranked =
        failures.values().stream().sorted(Comparator.comparing(Failures::rows).reversed()).toList();
    long failed = ranked.stream().mapToLong(Failures::rows).sum();
    return new ResultCounts(ok, failed, pending, reused, repeats, reusedCost, misfits, ranked);
  }

  private void addAnswer(Attempt answer, boolean repeat) {
    ok++;
    if (!answer.origin().runId().equals(runId)) {
      reused++;
      if (!repeat && answer.cost() != null) {
        reusedCost = reusedCost.add(answer.cost());
      }
    }
  }

  private void addFailure(ResultRow row) {
    Failures known = failures.get(row.cause());
    List<Example> example =
        known != null && known.examples().size() == EXAMPLES
            ? List.of()
            : List.of(new Example(cut(layout.id(row.row().carried())), cut(row.detail())));
    failures.merge(row.cause(), new Failures(row.cause(), 1, example), Tally::sum);
  }

  private static String cut(String text) {
    return StringUtils.abbreviate(text, EXAMPLE_CHARS);
  }

  private static Failures sum(Failures one, Failures other) {
    return new Failures(
        one.cause(),
        one.rows() + other.rows(),
        Stream.concat(one.examples().stream(), other.examples().stream()).limit(EXAMPLES).toList());
  }
}
