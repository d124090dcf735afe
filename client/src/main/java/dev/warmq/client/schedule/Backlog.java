package dev.warmq.client.schedule;

import dev.warmq.client.request.Request;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bounded view ahead into the sorted queue. It deals the queue out to replicas in runs, cut where
 * the least is shared, so that a prefix stays on one replica unless it is too big for one.
 */
final class Backlog {
  private final Iterator<Request> source;
  private final int mostTickets;
  private final long mostBytes;
  private final int fewestTickets;
  private final Deque<Ticket> ahead = new ArrayDeque<>();
  private @Nullable Request last;
  private boolean exhausted;
  private int unfinished;
  private long unfinishedBytes;

  Backlog(Iterator<Request> source, int mostTickets, long mostBytes, int replicas) {
    this.source = source;
    this.mostTickets = mostTickets;
    this.mostBytes = mostBytes;
    this.fewestTickets = 2 * replicas;
  }

  void fill() {
    while (!exhausted
        && (unfinished < fewestTickets
            || (unfinished < mostTickets && unfinishedBytes < mostBytes))) {
      exhausted = !source.hasNext();
      if (!exhausted) {
        Request request = source.next();
        Ticket ticket = new Ticket(request, sharedWithLast(request));
        last = request;
        unfinished++;
        unfinishedBytes += ticket.bytes - ticket.link;
        ahead.add(ticket);
      }
    }
  }

  boolean hasRun() {
    return !ahead.isEmpty();
  }

  /** Whether every request has been dealt out. */
  boolean isDealt() {
    return exhausted && ahead.isEmpty();
  }

  int unfinished() {
    return unfinished;
  }

  /** The next subtree that is small enough for one of this many replicas. */
  List<Ticket> nextRun(int replicas, int slotsEach) {
    int longest = Math.max(ahead.size() / replicas, exhausted ? 4 * slotsEach : 1);
    Iterator<Ticket> tickets = ahead.iterator();
    long alreadyCut = tickets.next().link;
    long weakest = Long.MAX_VALUE;
    int length = ahead.size();
    int seen = 1;
    for (; seen <= longest && weakest > alreadyCut && tickets.hasNext(); seen++) {
      long link = tickets.next().link;
      if (link < weakest) {
        weakest = link;
        length = seen;
      }
    }
    if (weakest > alreadyCut && seen <= longest) {
      length = ahead.size();
    }
    List<Ticket> run = new ArrayList<>(length);
    while (run.size() < length) {
      run.add(ahead.remove());
    }
    return run;
  }

  /** Takes back tickets, given in order, from a replica that is down. */
  void takeBack(List<Ticket> tickets) {
    for (int i = tickets.size() - 1; i >= 0; i--) {
      ahead.addFirst(tickets.get(i));
    }
  }

  void finished(Ticket ticket) {
    unfinished--;
    unfinishedBytes -= ticket.bytes - ticket.link;
  }

  private long sharedWithLast(Request request) {
    long shared = 0;
    for (int i = last == null ? 0 : request.sharedDepth(last); i > 0; i--) {
      shared += request.segments().get(i - 1).size();
    }
    return shared;
  }
}
