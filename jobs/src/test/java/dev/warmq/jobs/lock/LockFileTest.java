package dev.warmq.jobs.lock;

import static dev.warmq.jobs.job.TestJobs.withPrompt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.request.Region;
import dev.warmq.jobs.job.PromptSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LockFileTest {
  private static final String PROMPT =
      """
      version: 3
      system: "You read contracts.\\nBe brief."
      context: ['{{document}}']
      task: '{{question}}'
      """;

  private LockFile lock;

  @BeforeEach
  void lockThePrompt(@TempDir Path folder) {
    lock = LockFile.beside(folder.resolve("terms.yaml"));
    lock.write(prompt(PROMPT));
  }

  @Test
  void passesAfterACheckoutWithOtherLineEnds() throws IOException {
    String written = Files.readString(lock.path());
    assertThat(lock.path()).hasFileName("terms.lock");
    assertThat(written).contains("\"version\": 3", "\"bytes\": 29", "\"Be brief.\"\n");
    Files.writeString(lock.path(), "\uFEFF" + written.replace("\n", "\r\n"));
    assertThat(lock.check(prompt(PROMPT)).passed()).isTrue();
  }

  @Test
  void showsTheFirstDifference() {
    PromptSpec edited = prompt(PROMPT.replace("brief.", "brief. "));
    LockCheck check = lock.check(edited);
    assertThat(check.passed()).isFalse();
    assertThat(check.changes())
        .containsExactly(new Change(Region.SYSTEM, 1, 2, "\"Be brief.\"", "\"Be brief. \""));
    assertThatThrownBy(() -> lock.enforce(edited))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("prompt.system", "prompt.version to 4");
  }

  @Test
  void seesRegionsComeAndGo() {
    assertThat(
            lock.check(prompt(PROMPT.replace("context: ['{{document}}']", "fields: {columns: a}")))
                .changes())
        .map(Change::region)
        .containsExactly(Region.CONTEXT, Region.FIELDS);
    assertThat(lock.check(prompt(PROMPT + "normalize: true")).broken()).isTrue();
  }

  @Test
  void allowsANewVersionOrTask() {
    String edited = PROMPT.replace("brief", "exact");
    assertThat(lock.check(prompt(edited.replace("version: 3", "version: 4"))).passed()).isTrue();
    assertThat(lock.check(prompt(edited.replace("version: 3", "version: 2"))).passed()).isFalse();
    assertThat(lock.check(prompt(PROMPT.replace("{{question}}", "{{question}}?"))).passed())
        .isTrue();
  }

  @Test
  void failsAStaticRegionOverItsBudget() {
    assertThat(lock.check(prompt(PROMPT + "budgets: {system: 8}")).passed()).isTrue();
    LockCheck check = lock.check(prompt(PROMPT + "budgets: {system: 7}"));
    assertThat(check.passed()).isFalse();
    assertThat(check.describe()).contains("about 8 tokens");
  }

  @Test
  void aMissingLockFailsTheCheckButStopsNoRun() throws IOException {
    Files.delete(lock.path());
    LockCheck check = lock.check(prompt(PROMPT));
    assertThat(check.passed()).isFalse();
    assertThat(check.broken()).isFalse();
  }

  @Test
  void refusesAFileThatItCannotTrust() throws IOException {
    for (String text : new String[] {"<<<<<<< HEAD", "", "{\"format\": 1}", "{\"format\": 2}"}) {
      Files.writeString(lock.path(), text);
      assertThatThrownBy(() -> lock.check(prompt(PROMPT)))
          .isInstanceOf(ConfigException.class)
          .hasMessageContaining("terms.lock");
    }
    Files.writeString(lock.path(), "{\n<<<<<<< HEAD");
    assertThatThrownBy(() -> lock.check(prompt(PROMPT))).hasMessageContaining("line 2 is not");
  }

  @Test
  void aFingerprintTellsWhatChanged() {
    String edited = PROMPT.replace("{{question}}", "{{q}}").replace("context:", "#");
    assertThat(
            JobFingerprint.changes(
                JobFingerprint.of(withPrompt(PROMPT)), JobFingerprint.of(withPrompt(edited))))
        .containsExactly("prompt.task", "prompt.context");
  }

  private static PromptSpec prompt(String yaml) {
    return withPrompt(yaml).prompt();
  }
}
