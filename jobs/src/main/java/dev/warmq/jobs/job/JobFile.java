package dev.warmq.jobs.job;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.config.Setting;
import dev.warmq.client.config.Settings;
import dev.warmq.client.dialect.AnswerSchema;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.request.Region;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads a job and the files that it names, except its input. Anything wrong in them throws {@link
 * ConfigException}.
 */
public final class JobFile {
  static final List<String> KEYS =
      Stream.of(
              List.of("name", "output", "provider", "budget_usd", "max_failed_share"),
              List.of("alerts", "metrics"),
              InputSection.KEYS.stream().map(key -> "input." + key).toList(),
              PromptSection.KEYS.stream().map(key -> "prompt." + key).toList())
          .flatMap(List::stream)
          .toList();

  private JobFile() {}

  public static Job read(Path file) {
    Settings settings = Settings.read(file);
    Job job = parse(settings);
    if (job.input().source() == null) {
      throw settings.section("input").error("path", "is required, or input.table");
    }
    return job;
  }

  /**
   * Reads a job from text. It need not name its input, since the caller may pass the rows.
   *
   * @param folder where relative paths start
   */
  public static Job parse(String yaml, Path folder) {
    return parse(Settings.parse(yaml, "job", folder));
  }

  private static Job parse(Settings file) {
    file.allow(KEYS.toArray(String[]::new));
    String name = file.get("name").name();
    Input input = InputSection.parse(file.get("input").section());
    PromptSpec prompt = PromptSection.parse(file.get("prompt").section());
    if (!input.tasks().isEmpty()
        && Arrays.stream(Region.values())
            .flatMap(region -> prompt.columns(region).stream())
            .noneMatch(input::isTask)) {
      throw file.section("input")
          .error("tasks", "is not used by the prompt. Put {{task}} in prompt.task.");
    }
    Provider provider = provider(file.get("provider"));
    AnswerSchema.checkFor(provider, prompt.schemaJson());
    return new Job(
        name,
        input,
        output(file.get("output"), input),
        provider,
        file.find("budget_usd").map(Setting::decimal).orElse(null),
        file.find("max_failed_share").map(JobFile::share).orElse(0.0),
        prompt,
        AlertRules.parse(file.section("alerts")),
        MetricsTargets.parse(file.section("metrics")));
  }

  private static Provider provider(Setting setting) {
    if (!setting.isSection()) {
      return ProviderFile.read(setting.path());
    }
    Provider inline = ProviderFile.parse(setting.section(), "");
    return inline.withName(inline.model());
  }

  private static String output(Setting setting, Input input) {
    String output = HadoopPaths.resolve(setting);
    if (input.source() instanceof Source.Files files && HadoopPaths.overlap(files.path(), output)) {
      throw setting.error("must neither hold input.path nor lie inside it. Choose another folder.");
    }
    return output;
  }

  private static double share(Setting setting) {
    if (setting.decimal().compareTo(BigDecimal.ONE) > 0) {
      throw setting.error("must be a share from 0 to 1, such as 0.01 for 1% of rows");
    }
    return setting.decimal().doubleValue();
  }
}
