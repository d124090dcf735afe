package dev.warmq.jobs.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.jobs.job.AlertRules;
import dev.warmq.jobs.job.MetricsTargets;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class PrometheusIT {
  private static final Path RULES = Path.of("../conf/prometheus/alerts.yml").toAbsolutePath();

  private final SampleRun run = new SampleRun(1).groups(200, 2, 100);

  @TempDir Path folder;

  @Test
  void promtoolAcceptsTheRulesAndTheirTests() throws Exception {
    String tests = RULES.resolveSibling("alerts.test.yml").toString();

    assertThat(Tools.run(promtool("check", "rules", RULES.toString()), folder)).contains("SUCCESS");
    assertThat(Tools.run(promtool("test", "rules", tests), folder)).contains("SUCCESS");
  }

  @Test
  void promtoolAcceptsTheMetersWhichHaveAllThatTheRulesUse() throws Exception {
    run.job = "a \"quoted\" \\ job\nin two lines";
    Path file = folder.resolve("metrics.prom");
    try (Monitor monitor = monitor("{}")) {
      Files.writeString(file, monitor.finish(run.totals(), run.summary()));
    }

    Tools.run(promtool("check", "metrics").redirectInput(file.toFile()), folder);
    List<String> used =
        Pattern.compile("warmq_\\w+")
            .matcher(Files.readString(RULES))
            .results()
            .map(MatchResult::group)
            .toList();
    assertThat(Files.readString(file)).contains(used.stream().map(name -> name + "{").toList());
  }

  @Test
  void prometheusScrapesALiveRunAndRaisesAnAlert() throws Exception {
    int port = Tools.freePort();
    Path config =
        Files.writeString(
            folder.resolve("prometheus.yml"),
            """
            global: {scrape_interval: 1s, evaluation_interval: 1s}
            rule_files: ['%s']
            scrape_configs:
              - {job_name: warmq, honor_labels: true, static_configs: [{targets: ['127.0.0.1:%d']}]}
            """
                .formatted(RULES, port));
    try (Monitor monitor = monitor("port: " + port)) {
      String address = "127.0.0.1:" + Tools.freePort();
      Process prometheus =
          start(
              Tools.find("prometheus"),
              "--config.file=" + config,
              "--storage.tsdb.path=" + folder.resolve("data"),
              "--web.listen-address=" + address);
      try {
        awaitText(query(address, "warmq_calls_total{job='terms',outcome='ok'}"), "\"400\"");
        awaitText(query(address, "ALERTS{job='terms'}"), "WarmqCacheCold");
        monitor.finish(run.totals(), run.summary());
        awaitText(query(address, "ALERTS{kind='under_ceiling'}"), "WarmqJobAlert");
      } finally {
        prometheus.destroyForcibly().waitFor();
      }
    }
  }

  @Test
  void aPushgatewayTakesTheFinalFigures() throws Exception {
    run.job = "terms/été";
    String address = "127.0.0.1:" + Tools.freePort();
    Process gateway =
        start(
            Tools.find("prometheus-pushgateway"),
            "--persistence.file=",
            "--web.listen-address=" + address);
    try (Monitor monitor = monitor("push_url: http://" + address)) {
      awaitText("http://" + address + "/-/ready", "OK");

      monitor.finish(run.totals(), run.summary());

      assertThat(Tools.get("http://" + address + "/metrics"))
          .containsPattern("warmq_calls_total\\{.*job=\"terms/été\".*outcome=\"ok\".*} 400");
    } finally {
      gateway.destroyForcibly().waitFor();
    }
  }

  private Monitor monitor(String metrics) {
    Monitor monitor =
        new Monitor(
            run.subject(),
            new Forecast(400, BigDecimal.TEN, 0.9, 4, 20),
            AlertRules.DEFAULT,
            MetricsTargets.parse(SampleRun.settings(metrics)),
            new Monitor.Display(System.err, false),
            reason -> {});
    run.attempts.forEach(monitor);
    return monitor;
  }

  private Process start(String... command) throws IOException {
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("server.log").toFile())
        .start();
  }

  private void awaitText(String url, String text) throws Exception {
    String reply = "";
    for (int tries = 0; tries < 240 && !reply.contains(text); tries++) {
      Thread.sleep(250);
      try {
        reply = Tools.get(url);
      } catch (IOException notUpYet) {
        reply = notUpYet.toString();
      }
    }
    assertThat(reply).as(Files.readString(folder.resolve("server.log"))).contains(text);
  }

  private static String query(String address, String query) {
    return "http://" + address + "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8);
  }

  private static ProcessBuilder promtool(String... arguments) {
    ProcessBuilder command = new ProcessBuilder(Tools.find("promtool"));
    command.command().addAll(List.of(arguments));
    return command;
  }
}
