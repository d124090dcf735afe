package dev.warmq.client.batch;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Miss;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.send.Clerk;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One batch on its way through a provider. Each step is logged before the next is taken. */
final class Shipment {
  /** Hears how each item ended, and says why it missed the cache. */
  interface Recipient {
    @Nullable Miss ended(int index, Attempt note, @Nullable Usage usage, boolean again);
  }

  /**
   * What became of a batch.
   *
   * @param status null if the provider never had it
   * @param charged what it counts against the budget, in USD
   */
  record End(BatchApi.@Nullable Status status, BigDecimal charged) {
    static final End NEVER_CREATED = new End(null, BigDecimal.ZERO);
  }

  private final BatchContext context;
  private final Rest rest;
  private final BatchApi api;
  private final Clerk clerk;
  private final Recipient recipient;
  private long doubtedSince = System.nanoTime();
  private OpenBatch batch;

  Shipment(
      OpenBatch batch,
      BatchContext context,
      Rest rest,
      BatchApi api,
      Clerk clerk,
      Recipient recipient) {
    this.batch = batch;
    this.context = context;
    this.rest = rest;
    this.api = api;
    this.clerk = clerk;
    this.recipient = recipient;
  }

  OpenBatch batch() {
    return batch;
  }

  /**
   * Submits the batch, once. If the reply leaves a doubt, {@link #poll} settles it.
   *
   * @throws Trouble only if the provider certainly did not take it
   */
  void submit(List<Attempt> notes, Scratch items) throws Trouble, IOException {
    context.log().add(batch, notes);
    String file;
    try {
      file = api.upload(batch, items);
    } catch (Trouble trouble) {
      cleanUp(List.of());
      throw trouble;
    }
    advance(OpenBatch.Stage.SUBMITTING, file, null);
    try {
      advance(OpenBatch.Stage.RUNNING, file, api.create(batch, items));
    } catch (Trouble trouble) {
      if (!trouble.leavesDoubt()) {
        abandon();
        throw trouble;
      }
      doubtedSince = System.nanoTime();
      context
          .notices()
          .accept(
              "It is not clear whether a batch arrived (%s). Looking for it."
                  .formatted(trouble.detail()));
    }
  }

  /** Takes the next steps. Returns null while the batch is open; after a trouble, it still is. */
  @Nullable End poll() throws Trouble, IOException {
    if (batch.stage() == OpenBatch.Stage.SUBMITTING) {
      boolean wouldBeListed =
          System.nanoTime() - doubtedSince >= context.waits().listingLag().toNanos();
      BatchApi.Found found = api.find(batch);
      if (found.id() != null) {
        advance(OpenBatch.Stage.RUNNING, batch.file(), found.id());
      } else if (found.sure() && wouldBeListed) {
        abandon();
        return End.NEVER_CREATED;
      } else {
        return null;
      }
    }
    String id = batch.id();
    if (id == null || batch.stage() == OpenBatch.Stage.COLLECTED) {
      cleanUp(null);
      return End.NEVER_CREATED;
    }
    BatchApi.Status status = api.status(id);
    if (status.state() == BatchApi.State.RUNNING) {
      return null;
    }
    End end = collect(status);
    advance(OpenBatch.Stage.COLLECTED, batch.file(), id);
    cleanUp(status.results());
    return end;
  }

  private End collect(BatchApi.Status status) throws Trouble, IOException {
    // Downloading comes first, so that a broken connection finds nothing half counted.
    try (Scratch results = new Scratch()) {
      for (String file : status.results()) {
        rest.download(api.download(file), results.out());
        results.out().write('\n');
      }
      return new Collector(batch, context, clerk, recipient).collect(status, results, api, rest);
    }
  }

  private void abandon() throws IOException {
    advance(OpenBatch.Stage.PREPARED, batch.file(), null);
    cleanUp(List.of());
  }

  /**
   * With null, asks the provider which result files there are. A failure leaves it to a later run.
   */
  private void cleanUp(@Nullable List<String> results) throws IOException {
    try {
      api.delete(batch, results == null ? resultsLeft() : results);
    } catch (Trouble trouble) {
      if (trouble.passes()) {
        return;
      }
    }
    context.log().remove(batch);
  }

  private List<String> resultsLeft() throws Trouble {
    String id = batch.id();
    return id == null ? List.of() : api.status(id).results();
  }

  private void advance(OpenBatch.Stage stage, @Nullable String file, @Nullable String id)
      throws IOException {
    batch = batch.at(stage, file, id);
    context.log().update(batch);
  }
}
