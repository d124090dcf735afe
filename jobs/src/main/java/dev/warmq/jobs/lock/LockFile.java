package dev.warmq.jobs.lock;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.JobFile;
import dev.warmq.jobs.job.PromptSpec;
import dev.warmq.jobs.render.PromptLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The file beside a job that records its prompt's prefix. Using it needs no data and no key. */
public record LockFile(Path path) {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .build();

  /** {@code terms.yaml} has the lock file {@code terms.lock}. */
  public static LockFile beside(Path jobFile) {
    String name = jobFile.getFileName().toString().replaceFirst("(?i)\\.ya?ml$", "");
    return new LockFile(jobFile.resolveSibling(name + ".lock"));
  }

  /** Reads a job that is about to spend, refusing one that breaks its lock. */
  public static Job readJob(Path jobFile) {
    Job job = JobFile.read(jobFile);
    beside(jobFile).enforce(job.prompt());
    return job;
  }

  /** Records the prompt as it is now, whatever the file held. */
  public Lock write(PromptSpec prompt) {
    Lock lock = Lock.of(prompt);
    DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
    DefaultPrettyPrinter layout =
        new DefaultPrettyPrinter(
                Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(Separators.Spacing.AFTER))
            .withObjectIndenter(indenter)
            .withArrayIndenter(indenter);
    try {
      Files.writeString(path, JSON.writer(layout).writeValueAsString(lock) + "\n");
    } catch (IOException e) {
      throw new ConfigException("Cannot write %s: %s".formatted(path, e), e);
    }
    return lock;
  }

  /** Throws {@link ConfigException} only for a file that is there and cannot be read. */
  public LockCheck check(PromptSpec prompt) {
    List<String> overBudget = PromptLimits.overBudget(prompt);
    if (!Files.exists(path)) {
      return new LockCheck(path, null, prompt.version(), List.of(), overBudget);
    }
    Lock locked = read();
    List<Change> changes = Change.between(locked, Lock.of(prompt));
    return new LockCheck(path, locked.version(), prompt.version(), changes, overBudget);
  }

  /** Throws {@link ConfigException} if there is a lock and the prompt breaks it. */
  public void enforce(PromptSpec prompt) {
    LockCheck check = check(prompt);
    if (check.broken()) {
      throw new ConfigException(check.describe());
    }
  }

  private Lock read() {
    try {
      JsonNode tree = JSON.readTree(path.toFile());
      int format = tree.path("format").asInt();
      if (format > Lock.FORMAT) {
        throw new ConfigException(
            "%s has format %s, which needs a newer warmq.".formatted(path, format));
      } else if (format != Lock.FORMAT) {
        throw new ConfigException(damaged("it names no format"));
      }
      return JSON.treeToValue(tree, Lock.class);
    } catch (JsonParseException e) {
      throw new ConfigException(
          damaged("line %d is not valid JSON".formatted(e.getLocation().getLineNr())), e);
    } catch (JsonProcessingException e) {
      throw new ConfigException(damaged(e.getOriginalMessage()), e);
    } catch (IOException e) {
      throw new ConfigException("Cannot read %s: %s".formatted(path, e), e);
    }
  }

  private String damaged(String reason) {
    return "%s is not a lock file (%s). Restore it, or write it again with 'warmq lock'."
        .formatted(path, reason);
  }
}
