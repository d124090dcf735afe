package dev.warmq.client.batch;

import dev.warmq.client.call.Origin;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.send.Clerk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Finishes the batches that earlier runs left open at one server. It sends no request again. */
public final class BatchPickup {
  private BatchPickup() {}

  /**
   * Waits for each batch, logs its items and deletes it.
   *
   * @param today gives the address; each batch brings its own API, model and prices
   * @return why batches were left open, or null if none were
   */
  public static @Nullable Stop collect(
      List<OpenBatch> batches, Provider today, ApiKey key, BatchContext context)
      throws InterruptedException {
    Watch watch = new Watch(context);
    List<Rest> connections = new ArrayList<>();
    try {
      for (OpenBatch batch : batches) {
        Provider provider = batch.asSent(today);
        Rest rest = new Rest(provider, key);
        connections.add(rest);
        // Only a clerk's new notes carry its origin, and this one writes none.
        Origin origin = new Origin(context.runId(), provider.name(), provider.model(), "", 0);
        Clerk clerk = new Clerk(provider, key, origin, new Random());
        watch.add(
            new Shipment(
                batch,
                context,
                rest,
                BatchApi.of(provider.api(), rest),
                clerk,
                (index, note, usage, again) -> null));
      }
      while (!watch.isEmpty()) {
        watch.next(System.nanoTime() + context.waits().slowestPoll().toNanos());
      }
      return null;
    } catch (Halt halt) {
      return halt.why;
    } catch (IOException e) {
      return Halt.storage(e);
    } finally {
      watch.leave();
      connections.forEach(Rest::close);
    }
  }
}
