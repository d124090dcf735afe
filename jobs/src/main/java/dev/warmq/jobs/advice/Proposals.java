package dev.warmq.jobs.advice;

import dev.warmq.client.request.Region;
import dev.warmq.jobs.advice.Finding.Kind;
import dev.warmq.jobs.estimate.Estimator;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.PromptSpec;
import dev.warmq.jobs.plan.PlanStats;
import dev.warmq.jobs.plan.TreeStats;
import dev.warmq.jobs.report.Figures;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The edits that are worth pricing for a job. */
final class Proposals {
  /** A prefix is just under the minimum from this part of it on. */
  static final double NEAR_MINIMUM = 0.6;

  /** Token counts are estimates, so padding aims this far past the minimum. */
  private static final double MARGIN = 1.05;

  private static final double FEW_RESPELLED = 0.01;

  private final Job job;
  private final PromptSpec prompt;
  private final Facts facts;
  private final double minimumBytes;
  private final double bytesPerToken;

  private Proposals(Job job, Facts facts, Estimator estimator) {
    this.job = job;
    this.prompt = job.prompt();
    this.facts = facts;
    this.minimumBytes = estimator.minimumBytes();
    this.bytesPerToken = estimator.experience().bytesPerToken();
  }

  /** Of two edits that do the same, the earlier is the one to prefer. */
  static List<Edit> of(Job job, Facts facts, PlanStats stats, Estimator estimator) {
    Proposals proposals = new Proposals(job, facts, estimator);
    List<Edit> moves = new Moves(job, facts, stats.distinct(), proposals.bytesPerToken).propose();
    List<Edit> edits = new ArrayList<>(moves);
    edits.addAll(proposals.whitespace());
    Layout given = new Layout(job.prompt(), List.of());
    orderable(job.prompt()).stream()
        .filter(region -> !given.shared.contains(region))
        .forEach(region -> edits.add(share(region)));
    proposals.padding(stats.tree(), moves).ifPresent(edits::add);
    return edits;
  }

  /** The regions that {@code order: shared} has anything to choose in. */
  static List<Region> orderable(PromptSpec prompt) {
    return Stream.of(Region.CHUNKS, Region.FIELDS)
        .filter(region -> prompt.columns(region).size() > (region == Region.FIELDS ? 1 : 0))
        .toList();
  }

  static Edit share(Region region) {
    return new Edit(
        Kind.SHARED_ORDER_HELPS,
        "Rows have %s in common, but not at their start.".formatted(region.key()),
        layout -> layout.shared.add(region),
        layout ->
            "Set prompt.%s.order: shared. Order can change answers, so check a sample first."
                .formatted(region.key()));
  }

  static Edit unshare(Region region) {
    String order = region == Region.CHUNKS ? "canonical" : "given";
    return new Edit(
        Kind.TOO_LITTLE_OVERLAP,
        "",
        layout -> layout.shared.remove(region),
        layout ->
            "Set prompt.%s.order: %s, in which no row's prompt depends on other rows."
                .formatted(region.key(), order));
  }

  private List<Edit> whitespace() {
    List<String> columns =
        Digester.columns(prompt).stream()
            .filter(column -> facts.respelledShare(column) >= FEW_RESPELLED)
            .toList();
    List<Edit> edits = new ArrayList<>();
    if (!columns.isEmpty() && !prompt.normalize()) {
      edits.add(
          new Edit(
              Kind.WHITESPACE,
              "Values of %s differ only in line ends, trailing whitespace or Unicode form, and share no prefix."
                  .formatted(
                      columns.stream()
                          .map(Moves::placeholder)
                          .collect(Collectors.joining(" and "))),
              layout -> layout.normalize = true,
              layout -> "Set prompt.normalize: true."));
    }
    for (String column : columns) {
      edits.add(
          new Edit(
              Kind.WHITESPACE,
              "Values of %s differ only in whitespace, of a kind that prompt.normalize leaves alone."
                  .formatted(Moves.placeholder(column)),
              layout -> layout.collapsed.add(column),
              layout ->
                  "Clean the column in the input, as with trim(regexp_replace(%s, '\\\\s+', ' '))."
                      .formatted(column)));
    }
    return edits;
  }

  private Optional<Edit> padding(TreeStats tree, List<Edit> moves) {
    double opening = new Paths(new Layout(prompt, moves), false).openingBytes();
    return bestPrefixToPad(tree)
        .or(() -> Optional.of(opening).filter(this::isJustUnder))
        .map(
            prefix ->
                new Edit(
                    Kind.UNDER_MINIMUM,
                    "A shared prefix of about %s is just under the %s that this provider needs to cache it."
                        .formatted(
                            tokens(prefix), Figures.count(job.provider().cache().minTokens())),
                    layout -> layout.paddingBytes = paddingFor(prefix),
                    layout ->
                        "Add about %s (%s) of fixed text to prompt.system, such as definitions or a worked example."
                            .formatted(
                                tokens(paddingFor(prefix)),
                                Figures.count(paddingFor(prefix), "byte"))));
  }

  /** Padding gains the reads of the prefixes that it lifts, and every other call pays for it. */
  private Optional<Double> bestPrefixToPad(TreeStats tree) {
    Optional<Double> best = Optional.empty();
    double bestGain = 0;
    double lifted = 0;
    double readers = 0;
    for (int i = tree.forks().size() - 1; i >= 0; i--) {
      TreeStats.Forks forks = tree.forks().get(i);
      readers += forks.readers();
      if (isJustUnder(forks.meanPrefixBytes())) {
        lifted += forks.readBytes();
        double gain = lifted - paddingFor(forks.meanPrefixBytes()) * (tree.requests() - readers);
        if (gain > bestGain) {
          bestGain = gain;
          best = Optional.of(forks.meanPrefixBytes());
        }
      }
    }
    return best;
  }

  private boolean isJustUnder(double bytes) {
    return bytes >= NEAR_MINIMUM * minimumBytes && bytes < minimumBytes;
  }

  private int paddingFor(double prefixBytes) {
    return (int) Math.ceil(MARGIN * minimumBytes - prefixBytes);
  }

  private String tokens(double bytes) {
    return Figures.count(Math.round(bytes / bytesPerToken), "token");
  }
}
