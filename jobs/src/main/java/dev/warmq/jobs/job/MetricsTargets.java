package dev.warmq.jobs.job;

import dev.warmq.client.config.Setting;
import dev.warmq.client.config.Settings;
import java.io.Serializable;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * The {@code metrics} section of a job: where meters go besides {@code metrics.prom}.
 *
 * @param host the driver's address to listen on
 * @param port where Prometheus can scrape the driver; nothing listens when null
 * @param pushUrl the base URL of a Pushgateway
 */
public record MetricsTargets(String host, @Nullable Integer port, @Nullable String pushUrl)
    implements Serializable {
  private static final String LOOPBACK = "127.0.0.1";

  public static final MetricsTargets NONE = new MetricsTargets(LOOPBACK, null, null);

  public static MetricsTargets parse(Settings metrics) {
    metrics.allow("host", "port", "push_url");
    if (metrics.has("host") && !metrics.has("port")) {
      throw metrics.error("host", "needs a port beside it, such as port: 9464");
    }
    return new MetricsTargets(
        metrics.find("host").map(Setting::name).orElse(LOOPBACK),
        metrics.find("port").map(port -> (int) port.whole(1, 65_535)).orElse(null),
        metrics.find("push_url").map(MetricsTargets::url).orElse(null));
  }

  private static String url(Setting setting) {
    HttpUrl url = HttpUrl.parse(setting.name());
    if (url == null || !(url.username() + url.password()).isEmpty()) {
      throw setting.error(
          "must be an address without a user or password, such as http://pushgateway:9091");
    }
    return url.toString();
  }
}
