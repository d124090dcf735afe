package dev.warmq.client.batch;

import dev.warmq.client.limit.Stop;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Polls open batches, each quickly at first and then ever more slowly. */
final class Watch {
  record Ended(Shipment shipment, Shipment.End end) {}

  // A provider that has never answered is more likely a wrong address than an outage.
  private static final Duration FIRST_CONTACT = Duration.ofSeconds(20);

  private static final class Watched {
    final Shipment shipment;
    long dueAt = System.nanoTime();
    long pause;
    long troubleSince;
    boolean troubled;

    Watched(Shipment shipment) {
      this.shipment = shipment;
    }
  }

  private final BatchContext context;
  private final List<Watched> open = new ArrayList<>();
  private boolean reached;

  Watch(BatchContext context) {
    this.context = context;
  }

  void add(Shipment shipment) {
    open.add(new Watched(shipment));
  }

  boolean isEmpty() {
    return open.isEmpty();
  }

  /** Returns the next batch to end, or null if none does by that time on the clock of nanoTime. */
  @Nullable Ended next(long until) throws Halt, IOException, InterruptedException {
    while (true) {
      Watched first = open.stream().min((a, b) -> Long.signum(a.dueAt - b.dueAt)).orElse(null);
      if (first == null || first.dueAt - until > 0) {
        context.sleepUntil(until);
        return null;
      }
      context.sleepUntil(first.dueAt);
      Shipment.End end = poll(first);
      if (end != null) {
        open.remove(first);
        return new Ended(first.shipment, end);
      }
    }
  }

  /** How long the provider may fail every request. */
  Duration patience() {
    Duration outage = context.waits().outage();
    return reached || outage.compareTo(FIRST_CONTACT) < 0 ? outage : FIRST_CONTACT;
  }

  void reached() {
    reached = true;
  }

  /** Says what is left at the provider, if anything is. */
  void leave() {
    long items =
        open.stream()
            .map(watched -> watched.shipment.batch())
            .filter(OpenBatch::isOutstanding)
            .mapToLong(OpenBatch::items)
            .sum();
    if (items > 0) {
      context
          .notices()
          .accept(
              String.format(
                  Locale.ROOT,
                  "Batches with %,d requests stay open. The next run collects them.",
                  items));
    }
  }

  private Shipment.@Nullable End poll(Watched watched) throws Halt, IOException {
    watched.pause = context.waits().after(watched.pause);
    long pause = watched.pause;
    try {
      Shipment.End end = watched.shipment.poll();
      watched.troubled = false;
      reached();
      return end;
    } catch (Trouble trouble) {
      bear(watched, trouble);
      pause = Math.max(pause, trouble.retryAfter.toNanos());
      return null;
    } finally {
      watched.dueAt = System.nanoTime() + pause;
    }
  }

  private void bear(Watched watched, Trouble trouble) throws Halt {
    long now = System.nanoTime();
    watched.troubleSince = watched.troubled ? watched.troubleSince : now;
    watched.troubled = true;
    OpenBatch batch = watched.shipment.batch();
    String detail =
        "the batch %s cannot be collected (%s). If it is lost for good, delete %s to have its requests bought again."
            .formatted(
                Objects.requireNonNullElse(batch.id(), batch.label()),
                trouble.detail(),
                context.log().location(batch));
    if (!trouble.passes()) {
      throw new Halt(new Stop(Stop.Reason.PROVIDER, detail));
    }
    if (now - watched.troubleSince + trouble.retryAfter.toNanos() > patience().toNanos()) {
      throw new Halt(new Stop(Stop.Reason.OUTAGE, detail));
    }
  }
}
