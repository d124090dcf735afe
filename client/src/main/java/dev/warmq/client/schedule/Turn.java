package dev.warmq.client.schedule;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Mark;
import dev.warmq.client.request.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call that the scheduler wants made now. */
public final class Turn {
  final Lane lane;
  final Ticket ticket;
  final Breakpoints.Choice choice;
  final long startedAt;
  private final double bytesPerToken;

  /** The entries whose waiting calls depend on how this one ends. */
  List<Node> holds = List.of();

  CacheModel.@Nullable Trial trial;

  /** The trial of the same entry that was in flight when it started. */
  CacheModel.@Nullable Trial behind;

  GroupGates.@Nullable Route route;
  List<Hash> clusterWrites = List.of();

  /** Whether it is the first call under its routing key, and so may find nothing. */
  boolean opensRoute;

  /** The fresh bytes that its lane had in flight when it started. */
  long freshAhead;

  long cachedTokens;

  Turn(Lane lane, Ticket ticket, Breakpoints.Choice choice, double bytesPerToken, long now) {
    this.lane = lane;
    this.ticket = ticket;
    this.choice = choice;
    this.bytesPerToken = bytesPerToken;
    this.startedAt = now;
  }

  /** The bytes that the provider is expected to read afresh. */
  long freshBytes() {
    Node read = choice.read();
    return ticket.bytes - (read == null ? 0 : read.bytes);
  }

  boolean isReader() {
    return choice.writes().isEmpty();
  }

  public Request request() {
    return ticket.request;
  }

  public long promptBytes() {
    return ticket.bytes;
  }

  public int replica() {
    return lane.replica;
  }

  public List<Mark> marks() {
    return choice.marks();
  }

  public boolean longLived() {
    return !marks().isEmpty() && marks().get(0).longLived();
  }

  /** Once it has ended: the last segment of each of its prefixes that no other request needs. */
  public List<Integer> spentPrefixes() {
    return ticket.path.stream()
        .filter(node -> node.unfinished == 0)
        .map(node -> node.segment)
        .toList();
  }

  /** Known once the call has been admitted. */
  public @Nullable String routingKey() {
    return route == null ? null : route.key;
  }

  /** An estimate of the whole prompt's tokens. */
  public long inputTokens() {
    return (long) Math.ceil(ticket.bytes / bytesPerToken);
  }

  /** A low estimate of those that the cache will serve. */
  public long cachedTokens() {
    return cachedTokens;
  }

  /** The prefixes that it writes and other dispatchers need too, so one of them should go first. */
  public List<Hash> clusterWrites() {
    return clusterWrites;
  }
}
