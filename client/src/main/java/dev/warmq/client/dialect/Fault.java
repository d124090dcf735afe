package dev.warmq.client.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warmq.client.call.Cause;
import java.time.Duration;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import okhttp3.Headers;
import org.jspecify.annotations.Nullable;

/**
 * An error reply. One reading serves every dialect, because a gateway answers in one vendor's
 * format with another's codes and words.
 *
 * @param codes every name that the reply gives the error
 * @param retryDelay a wait that the body asks for
 */
record Fault(int status, String codes, String message, @Nullable Duration retryDelay) {
  private static final int MAX_DETAIL = 500;

  /** How much of a message is read. Past it, servers echo the request and so the row's text. */
  private static final int MAX_MESSAGE = 1000;

  private static final Pattern SPENT =
      words(
          "insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_(exceeded|reached)",
          "billing_(error|hard_limit|not_active)|budget_exceeded",
          "specified (API |workspace API )?usage limits|credit balance is too low");
  private static final Pattern DAILY = words("PerDay|\\bper[ -]day\\b");
  private static final Pattern MISCONFIGURED =
      words(
          "API_KEY_INVALID|invalid_api_key|authentication_error|FAILED_PRECONDITION",
          "model_not_found|model identifier is invalid|model not exist|invalid model name",
          "not a valid model|on-demand throughput isn.t supported",
          "UnrecognizedClient|ExpiredToken|InvalidSignature|API key (is )?(not valid|invalid)",
          "invalid API key|security token|not authorized to perform|have access to (the )?model");

  /** Where a message may begin to quote the request. */
  private static final Pattern QUOTATION = Pattern.compile(": |[\\s=(\\[]['\"`\\p{Pi}]|^['\"`]");

  /** AWS answers a wrong signature with all the headers that were signed. */
  private static final Pattern AWS_TOKEN = words("(x-amz-security-token\\W{1,4})[\\w+/=%]+");

  private static final Pattern TOO_LONG =
      words(
          "context_length_exceeded|exceed_context_size|request_too_large|string_above_max_length",
          "(prompt|input) is too long|maximum context length|too many input tokens",
          "exceeds? (the )?(available |model's )?context|longer than the (model's context|maximum)",
          "input token count.{0,40} exceeds");
  private static final Pattern ABOVE_ANY_QUOTA = words("^request too large");
  private static final Pattern FILTERED =
      words(
          "content_filter|content_policy|invalid_prompt|(bio|cyber)_policy|content exists risk",
          "content filtering policy|input was flagged");
  private static final Pattern RATE_LIMITED = words("rate_limit|slow_down|resource_unavailable");

  /** Reads an error status, or an error that a success status carries. */
  static Fault of(int status, Headers headers, JsonNode root, byte[] body) {
    JsonNode top = root.isArray() ? root.path(0) : root;
    JsonNode error = top.path("error").isObject() ? top.path("error") : top;
    StringJoiner codes = new StringJoiner(" ");
    codes.add(Objects.toString(headers.get("x-amzn-errortype"), "").split(":", 2)[0]);
    for (String name : new String[] {"/type", "/code", "/status", "/details/error_code"}) {
      codes.add(error.at(name).isTextual() ? error.at(name).textValue() : "");
    }
    Duration retryDelay = null;
    for (JsonNode detail : error.path("details")) {
      codes.add(Json.text(detail.path("reason")));
      detail.path("violations").forEach(quota -> codes.add(Json.text(quota.path("quotaId"))));
      if (detail.has("retryDelay")) {
        retryDelay =
            ReplyHeaders.duration(Json.text(detail.path("retryDelay")).replace("s", ""), 1000);
      }
    }
    String names = shortened(codes.toString().strip().replaceAll("\\s+", " "), MAX_MESSAGE);
    int meant = status / 100 == 2 ? statusWithin(error, names) : status;
    String message = AWS_TOKEN.matcher(message(error, body)).replaceAll("$1[hidden]");
    return new Fault(meant, names, shortened(message, MAX_MESSAGE), retryDelay);
  }

  Cause cause() {
    if (status / 100 == 3 || status == 401 || status == 402) {
      return Cause.FATAL;
    }
    if (status == 429) {
      if (says(SPENT) || says(DAILY)) {
        return Cause.FATAL;
      }
      return says(ABOVE_ANY_QUOTA) ? Cause.TOO_LONG : Cause.THROTTLED;
    }
    if (status / 100 != 4 || status == 408 || status == 409 || status == 424 || status == 425) {
      return status == 501 ? Cause.FATAL : Cause.UNAVAILABLE;
    }
    if (status == 413 || says(TOO_LONG)) {
      return Cause.TOO_LONG;
    }
    if (says(FILTERED)) {
      return Cause.REFUSED;
    }
    // A 403 may be a gateway's verdict on one text. If all get it, they fail alike.
    boolean noAccess = status == 404 || status == 405 || status == 407;
    return noAccess || saysItself(SPENT) || saysItself(MISCONFIGURED)
        ? Cause.FATAL
        : Cause.REJECTED;
  }

  String detail() {
    String advice = "";
    if (status / 100 == 3) {
      advice = " (redirects are not followed; set base_url to the final address)";
    } else if (status == 401) {
      advice = " (check the API key)";
    } else if (status == 404 || status == 405) {
      advice = " (check model, api and base_url; an OpenAI-style base_url ends in /v1)";
    } else if (message.contains("maximum context length")) {
      advice = " (prompt.max_output_tokens counts too; lowering it sends the row again)";
    }
    return "HTTP %d%s%s%s"
        .formatted(
            status,
            codes.isEmpty() ? "" : " " + codes,
            advice,
            message.isEmpty() ? "" : ": " + message);
  }

  /** A detail of bounded length, on one line. */
  static String brief(String detail) {
    return shortened(detail, MAX_DETAIL).replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
  }

  /** The start of a body, to show what came in place of a reply. */
  static String excerpt(byte[] body) {
    return new String(body, 0, Math.min(body.length, 8 * MAX_MESSAGE), UTF_8);
  }

  /** Never cuts inside a word: half of an echoed key could not be recognized and removed. */
  private static String shortened(String text, int most) {
    if (text.length() <= most) {
      return text;
    }
    int end = most;
    while (end > 0
        && (isKeyCharacter(text.charAt(end)) || Character.isLowSurrogate(text.charAt(end)))) {
      end--;
    }
    return text.substring(0, end) + "...";
  }

  private static boolean isKeyCharacter(char c) {
    return c > ' ' && c <= '~' && "\"<>,".indexOf(c) < 0;
  }

  private static String message(JsonNode error, byte[] body) {
    for (String name : new String[] {"message", "Message", "error", "detail"}) {
      if (error.path(name).isTextual()) {
        // OpenRouter keeps the upstream's words apart from its own.
        return (error.path(name).textValue() + " " + Json.text(error.at("/metadata/raw"))).strip();
      }
    }
    return excerpt(body).strip();
  }

  private static int statusWithin(JsonNode error, String codes) {
    int code = error.path("code").asInt();
    if (code >= 400 && code < 600) {
      return code;
    }
    if (RATE_LIMITED.matcher(codes).find() || SPENT.matcher(codes).find()) {
      return 429;
    }
    return codes.contains("invalid")
            || TOO_LONG.matcher(codes).find()
            || FILTERED.matcher(codes).find()
        ? 400
        : 500;
  }

  private boolean says(Pattern words) {
    return words.matcher(codes).find() || words.matcher(message).find();
  }

  /** Leaves out what may be a row's text, which must not stop a run. */
  private boolean saysItself(Pattern words) {
    return words.matcher(codes).find() || words.matcher(QUOTATION.split(message, 2)[0]).find();
  }

  private static Pattern words(String... alternatives) {
    return Pattern.compile(String.join("|", alternatives), Pattern.CASE_INSENSITIVE);
  }
}
