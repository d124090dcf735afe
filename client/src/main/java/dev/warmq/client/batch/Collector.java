package dev.warmq.client.batch;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.CallLog;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Miss;
import dev.warmq.client.call.Origin;
import dev.warmq.client.dialect.Reply;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import dev.warmq.client.send.Clerk;
import dev.warmq.client.send.Wire;
import java.io.BufferedReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the results of one batch into exactly one ending for each of its items. */
final class Collector {
  private static final int ENDINGS_A_WRITE = 1000;

  private final OpenBatch batch;
  private final BatchContext context;
  private final Clerk clerk;
  private final Shipment.Recipient recipient;
  private final List<Segment> schema;
  private final List<Attempt> notes;
  private final Map<String, Integer> unended = new LinkedHashMap<>();
  private final List<Attempt> unlogged = new ArrayList<>();

  private BigDecimal charged = BigDecimal.ZERO;

  Collector(OpenBatch batch, BatchContext context, Clerk clerk, Shipment.Recipient recipient)
      throws IOException {
    this.batch = batch;
    this.context = context;
    this.clerk = clerk;
    this.recipient = recipient;
    schema =
        batch.schema() == null
            ? List.of()
            : List.of(Segment.of(Region.SCHEMA, Role.SCHEMA, batch.schema()));
    notes = context.log().notes(batch);
    notes.forEach(note -> unended.put(note.id(), unended.size()));
  }

  Shipment.End collect(BatchApi.Status status, Scratch download, BatchApi api, Rest rest)
      throws Trouble, IOException {
    requireWhole(status, download.lines(), api);
    BufferedReader results = download.lines();
    try (BatchLog.Endings log = context.log().endings(batch)) {
      for (String line = results.readLine(); line != null; line = results.readLine()) {
        BatchApi.Result result = api.result(Rest.parse(line));
        Integer index = unended.remove(result.itemId());
        if (index != null && result.status() == 0) {
          end(index, unanswered(result.unrun(), ""), null, log);
        } else if (index != null) {
          end(index, rest.decode(result.status(), result.body().toString()), result.status(), log);
        }
      }

      for (int index : unended.values()) {
        end(index, unanswered(status.state(), status.detail()), null, log);
      }
      flush(log);
    }
    return new Shipment.End(status, charged);
  }

  /** A download can end early, and a batch can be called finished before its files are named. */
  private void requireWhole(BatchApi.Status status, BufferedReader results, BatchApi api)
      throws Trouble, IOException {
    BitSet found = new BitSet();
    for (String line = results.readLine(); line != null; line = results.readLine()) {
      Integer index = unended.get(api.result(Rest.parse(line)).itemId());
      if (index != null) {
        found.set(index);
      }
    }
    long expected = status.expectedResults(notes.size());
    if (found.cardinality() < expected) {
      throw Trouble.malformed(
          "its results hold %d of the %d items that it counts"
              .formatted(found.cardinality(), expected));
    }
  }

  private void end(int index, Reply received, @Nullable Integer status, CallLog log)
      throws IOException {
    Attempt note = bookedToThisRun(notes.get(index));
    Reply reply = atBatchPrices(received);
    Clerk.Ruling ruling =
        clerk.rule(note, new Request(note.request(), note.prefix(), schema), reply, false);
    Miss miss = recipient.ended(index, note, reply.usage(), ruling.retryIn() != null);
    long latencyMs = Math.max(0, Duration.between(note.startedAt(), Instant.now()).toMillis());
    Attempt attempt =
        clerk.end(note, new Wire.Arrival(note.id(), reply, status, latencyMs), ruling, miss);
    charged = charged.add(attempt.charged());

    unlogged.add(attempt);
    if (unlogged.size() == ENDINGS_A_WRITE) {
      flush(log);
    }
  }

  private void flush(CallLog log) throws IOException {
    log.write(unlogged);
    unlogged.forEach(context.listener());
    unlogged.clear();
  }

  /** The run that sent it has written its summary, or never will. */
  private Attempt bookedToThisRun(Attempt note) {
    Origin sent = note.origin();
    Origin origin =
        new Origin(
            context.runId(),
            sent.provider(),
            sent.model(),
            sent.promptVersion(),
            sent.maxOutputTokens());
    return new Attempt(
        note.id(),
        origin,
        note.request(),
        note.prefix(),
        note.startedAt(),
        note.promptBytes(),
        note.worstCase(),
        null);
  }

  /**
   * OpenAI's items name the default tier. And a throttled item must use up attempts, or never end.
   */
  private static Reply atBatchPrices(Reply reply) {
    Usage usage = reply.usage();
    return new Reply(
        reply.cause() == Cause.THROTTLED ? Cause.UNAVAILABLE : reply.cause(),
        reply.text(),
        reply.toolCall(),
        reply.detail(),
        usage == null ? null : usage.withTier(Tier.BATCH),
        reply.requestId(),
        null,
        reply.quota());
  }

  private static Reply unanswered(BatchApi.State state, String detail) {
    return switch (state) {
      case EXPIRED -> Reply.failed(Cause.UNAVAILABLE, "the batch expired before this item ran");
      case OVER_QUOTA -> Reply.failed(Cause.NOT_SENT, "the batch was over the quota: " + detail);
      case CANCELLED -> Reply.failed(Cause.FATAL, "the batch was cancelled at the provider");
      case FAILED -> Reply.failed(Cause.FATAL, "the batch failed: " + detail);
      case RUNNING, FINISHED -> Reply.failed(Cause.LOST, "the batch's results leave this item out");
    };
  }
}
