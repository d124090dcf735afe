package dev.warmq.jobs.dryrun;

import static dev.warmq.jobs.report.Figures.count;
import static dev.warmq.jobs.report.Figures.percent;
import static dev.warmq.jobs.report.Figures.usd;

import dev.warmq.client.dialect.Dialect;
import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import dev.warmq.jobs.advice.Advice;
import dev.warmq.jobs.advice.Finding;
import dev.warmq.jobs.estimate.Estimate;
import dev.warmq.jobs.estimate.Experience;
import dev.warmq.jobs.estimate.TierEstimate;
import dev.warmq.jobs.plan.PlanStats;
import dev.warmq.jobs.plan.TreeStats;
import dev.warmq.jobs.report.ClosingText;
import dev.warmq.jobs.report.Figures;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.commons.text.WordUtils;

/** A plan for people. */
public final class PlanText {
  private static final int WIDTH = 100;

  /** Of a longer prompt, only the segments at both ends are shown. */
  private static final int SEGMENTS_AT_EACH_END = 10;

  private final DryRun plan;
  private final Provider provider;
  private final List<String> lines = new ArrayList<>();

  private PlanText(DryRun plan) {
    this.plan = plan;
    this.provider = plan.job().provider();
  }

  /** Ends without a line break. */
  public static String of(DryRun plan) {
    PlanText text = new PlanText(plan);
    text.addCounts();
    if (plan.stats().distinct() > 0) {
      text.addRegions();
      text.addPrompt();
    }
    if (plan.stats().toSend() > 0) {
      text.addEstimates();
      text.addTiers();
    }
    text.addFindings();
    if (!plan.notes().isEmpty()) {
      text.heading("Notes");
      plan.notes().forEach(text::paragraph);
    }
    return text.lines.stream()
        .map(ClosingText::printable)
        .collect(Collectors.joining(System.lineSeparator()));
  }

  private void addCounts() {
    PlanStats stats = plan.stats();
    line(
        "Plan for %s%s on %s%s. Nothing was sent.",
        plan.wholeInput() == null ? "" : "a sample of ",
        plan.job().name(),
        provider.model(),
        plan.simulated() ? " (simulated)" : "");
    line(
        "  Rows      %s%s",
        count(stats.rows()),
        stats.failedRows() == 0 ? "" : ", of which " + count(stats.failedRows()) + " will fail");
    line(
        "  Requests  %s distinct, %s already answered, %s to send",
        count(stats.distinct()), count(stats.settled()), count(stats.toSend()));
    TreeStats tree = stats.tree();
    if (tree.groups() > 0) {
      line(
          "  Prefixes  %s, the largest of %s, %s deep%s",
          count(tree.groups(), "group"),
          count(tree.largestGroup(), "request"),
          count(tree.depth(), "level"),
          tree.singles() == 0 ? "" : "; " + count(tree.singles(), "request") + " in none");
    } else if (tree.requests() > 1) {
      line("  Prefixes  no two requests start alike");
    }
  }

  private void addRegions() {
    heading("%-20s %9s %9s %9s".formatted("Estimated tokens", "median", "95th", "most"));
    plan.stats()
        .regions()
        .forEach(
            (region, sizes) ->
                line(
                    "  %-18s %9s %9s %9s",
                    region.key(),
                    tokens(sizes.quantile(0.5)),
                    tokens(sizes.quantile(0.95)),
                    tokens(sizes.max())));
  }

  private void addPrompt() {
    heading("First prompt");
    List<ShownSegment> prompt = plan.prompt();
    int hidden = prompt.size() - 2 * SEGMENTS_AT_EACH_END;
    ShownSegment lastTooShort =
        prompt.stream()
            .filter(segment -> segment.shared() && !segment.breakpoint())
            .reduce((earlier, later) -> later)
            .orElse(null);
    boolean explicit = provider.cache().mode() == CacheTerms.Mode.EXPLICIT;
    for (int i = 0; i < prompt.size(); i++) {
      ShownSegment segment = prompt.get(i);
      if (i < SEGMENTS_AT_EACH_END || i >= SEGMENTS_AT_EACH_END + hidden || hidden == 1) {
        line("  %-8s %7s  %s", segment.region().key(), tokens(segment.bytes()), segment.text());
      } else if (i == SEGMENTS_AT_EACH_END) {
        line("  ... %s", count(hidden, "more part"));
      }
      if (segment.breakpoint()) {
        line(
            "  ---- %s after %s tokens",
            explicit ? "breakpoint" : "cached prefix ends", tokens(segment.prefixBytes()));
      } else if (segment.equals(lastTooShort) && provider.cache().mode() != CacheTerms.Mode.NONE) {
        line(
            "  ---- shared up to here, but under the minimum of %s",
            count(provider.cache().minTokens(), "token"));
      }
    }
    if (explicit && prompt.stream().filter(ShownSegment::breakpoint).count() > Dialect.MAX_MARKS) {
      line("  A call carries the %d breakpoints that save most.", Dialect.MAX_MARKS);
    }
  }

  private void addEstimates() {
    heading("%-20s %9s %9s  %s".formatted("Estimates", "bill", "cached", "duration"));
    estimate("with warmq", plan.expected());
    if (provider.tier() != Tier.BATCH) {
      estimate("sent as arrived", plan.asArrived());
    }
    estimate("without caching", plan.uncached());
    Estimate wholeInput = plan.wholeInput();
    if (wholeInput != null) {
      estimate("the whole input", wholeInput);
    }
    if (provider.tier() != Tier.BATCH && !plan.orderingGains()) {
      paragraph("Ordering gains nothing here: " + whyNoGain());
    }
    paragraph(basis());
  }

  private String whyNoGain() {
    if (provider.cache().mode() == CacheTerms.Mode.NONE) {
      return "the provider has no cache.";
    }
    return plan.expected().cachedShare() == 0
        ? "no shared prefix is long enough to be cached."
        : "prefixes come again before they expire. warmq still keeps calls in flight from each writing the same prefix, which the figure for arrival does not count.";
  }

  private String basis() {
    Experience experience = plan.experience();
    String ratio = String.format(Locale.ROOT, "%.1f bytes a token", experience.bytesPerToken());
    String answer = count(Math.round(experience.outputTokens()), "token") + " an answer";
    String earlier =
        count(experience.calls(), plan.simulated() ? "simulated call" : "earlier call");
    String calibrate =
        "To measure, run with --sample 100" + (plan.simulated() ? " --simulate." : ".");
    if (experience.knowsAnswers()) {
      return "Measured on %s: %s, and %s.".formatted(earlier, ratio, answer);
    }
    String assumed = answer + ", with no reasoning. " + calibrate;
    return experience.calls() == 0
        ? "Assumed: %s, and %s".formatted(ratio, assumed)
        : "Measured on %s: %s. Assumed: %s".formatted(earlier, ratio, assumed);
  }

  private void estimate(String way, Estimate estimate) {
    line(
        "  %-18s %9s %9s  %s",
        way,
        usd(estimate.costUsd()),
        percent(estimate.cachedShare()),
        provider.tier() == Tier.BATCH
            ? "up to a day, as a batch"
            : Figures.duration(estimate.duration()) + ", set by limits." + estimate.limit());
  }

  private void addTiers() {
    if (plan.tiers().size() < 2) {
      return;
    }
    heading("%-20s %9s %9s".formatted("Estimates by tier", "bill", "cached"));
    for (TierEstimate tier : plan.tiers()) {
      String remark =
          (tier.tier() == plan.cheapestTier() ? "  the cheapest" : "")
              + (tier.tier() == provider.tier() ? "  (this job's)" : "");
      line(
          "  %-18s %9s %9s%s",
          tier.tier().key(), usd(tier.costUsd()), percent(tier.cachedShare()), remark);
    }
    plan.tiers().stream()
        .filter(tier -> tier.tier() == Tier.BATCH && tier.hitRate() < 1)
        .forEach(batch -> paragraph(batchHits(batch)));
  }

  private static String batchHits(TierEstimate batch) {
    if (batch.hitRate() == 0) {
      return "This assumes no cache hits in a batch: prefixes would expire, or be read too seldom to pay.";
    }
    return "Cache hits in a batch are best effort. This %s that %d%% of them come; with all, it costs %s."
        .formatted(
            batch.hitRateMeasured() ? "expects, from earlier batches," : "assumes",
            Math.round(100 * batch.hitRate()),
            usd(batch.bestCostUsd()));
  }

  private void addFindings() {
    Advice advice = plan.advice();
    if (advice.findings().isEmpty()) {
      heading("No findings.");
      return;
    }
    heading(advice.savesUsd() > 0 ? "Findings, with savings on the whole input" : "Findings");
    int number = 0;
    for (Finding finding : advice.findings()) {
      wrap("  " + ++number + ". ", finding.problem());
      wrap("     ", finding.edit());
      wrap("     ", finding.saving());
    }
    if (advice.savesUsd() > 0) {
      paragraph(
          number == 1
              ? "After this edit, about %s is cached.".formatted(percent(advice.cachedShare()))
              : "Together they save about %s, with %s cached."
                  .formatted(usd(advice.savesUsd()), percent(advice.cachedShare())));
    }
  }

  private String tokens(double bytes) {
    return count(plan.tokens(bytes));
  }

  private void heading(String text) {
    lines.add("");
    lines.add(text);
  }

  private void paragraph(String text) {
    wrap("  ", text);
  }

  private void wrap(String lead, String text) {
    String indent = " ".repeat(lead.length());
    String wrapped = WordUtils.wrap(text, WIDTH - lead.length(), "\n" + indent, false);
    (lead + wrapped).lines().forEach(lines::add);
  }

  private void line(String pattern, Object... values) {
    lines.add(String.format(Locale.ROOT, pattern, values));
  }
}
