package dev.warmq.jobs.lock;

import dev.warmq.client.provider.Provider;
import dev.warmq.client.request.Region;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.Template;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The settings that decide a job's request hashes, in a form that a run can store, so that the next
 * can say why it buys answered rows again. It holds no prompt text.
 */
public final class JobFingerprint {
  private JobFingerprint() {}

  /** Each key names a setting of the job file, such as {@code prompt.system}. */
  public static Map<String, String> of(Job job) {
    Provider provider = job.provider();
    Map<String, String> settings = new LinkedHashMap<>();
    provider
        .answerSettings(job.prompt().schemaJson() != null)
        .forEach((key, value) -> settings.put("provider." + key, value));
    // These may hold prompt text.
    settings.put("provider.params", Outline.hash(List.of(provider.params())).toString());
    settings.put("prompt.version", Integer.toString(job.prompt().version()));
    for (Region region : Region.values()) {
      put(settings, "prompt." + region.key(), Outline.parts(job.prompt(), region));
    }
    put(
        settings,
        "input.tasks",
        job.input().tasks().values().stream().map(Template::toString).sorted().toList());
    return settings;
  }

  /** The settings that were changed, added or removed. */
  public static List<String> changes(Map<String, String> before, Map<String, String> now) {
    return Stream.concat(now.keySet().stream(), before.keySet().stream())
        .distinct()
        .filter(key -> !Objects.equals(before.get(key), now.get(key)))
        .toList();
  }

  private static void put(Map<String, String> settings, String key, List<String> parts) {
    if (!parts.isEmpty()) {
      settings.put(key, Outline.hash(parts).toString());
    }
  }
}
