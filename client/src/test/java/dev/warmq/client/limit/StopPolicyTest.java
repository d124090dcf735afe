package dev.warmq.client.limit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import dev.warmq.client.call.Failure.Standing;
import dev.warmq.client.call.Origin;
import dev.warmq.client.request.Hash;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StopPolicyTest {
  private final Map<Hash, Cause> known = new HashMap<>();
  private StopPolicy policy = policy(0);

  @Test
  void stopsAtTwentyRequestsThatFailAlikeAndLaterAtTwoHundred() {
    assertThat(failUntilStopped(Cause.REJECTED, 0, null)).isEqualTo(20);

    policy = policy(0);
    answer(-1, 1);
    policy.verdict();
    assertThat(failUntilStopped(Cause.REJECTED, 0, null)).isEqualTo(200);
  }

  @Test
  void theQuestionsOnOneDocumentCountForLittle() {
    assertThat(failUntilStopped(Cause.INVALID, 1, new Hash(7, 7))).isEqualTo(200);
  }

  @Test
  void requestsThatFailedInAnEarlierRunDoNotCount() {
    for (int id = 0; id < 500; id++) {
      known.put(new Hash(0, id), Cause.MALFORMED);
    }

    assertThat(failUntilStopped(Cause.MALFORMED, 1, null)).isEqualTo(520);
  }

  @Test
  void aBatchIsJudgedWholeAndItsGapsAreNoNewFailures() {
    answer(-1, 1000);
    for (int round = 0; round < 3; round++) {
      for (int id = 0; id < 300; id++) {
        policy.add(attempt(id, null, 1, new Failure(Cause.INVALID, "bad", Standing.PENDING)));
      }
      assertThat(policy.verdict()).isNull();
    }
  }

  @Test
  void stopsWhenMostOfTheMoneyBuysNothingUnlessTheJobExpectsThoseFailures() {
    for (double tolerated : new double[] {0, 0.2}) {
      policy = policy(tolerated);
      for (int id = 0; id < 500; id++) {
        assertThat(policy.verdict()).isNull();
        if (id % 10 == 9) {
          policy.add(attempt(id, null, 27, new Failure(Cause.TRUNCATED, "cut", Standing.FINAL)));
        } else {
          answer(id, 1);
        }
      }
      assertThat(policy.verdict())
          .isEqualTo(
              tolerated > 0
                  ? null
                  : new Stop(
                      Stop.Reason.PROVIDER,
                      "75% of the money went to 50 requests that failed: cut"));
    }
  }

  @Test
  void aRetryThatSucceedsIsNoWaste() {
    for (int id = 0; id < 500; id++) {
      policy.add(attempt(id, null, 5, new Failure(Cause.INVALID, "bad", Standing.PENDING)));
      answer(id, 1);
      assertThat(policy.verdict()).isNull();
    }
  }

  private StopPolicy policy(double maxFailedShare) {
    return new StopPolicy(
        new StopThresholds(StopThresholds.USUAL_OUTAGE, maxFailedShare, true, known));
  }

  private int failUntilStopped(Cause cause, int usd, Hash group) {
    int failed = 0;
    while (policy.verdict() == null && failed < 1000) {
      policy.add(attempt(failed++, group, usd, new Failure(cause, "no", Standing.EXHAUSTED)));
    }
    return failed;
  }

  private void answer(int id, int usd) {
    policy.add(attempt(id, null, usd, null));
  }

  private static Attempt attempt(int id, Hash group, int usd, Failure failure) {
    BigDecimal cost = BigDecimal.valueOf(usd);
    return new Attempt(
        "id",
        new Origin("run", "provider", "model", "1", 100),
        new Hash(0, id),
        group,
        Instant.EPOCH,
        1,
        cost,
        new Attempt.Ending(1, 200, null, null, cost, cost, null, null, failure, false));
  }
}
