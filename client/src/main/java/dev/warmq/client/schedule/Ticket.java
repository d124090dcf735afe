package dev.warmq.client.schedule;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Request;
import java.util.Comparator;
import java.util.List;

/** A request on its way through the scheduler. */
final class Ticket {
  static final Comparator<Ticket> IN_ORDER = Comparator.comparingLong(ticket -> ticket.order);

  final Request request;
  final long bytes;

  /** The bytes that it shares with the request before it in the queue. */
  final long link;

  /** Its place in its lane. It changes only while the ticket is in no sorted set. */
  long order;

  /** Its prefixes in its lane's tree, shortest first. */
  List<Node> path = List.of();

  /** The cold prefixes that it has been picked to write. */
  List<Node> claims = List.of();

  /** How deep the cache was when it was last compared with other candidates for the lead. */
  int comparedAtDepth = -1;

  long retryAt;

  Ticket(Request request, long link) {
    this.request = request;
    this.bytes = request.size();
    this.link = link;
  }

  /** A key for looking up a place in a sorted set. */
  static Ticket at(long order) {
    Ticket key = new Ticket(new Request(Hash.ROOT, null, List.of()), 0);
    key.order = order;
    return key;
  }

  boolean passes(Node node) {
    return node.level < path.size() && path.get(node.level) == node;
  }

  /** How many other unsent requests share the prefix and leave this one's path right after it. */
  int leavingAt(Node node) {
    int next = node.level + 1;
    return node.unsent - (next < path.size() ? path.get(next).unsent : 1);
  }
}
