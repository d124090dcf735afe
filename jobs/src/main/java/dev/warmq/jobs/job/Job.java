package dev.warmq.jobs.job;

import dev.warmq.client.dialect.AnswerSchema;
import dev.warmq.client.provider.Provider;
import java.io.Serializable;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What a job file asks for. It holds no secret.
 *
 * @param output a Hadoop path
 * @param budgetUsd caps a run together with its resumptions; null for no cap
 * @param maxFailedShare the share of rows, from 0 to 1, that may fail in a run that succeeds
 */
public record Job(
    String name,
    Input input,
    String output,
    Provider provider,
    @Nullable BigDecimal budgetUsd,
    double maxFailedShare,
    PromptSpec prompt,
    AlertRules alerts,
    MetricsTargets metrics)
    implements Serializable {

  public Job withPrompt(PromptSpec other) {
    return new Job(
        name, input, output, provider, budgetUsd, maxFailedShare, other, alerts, metrics);
  }

  /** Throws {@code ConfigException} if that provider would refuse the answer schema. */
  public Job withProvider(Provider other) {
    AnswerSchema.checkFor(other, prompt.schemaJson());
    return new Job(name, input, output, other, budgetUsd, maxFailedShare, prompt, alerts, metrics);
  }
}
