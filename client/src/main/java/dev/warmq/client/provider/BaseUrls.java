package dev.warmq.client.provider;

import dev.warmq.client.config.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** Reads {@code base_url}, and refuses one that would give a key away. */
final class BaseUrls {
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i).*(key|token|secret|password|sig|signature|code)");

  /** Judged by name alone, since a look-up could answer differently on an executor. */
  private static final Pattern PRIVATE_HOST =
      Pattern.compile(
          String.join(
              "|",
              "[a-z][^.:]*",
              ".+\\.(localhost|local|localdomain|internal|lan|svc|home\\.arpa)",
              "(127|10)(\\.\\d+){3}|0\\.0\\.0\\.0",
              "(192\\.168|172\\.(1[6-9]|2\\d|3[01]))(\\.\\d+){2}",
              "100\\.(6[4-9]|[7-9]\\d|1[01]\\d|12[0-7])(\\.\\d+){2}",
              "::1|f[cd][0-9a-f]{2}:.*"));

  private BaseUrls() {}

  static List<HttpUrl> read(Setting setting) {
    List<HttpUrl> urls = new ArrayList<>();
    for (Setting item : setting.list()) {
      HttpUrl url = HttpUrl.parse(item.name());
      if (url == null || url.fragment() != null) {
        throw item.error("must be an http or https address, such as https://api.openai.com/v1");
      }
      if (!url.username().isEmpty()
          || !url.password().isEmpty()
          || url.queryParameterNames().stream().anyMatch(SECRET_NAME.asMatchPredicate())) {
        throw item.error("must not hold credentials. Name the key with api_key_env.");
      }
      if (urls.contains(url)) {
        throw item.error("repeats an earlier address");
      }
      urls.add(url);
    }
    if (urls.isEmpty()) {
      throw setting.error("must name at least one address");
    }
    return urls;
  }

  static boolean exposesKey(HttpUrl url) {
    return !url.isHttps() && !PRIVATE_HOST.matcher(url.host()).matches();
  }
}
