package dev.warmq.client.send;

import dev.warmq.client.dialect.Call;
import dev.warmq.client.dialect.Reply;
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

  /** Returns the calls that have ended, waiting for the first until the given time at most. */
  List<Arrival> await(long until) throws InterruptedException;
}
