package dev.warmq.jobs.report;

import dev.warmq.client.provider.Provider;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Summary} says that the run's attempts do not.
 *
 * @param resumed whether an earlier run left this work unfinished; no such run is compared
 * @param ceiling from bytes a token to the best cached share of the requests that were to be sent
 * @param raised the alerts of {@link Monitor#alerts()}
 */
public record RunFacts(
    Subject subject,
    String runId,
    Instant startedAt,
    Instant endedAt,
    boolean resumed,
    Summary.Rows rows,
    List<Summary.Failures> failures,
    DoubleUnaryOperator ceiling,
    @Nullable BigDecimal plannedCostUsd,
    Summary.Budget budget,
    @Nullable String stopReason,
    List<Summary.Alert> raised,
    Map<String, String> regionHashes,
    List<String> notes) {

  /** What is run, which also tags the meters. */
  public record Subject(String job, Provider provider, String promptVersion, boolean simulated) {}
}
