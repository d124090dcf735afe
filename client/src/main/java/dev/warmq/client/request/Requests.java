package dev.warmq.client.request;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Lays out requests that fit in memory as a scheduler wants them. */
public final class Requests {
  private Requests() {}

  /** Sorts by path, which puts the prefix tree in depth-first order, and names each one's group. */
  public static List<Request> sorted(Collection<Request> distinct) {
    List<Request> byPath = distinct.stream().sorted(Requests::comparePaths).toList();
    List<Request> grouped = new ArrayList<>(byPath.size());
    int withPrevious = 0;
    for (int i = 0; i < byPath.size(); i++) {
      Request request = byPath.get(i);
      int withNext = i + 1 < byPath.size() ? request.sharedDepth(byPath.get(i + 1)) : 0;
      int depth = Math.max(withPrevious, withNext);
      Hash group = depth == 0 ? null : request.prefix(depth);
      grouped.add(new Request(request.hash(), group, request.segments()));
      withPrevious = withNext;
    }
    return grouped;
  }

  public static int comparePaths(Request left, Request right) {
    int depth = left.sharedDepth(right);
    if (depth == Math.min(left.segments().size(), right.segments().size())) {
      return Integer.compare(left.segments().size(), right.segments().size());
    }
    return left.segments().get(depth).digest().compareTo(right.segments().get(depth).digest());
  }
}
