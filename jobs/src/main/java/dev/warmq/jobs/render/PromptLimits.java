package dev.warmq.jobs.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.request.Region;
import dev.warmq.client.request.Segment;
import dev.warmq.jobs.job.PromptSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The job's token budgets and the fixed caps on a prompt. A row over one fails; nothing is cut. */
public final class PromptLimits {
  private static final int MAX_MEGABYTES = 32;
  private static final long MAX_BYTES = MAX_MEGABYTES * 1024L * 1024;
  private static final int MAX_SEGMENTS = 10_000;
  private static final int BYTES_PER_TOKEN = 4;

  private PromptLimits() {}

  /**
   * The tokens that a budget counts for this many UTF-8 bytes. The rule is fixed, so that a row
   * passes or fails alike on every run and provider.
   */
  public static long tokens(long bytes) {
    return (bytes + BYTES_PER_TOKEN - 1) / BYTES_PER_TOKEN;
  }

  /** The UTF-8 bytes of a region that no row changes. */
  public static long fixedBytes(PromptSpec prompt, Region region) {
    return prompt.fixedTexts(region).stream()
        .filter(text -> !text.isBlank())
        .mapToLong(text -> text.getBytes(UTF_8).length)
        .sum();
  }

  /** One sentence for each region whose fixed text alone is over its budget. */
  public static List<String> overBudget(PromptSpec prompt) {
    List<String> problems = new ArrayList<>();
    for (Region region : Region.values()) {
      Integer budget = prompt.budgets().get(region);
      long tokens = tokens(fixedBytes(prompt, region));
      if (budget != null && tokens > budget) {
        problems.add(overBudget(region, tokens, budget) + ". Shorten it or raise the budget.");
      }
    }
    return problems;
  }

  static void check(List<Segment> segments, Map<Region, Integer> budgets) {
    checkCount("The prompt", segments.size());
    long total = 0;
    long inRegion = 0;
    for (int i = 0; i < segments.size(); i++) {
      Segment segment = segments.get(i);
      total += segment.size();
      inRegion += segment.size();
      if (i + 1 == segments.size() || segments.get(i + 1).region() != segment.region()) {
        Integer budget = budgets.get(segment.region());
        if (budget != null && tokens(inRegion) > budget) {
          throw new BadRow(overBudget(segment.region(), tokens(inRegion), budget));
        }
        inRegion = 0;
      }
    }
    checkSize(total);
  }

  static void checkSize(long bytes) {
    if (bytes > MAX_BYTES) {
      throw new BadRow("The prompt is over the limit of %s MB".formatted(MAX_MEGABYTES));
    }
  }

  static void checkValue(String column, long bytes) {
    if (bytes > MAX_BYTES) {
      throw new BadRow("Column '%s' is over the limit of %s MB".formatted(column, MAX_MEGABYTES));
    }
  }

  static void checkCount(String what, int parts) {
    if (parts > MAX_SEGMENTS) {
      throw new BadRow(
          "%s has %s parts, over the limit of %s".formatted(what, parts, MAX_SEGMENTS));
    }
  }

  private static String overBudget(Region region, long tokens, int budget) {
    return "prompt.%1$s takes about %2$s tokens, but prompt.budgets.%1$s is %3$s"
        .formatted(region.key(), tokens, budget);
  }
}
