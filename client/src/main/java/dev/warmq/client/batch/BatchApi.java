package dev.warmq.client.batch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.warmq.client.provider.Api;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** One vendor's batch API. The body of an item, and its reply, are those of an ordinary call. */
interface BatchApi {
  /** How far back to look for a batch, beyond when it was sent. The two clocks may differ. */
  Duration CLOCK_SLACK = Duration.ofDays(1);

  /**
   * Where a batch stands.
   *
   * @param results the files to download, and to delete afterwards
   * @param counted how many items it says that those files hold; zero if it does not say
   */
  record Status(State state, String detail, List<String> results, long counted) {
    long expectedResults(int items) {
      return counted == 0 && state == State.FINISHED ? items : Math.min(counted, items);
    }
  }

  /** The states of a batch. In all but the first it has ended. */
  enum State {
    RUNNING,
    /** Every item should have a result. */
    FINISHED,
    EXPIRED,
    CANCELLED,
    /** It was accepted, and then found to exceed the quota of queued tokens. */
    OVER_QUOTA,
    FAILED
  }

  /** One line of results. An item that did not run has a status of zero. */
  record Result(String itemId, int status, JsonNode body, State unrun) {
    static Result of(String itemId, int status, JsonNode body) {
      return new Result(itemId, status, body, State.FINISHED);
    }

    static Result unrun(String itemId, State why) {
      return new Result(itemId, 0, MissingNode.getInstance(), why);
    }
  }

  /** What a search for a batch gave. Without an id, {@code sure} says that it does not exist. */
  record Found(@Nullable String id, boolean sure) {
    static final Found NONE = new Found(null, true);
  }

  static BatchApi of(Api api, Rest rest) {
    return switch (api) {
      case ANTHROPIC -> new AnthropicBatches(rest);
      case OPENAI_CHAT -> new OpenAiBatches(rest, "/chat/completions");
      case OPENAI_RESPONSES -> new OpenAiBatches(rest, "/responses");
      case GEMINI -> new GeminiBatches(rest);
      case BEDROCK -> throw new IllegalArgumentException("Bedrock has no batch tier here");
    };
  }

  int maxItems();

  long maxBytes();

  /** The text before an item's body. */
  String beforeItem(String itemId, boolean first);

  String afterItem();

  /** The text after the last item. */
  default String afterAll() {
    return "";
  }

  /** Returns the file's id, or null where the items go with {@link #create}. It bills nothing. */
  @Nullable String upload(OpenBatch batch, Scratch items) throws Trouble, IOException;

  /** Returns the batch's id. */
  String create(OpenBatch batch, Scratch items) throws Trouble;

  /** Looks for a batch whose creation got no reply. */
  Found find(OpenBatch batch) throws Trouble, IOException;

  Status status(String id) throws Trouble;

  HttpUrl download(String results);

  Result result(JsonNode line);

  /** Deletes all that the provider keeps of a batch that has ended, or was never created. */
  void delete(OpenBatch batch, List<String> results) throws Trouble;

  /** Whether a batch was made too early to be the one sought. One without a date is not. */
  static boolean predates(String time, OpenBatch sought) {
    try {
      return OffsetDateTime.parse(time).toInstant().isBefore(sought.startedAt().minus(CLOCK_SLACK));
    } catch (DateTimeException undated) {
      return false;
    }
  }
}
