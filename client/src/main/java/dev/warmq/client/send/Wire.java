package dev.warmq.client.send;

import dev.warmq.client.dialect.Call;
import dev.warmq.client.dialect.Reply;
import dev.warmq.client.schedule.Turn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries a dispatcher's calls and keeps its time, so that a test can stand in for both. */
public interface Wire {
  /**
   * The end of a call.
   *
   * @param httpStatus null when no reply came
   */
  record Arrival(String attemptId, Reply reply, @Nullable Integer httpStatus, long latencyMs) {}

  /** Monotonic nanoseconds from zero. */
  long now();

  /** Starts a call, which ends in exactly one arrival. */
  void send(String attemptId, int replica, Call call);

  /** Hears that a turn has ended. Returns its arrival with what the call cost beyond its reply. */
  default Arrival close(Turn turn, Arrival arrival) {
    return arrival;
  }

  /** Returns the calls that have ended, waiting for the first until the given time at most. */
  List<Arrival> await(long until) throws InterruptedException;
}
