package dev.warmq.jobs.dryrun;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.jobs.advice.Finding;
import dev.warmq.jobs.estimate.Estimate;
import dev.warmq.jobs.estimate.TierEstimate;
import dev.warmq.jobs.plan.PlanStats;
import dev.warmq.jobs.plan.TreeStats;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** A plan for programs. */
public final class PlanJson {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .build();

  private PlanJson() {}

  public static String of(DryRun plan) {
    PlanStats stats = plan.stats();
    ObjectNode json =
        JSON.createObjectNode()
            .put("job", plan.job().name())
            .put("provider", plan.job().provider().name())
            .put("model", plan.job().provider().model())
            .put("simulated", plan.simulated())
            .put("rows", stats.rows())
            .put("failed_rows", stats.failedRows())
            .put("distinct_requests", stats.distinct())
            .put("already_answered", stats.settled())
            .put("calls", stats.toSend());
    estimate(json, plan.expected());
    estimate(json.putObject("as_arrived"), plan.asArrived());
    estimate(json.putObject("without_caching"), plan.uncached());
    Estimate wholeInput = plan.wholeInput();
    if (wholeInput != null) {
      estimate(json.putObject("whole_input"), wholeInput);
    }
    json.put("ordering_gains", plan.orderingGains());
    json.putObject("basis")
        .put("calibration_calls", plan.experience().calls())
        .put("bytes_per_token", rounded(plan.experience().bytesPerToken()))
        .put("output_tokens", rounded(plan.experience().outputTokens()))
        .put("output_tokens_measured", plan.experience().knowsAnswers());
    tiers(json, plan);
    tree(json.putObject("tree"), stats.tree());
    prompt(json, plan);
    findings(json, plan);
    plan.notes().forEach(json.putArray("notes")::add);
    try {
      return JSON.writerWithDefaultPrettyPrinter().writeValueAsString(json);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void estimate(ObjectNode json, Estimate estimate) {
    json.put("cost_usd", rounded(estimate.costUsd()))
        .put("cached_share", rounded(estimate.cachedShare()))
        .put("duration_seconds", rounded(estimate.duration().toMillis() / 1000.0))
        .put("limited_by", estimate.limit());
  }

  private static void tiers(ObjectNode json, DryRun plan) {
    ArrayNode tiers = json.putArray("tiers");
    for (TierEstimate tier : plan.tiers()) {
      tiers
          .addObject()
          .put("tier", tier.tier().key())
          .put("cost_usd", rounded(tier.costUsd()))
          .put("cached_share", rounded(tier.cachedShare()))
          .put("hit_rate", rounded(tier.hitRate()))
          .put("best_cost_usd", rounded(tier.bestCostUsd()));
    }
    json.put("cheapest_tier", plan.cheapestTier().key());
  }

  private static void tree(ObjectNode json, TreeStats tree) {
    json.put("groups", tree.groups())
        .put("largest_group", tree.largestGroup())
        .put("singles", tree.singles())
        .put("depth", tree.depth());
  }

  private static void prompt(ObjectNode json, DryRun plan) {
    ObjectNode regions = json.putObject("region_tokens");
    plan.stats()
        .regions()
        .forEach(
            (region, sizes) ->
                regions
                    .putObject(region.key())
                    .put("median", plan.tokens(sizes.quantile(0.5)))
                    .put("p95", plan.tokens(sizes.quantile(0.95)))
                    .put("max", plan.tokens(sizes.max())));
    ArrayNode prompt = json.putArray("first_prompt");
    for (ShownSegment segment : plan.prompt()) {
      prompt
          .addObject()
          .put("region", segment.region().key())
          .put("tokens", plan.tokens(segment.bytes()))
          .put("text", segment.text())
          .put("breakpoint", segment.breakpoint());
    }
  }

  private static void findings(ObjectNode json, DryRun plan) {
    ArrayNode findings = json.putArray("findings");
    for (Finding finding : plan.advice().findings()) {
      findings
          .addObject()
          .put("kind", finding.kind().name().toLowerCase(Locale.ROOT))
          .put("problem", finding.problem())
          .put("edit", finding.edit())
          .put("saves_usd", rounded(finding.savesUsd()))
          .put("saves_alone_usd", rounded(finding.savesAloneUsd()));
    }
    json.put("findings_save_usd", rounded(plan.advice().savesUsd()));
  }

  private static BigDecimal rounded(double value) {
    return BigDecimal.valueOf(value).setScale(6, RoundingMode.HALF_EVEN).stripTrailingZeros();
  }
}
