package dev.warmq.client;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.CallLog;
import dev.warmq.client.call.Failure;
import dev.warmq.client.request.Hash;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Keeps each ended attempt before the caller's log sees it, so a failure there loses none. */
final class MemoryLog implements CallLog {
  private final CallLog callers;
  private final Map<String, Attempt> ended = new LinkedHashMap<>();
  private final Map<Hash, Attempt.Ending> last = new HashMap<>();

  MemoryLog(CallLog callers) {
    this.callers = callers;
  }

  @Override
  public void write(List<Attempt> attempts) throws IOException {
    for (Attempt attempt : attempts) {
      Attempt.Ending ending = attempt.ending();
      if (ending != null && ended.put(attempt.id(), attempt) == null) {
        last.put(attempt.request(), ending);
      }
    }
    try {
      callers.write(attempts);
    } catch (RuntimeException e) {
      throw new IOException(e);
    }
  }

  List<Attempt> attempts() {
    return List.copyOf(ended.values());
  }

  Answers.Answer answer(Question question, Hash request) {
    Attempt.Ending ending = last.get(request);
    Failure failure = ending == null ? null : ending.failure();
    return new Answers.Answer(
        question,
        ending != null && failure == null ? ending.text() : null,
        failure != null && failure.standing() != Failure.Standing.PENDING ? failure : null);
  }
}
