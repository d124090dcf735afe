package dev.warmq.jobs.run;

import dev.warmq.client.batch.BatchContext;
import dev.warmq.client.batch.BatchPickup;
import dev.warmq.client.batch.OpenBatch;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.provider.Provider;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.journal.RunJournal;
import dev.warmq.jobs.report.Figures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Collects what earlier runs left in open batches. It comes before planning, whatever the tier. */
public final class Pickup {
  private Pickup() {}

  /**
   * Waits for the open batches at these providers' servers. A key goes to no server that only the
   * journal names, so other batches stay open. No plan sends the requests of an open batch.
   *
   * @param simulated whether the servers are new, and have forgotten the batches of the last run
   * @return why a batch was left open, or null if none was
   */
  public static @Nullable Stop of(
      Journal journal,
      RunJournal run,
      List<Provider> providers,
      boolean simulated,
      Controls controls)
      throws IOException, InterruptedException {
    BatchContext context = controls.batchContext(run, attempt -> {});
    Map<Provider, List<OpenBatch>> byProvider = new LinkedHashMap<>();
    Stop stop = null;
    for (OpenBatch batch : journal.openBatches()) {
      Optional<Provider> at =
          providers.stream()
              .filter(batch::isAt)
              .max(Comparator.comparing(provider -> provider.name().equals(batch.provider())));
      if (simulated) {
        context.log().remove(batch);
      } else if (at.isPresent()) {
        byProvider.computeIfAbsent(at.get(), unused -> new ArrayList<>()).add(batch);
      } else if (batch.isOutstanding()) {
        stop =
            new Stop(
                Stop.Reason.REQUESTED,
                "A batch of %s is open at %s. Run with that provider to collect it, or delete %s to give it up."
                    .formatted(
                        Figures.count(batch.items(), "request"),
                        batch.server(),
                        context.log().location(batch)));
        controls.say(stop.detail());
      }
    }
    for (Map.Entry<Provider, List<OpenBatch>> open : byProvider.entrySet()) {
      long items =
          open.getValue().stream()
              .filter(OpenBatch::isOutstanding)
              .mapToLong(OpenBatch::items)
              .sum();
      if (items > 0) {
        controls.say(
            "Waiting for %s that an earlier run sent in batches."
                .formatted(Figures.count(items, "request")));
      }
      Provider provider = open.getKey();
      Stop left =
          BatchPickup.collect(
              open.getValue(), provider, Purchase.key(journal.spark().sc(), provider), context);
      if (left != null) {
        stop = left;
        controls.stop(left);
      }
    }
    return stop;
  }
}
