package dev.warmq.jobs.job;

import java.nio.file.Path;

/** Jobs that differ in one section, for a provider that is never called. */
public final class TestJobs {
  public static final String PROVIDER =
      "{api: openai-chat, base_url: 'http://127.0.0.1:1/v1', model: m,"
          + " prices: {input: 1, cache_read: 0.1, output: 2}}";

  private TestJobs() {}

  public static String yaml(String input, String prompt) {
    return "name: test\noutput: out\nprovider: %s\ninput: {%s}\nprompt:\n%s"
        .formatted(PROVIDER, input, prompt.indent(2));
  }

  public static Job job(Path folder, String input, String prompt) {
    return JobFile.parse(yaml(input, prompt), folder);
  }

  public static Job withPrompt(String prompt) {
    return job(Path.of(""), "id: id", prompt);
  }
}
