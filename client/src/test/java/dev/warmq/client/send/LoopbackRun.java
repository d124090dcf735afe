package dev.warmq.client.send;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Origin;
import dev.warmq.client.call.Outcome;
import dev.warmq.client.limit.Budget;
import dev.warmq.client.limit.Ledger;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.limit.StopThresholds;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Requests;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** One dispatcher's run over real HTTP. */
record LoopbackRun(List<Attempt> ended, Stop stop) {
  static LoopbackRun of(Provider provider, List<Request> sorted, BigDecimal cap)
      throws IOException {
    List<Attempt> ended = new ArrayList<>();
    long epoch = System.nanoTime();
    Ledger ledger =
        new Ledger(
            provider.limits(),
            new Budget(cap, BigDecimal.ZERO),
            StopThresholds.usual(false),
            () -> System.nanoTime() - epoch,
            ended::add);
    ledger.join(1, 0);
    Origin origin = new Origin("run", "provider", provider.model(), "1", 64);
    try (HttpWire wire = new HttpWire(provider, ApiKey.NONE)) {
      new Dispatcher(
              provider,
              new Dispatcher.Seat(origin, "0", 1, Set.of()),
              new Clerk(provider, ApiKey.NONE, origin, new Random(1)),
              ledger.permits(1),
              wire,
              attempts -> {},
              sorted.iterator())
          .run(() -> System.nanoTime() - epoch > Duration.ofMinutes(1).toNanos());
    }
    return new LoopbackRun(ended, ledger.stopped());
  }

  /** Documents of these many tokens after a shared instruction, with some questions each. */
  static List<Request> documents(int systemTokens, int tokens, int... questions) {
    Segment system = Segment.of(Region.SYSTEM, Role.SYSTEM, "rule".repeat(systemTokens));
    List<Request> requests = new ArrayList<>();
    for (int i = 0; i < questions.length; i++) {
      Segment document = Segment.of(Region.CONTEXT, Role.USER, "%04d".formatted(i).repeat(tokens));
      for (int question = 0; question < questions[i]; question++) {
        Segment task = Segment.of(Region.TASK, Role.USER, "Question %03d".formatted(question));
        requests.add(
            new Request(
                document.digest().then(task.digest()), null, List.of(system, document, task)));
      }
    }
    return Requests.sorted(requests);
  }

  BigDecimal cost() {
    return ended.stream().map(Attempt::charged).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  long answered() {
    return ended.stream().filter(attempt -> attempt.outcome() == Outcome.OK).count();
  }
}
