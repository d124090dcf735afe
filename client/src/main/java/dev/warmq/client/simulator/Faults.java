package dev.warmq.client.simulator;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** The troubles of a simulated provider. Any thread may change them while it serves. */
public final class Faults {
  private interface Rule {
    boolean strikes(long call, Prompt prompt);
  }

  private record Planned(Fault fault, Rule rule) {}

  private final List<Planned> planned = new ArrayList<>();
  private final Random random;
  volatile Duration slowBy = Duration.ofSeconds(1);
  volatile boolean outage;
  volatile @Nullable String tooLongMarker;
  volatile @Nullable String refusedMarker;
  volatile @Nullable BigDecimal credit;

  Faults(long seed) {
    random = new Random(seed);
  }

  /** Strikes this share of the calls, at random. */
  public Faults share(Fault fault, double share) {
    return plan(fault, (call, prompt) -> random.nextDouble() < share);
  }

  /** Strikes the nth well-formed call, counting from 1. */
  public Faults at(Fault fault, long nth) {
    return plan(fault, (call, prompt) -> call == nth);
  }

  /** Strikes every call whose prompt holds the marker. */
  public Faults on(Fault fault, String marker) {
    return plan(fault, (call, prompt) -> prompt.contains(marker));
  }

  public Faults slowBy(Duration delay) {
    slowBy = delay;
    return this;
  }

  /** While it is on, every call is told that the provider is overloaded. */
  public Faults outage(boolean on) {
    outage = on;
    return this;
  }

  /** Rejects a prompt that holds the marker as too long. */
  public Faults tooLongOn(String marker) {
    tooLongMarker = marker;
    return this;
  }

  /** Has the model refuse a prompt that holds the marker, which is billed. */
  public Faults refuseOn(String marker) {
    refusedMarker = marker;
    return this;
  }

  /** Rejects every call once the bill has reached this many USD. */
  public Faults credit(BigDecimal usd) {
    credit = usd;
    return this;
  }

  /** Ends all troubles. */
  public synchronized Faults clear() {
    planned.clear();
    outage = false;
    tooLongMarker = null;
    refusedMarker = null;
    credit = null;
    return this;
  }

  synchronized @Nullable Fault pick(long call, Prompt prompt) {
    for (Planned next : planned) {
      if (next.rule.strikes(call, prompt)) {
        return next.fault;
      }
    }
    return null;
  }

  private synchronized Faults plan(Fault fault, Rule rule) {
    planned.add(new Planned(fault, rule));
    return this;
  }
}
