package dev.warmq.jobs.plan;

import dev.warmq.client.request.Hash;
import dev.warmq.jobs.plan.TreeStats.Forks;
import dev.warmq.jobs.plan.TreeStats.SharedText;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Measures the prefix tree from its paths in sorted order.
 *
 * <p>The nodes of the latest path are kept on a stack. When a path leaves a node, that node's
 * subtree is complete, and it is folded into its parent. A node on the way to one of the
 * partition's bounds may go on in the next partition, so it is put aside instead; the driver adds
 * up the parts of such nodes and folds them last. That makes the result exact wherever the bounds
 * fall.
 */
final class TreeTally implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int FINE_BITS = 8;
  private static final int COARSE_BITS = 2;

  private final TreeMap<Integer, Forks> forks = new TreeMap<>();
  private final TreeMap<Integer, SharedText> sharedText = new TreeMap<>();
  private final HashMap<Hash, Part> parts = new HashMap<>();
  private long requests;
  private long bytes;
  private long groups;
  private long largestGroup;

  /** What is known of the subtree under one prefix. */
  private static final class Node implements Serializable {
    private static final long serialVersionUID = 1L;

    final long prefixBytes;
    final int segmentBytes;
    long calls;

    /** Branches that hold one request. */
    long leaves;

    /** Branches that hold more, and so lead to a fork. */
    long forksBelow;

    int height;

    /** The length of the fork that the only branch leads to, if that is so. */
    long nextForkBytes;

    Node(long prefixBytes, int segmentBytes) {
      this.prefixBytes = prefixBytes;
      this.segmentBytes = segmentBytes;
    }

    void addLeaf() {
      calls++;
      leaves++;
    }

    void addForkBelow(long forkCalls, int forkHeight, long forkBytes) {
      calls += forkCalls;
      forksBelow++;
      height = Math.max(height, forkHeight);
      nextForkBytes = forkBytes;
    }

    void merge(Node other) {
      calls += other.calls;
      leaves += other.leaves;
      forksBelow += other.forksBelow;
      height = Math.max(height, other.height);
      nextForkBytes = Math.max(nextForkBytes, other.nextForkBytes);
    }
  }

  /** A node that other partitions may have more of. */
  private record Part(int depth, Hash parent, Node node) implements Serializable {}

  /** Takes one partition's paths, in order. */
  final class Walk {
    private final List<PrefixPath> bounds;
    private final List<Node> stack = new ArrayList<>(List.of(new Node(0, 0)));
    private @Nullable PrefixPath latest;

    /** The paths at which this partition and the next one start, where there are such. */
    Walk(List<PrefixPath> bounds) {
      this.bounds = bounds;
    }

    void add(PrefixPath path) {
      if (latest != null) {
        leave(latest, latest.sharedDepth(path));
      }
      for (int i = stack.size() - 1; i < path.depth(); i++) {
        stack.add(new Node(top().prefixBytes + path.size(i), path.size(i)));
      }
      top().addLeaf();
      requests++;
      bytes += top().prefixBytes;
      latest = path;
    }

    void finish() {
      if (latest != null) {
        leave(latest, -1);
      }
    }

    private void leave(PrefixPath path, int keptDepth) {
      int boundDepth = 0;
      for (PrefixPath bound : bounds) {
        boundDepth = Math.max(boundDepth, path.sharedDepth(bound));
      }
      for (int depth = stack.size() - 1; depth > keptDepth; depth--) {
        Node node = stack.remove(depth);
        if (depth > boundDepth) {
          fold(node, top());
        } else {
          Hash parent = path.salted(0, Math.max(0, depth - 1));
          parts.put(path.salted(0, depth), new Part(depth, parent, node));
        }
      }
    }

    private Node top() {
      return stack.get(stack.size() - 1);
    }
  }

  /** Adds up the tallies of all partitions. */
  static TreeStats total(List<TreeTally> tallies) {
    TreeTally total = new TreeTally();
    tallies.forEach(total::merge);
    return total.foldParts();
  }

  private void merge(TreeTally other) {
    requests += other.requests;
    bytes += other.bytes;
    groups += other.groups;
    largestGroup = Math.max(largestGroup, other.largestGroup);
    other.forks.forEach((bucket, more) -> forks.merge(bucket, more, Forks::plus));
    other.sharedText.forEach((bucket, more) -> sharedText.merge(bucket, more, SharedText::plus));
    other.parts.forEach(
        (name, part) -> {
          Part known = parts.putIfAbsent(name, part);
          if (known != null) {
            known.node().merge(part.node());
          }
        });
  }

  private TreeStats foldParts() {
    List<Part> deepestFirst = new ArrayList<>(parts.values());
    deepestFirst.sort(Comparator.comparingInt(Part::depth).reversed());
    Node root = new Node(0, 0);
    for (Part part : deepestFirst) {
      if (part.depth() == 0) {
        root = part.node();
      } else {
        fold(part.node(), Objects.requireNonNull(parts.get(part.parent())).node());
      }
    }
    return new TreeStats(
        requests,
        bytes,
        groups,
        largestGroup,
        root.leaves,
        root.height,
        List.copyOf(forks.values()),
        List.copyOf(sharedText.values()));
  }

  private void fold(Node node, Node parent) {
    if (node.calls == 1) {
      parent.addLeaf();
    } else if (node.leaves + node.forksBelow == 1) {
      addSharedText(node, node.nextForkBytes, 0);
      parent.addForkBelow(node.calls, node.height, node.nextForkBytes);
    } else {
      addFork(node);
      addSharedText(node, node.prefixBytes, 1);
      parent.addForkBelow(node.calls, node.height + 1, node.prefixBytes);
    }
  }

  private void addFork(Node fork) {
    long length = fork.prefixBytes;
    long branches = fork.leaves + fork.forksBelow;
    forks.merge(
        Buckets.indexOf(length, FINE_BITS),
        new Forks(1, length, (branches - 1) * length, (1 - fork.forksBelow) * length),
        Forks::plus);
    if (fork.leaves > 0) {
      groups++;
      largestGroup = Math.max(largestGroup, fork.leaves);
    }
  }

  /** Books a node's segment to the first fork at or below it, which counts only at that fork. */
  private void addSharedText(Node node, long forkBytes, int count) {
    sharedText.merge(
        Buckets.indexOf(node.calls, COARSE_BITS) << Short.SIZE
            | Buckets.indexOf(forkBytes, COARSE_BITS),
        new SharedText(
            count,
            count * node.calls,
            count * forkBytes,
            node.segmentBytes,
            node.calls * node.segmentBytes),
        SharedText::plus);
  }
}
