package dev.warmq.jobs.lock;

import dev.warmq.client.request.Region;
import dev.warmq.jobs.job.PromptSpec;
import dev.warmq.jobs.render.PromptLimits;
import java.util.ArrayList;
import java.util.List;

/**
 * The content of a lock file: a prompt's version and its prefix, which is every region before the
 * task.
 *
 * @param format the version of this layout
 */
public record Lock(int format, int version, List<Entry> regions) {
  static final int FORMAT = 1;

  /**
   * One region.
   *
   * @param bytes the size of the text that no row changes
   * @param parts the lines of each tool, template, turn or setting, so that a diff reads well
   */
  public record Entry(
      String region, String hash, long bytes, long tokens, List<List<String>> parts) {}

  static Lock of(PromptSpec prompt) {
    List<Entry> regions = new ArrayList<>();
    for (Region region : Region.values()) {
      List<String> parts = Outline.parts(prompt, region);
      if (region != Region.TASK && !parts.isEmpty()) {
        long bytes = PromptLimits.fixedBytes(prompt, region);
        regions.add(
            new Entry(
                region.key(),
                Outline.hash(parts).toString(),
                bytes,
                PromptLimits.tokens(bytes),
                parts.stream().map(part -> List.of(part.split("\n", -1))).toList()));
      }
    }
    return new Lock(FORMAT, prompt.version(), regions);
  }

  /** A region's parts; empty if the prompt does not have it. */
  List<List<String>> parts(Region region) {
    return regions.stream()
        .filter(entry -> entry.region().equals(region.key()))
        .flatMap(entry -> entry.parts().stream())
        .toList();
  }
}
