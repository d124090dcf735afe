package dev.warmq.client.schedule;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The prefixes of one lane's unfinished requests, with a count of those that pass each. */
final class PrefixTree {
  private final Predicate<Role> canEndEntry;
  private final Map<Node.Key, Node> nodes = new HashMap<>();

  // The next request may extend the newest path, so that path outlives its own requests.
  private List<Node> newest = List.of();

  PrefixTree(Predicate<Role> canEndEntry) {
    this.canEndEntry = canEndEntry;
  }

  void add(Ticket ticket) {
    List<Segment> segments = ticket.request.segments();
    List<Node> path = new ArrayList<>(segments.size());
    Node parent = null;
    Hash skipped = null;
    long bytes = 0;
    for (int i = 0; i < segments.size(); i++) {
      Segment segment = segments.get(i);
      bytes += segment.size();
      Hash digest = skipped == null ? segment.digest() : skipped.then(segment.digest());
      if (!canEndEntry.test(segment.role())) {
        skipped = digest;
        continue;
      }
      skipped = null;
      Node.Key key = new Node.Key(parent, digest);
      Node node = nodes.get(key);
      if (node == null) {
        node = new Node(key, path.size(), i, bytes);
        node.firstOrder = ticket.order;
        nodes.put(key, node);
      }
      node.seen++;
      node.unsent++;
      node.unfinished += 2;
      path.add(node);
      parent = node;
    }
    ticket.path = path;
    remove(newest);
    newest = path;
  }

  void remove(List<Node> path) {
    for (Node node : path) {
      if (--node.unfinished == 0) {
        nodes.remove(node.key);
      }
    }
  }
}
