package dev.warmq.jobs.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import dev.warmq.client.call.Miss;
import dev.warmq.client.config.ConfigException;
import dev.warmq.client.provider.Usage;
import dev.warmq.jobs.job.AlertRules;
import dev.warmq.jobs.job.MetricsTargets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MonitorTest {
  private static final Forecast FORECAST = new Forecast(10_000, new BigDecimal(35), 0.94, 4, 20);

  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final PrintStream out = new PrintStream(printed, true, UTF_8);
  private final List<String> stops = new CopyOnWriteArrayList<>();

  @Test
  void takesNoFrightAtFirstCallsThatWriteLongDocuments() {
    assertThat(watch(run -> run.answer(0, Usage.of(90_000, 0, 89_000, 20), Miss.FIRST_USE)))
        .isEmpty();
    assertThat(stops).isEmpty();
    assertThat(printed.toString(UTF_8)).isEmpty();
  }

  @Test
  void stopsOnceWhenPlannedHitsDoNotCome() {
    assertThat(watch(run -> run.answer(0, Usage.of(10_000, 0, 0, 20), Miss.UNEXPECTED)))
        .singleElement()
        .matches(Summary.Alert::fatal);
    assertThat(stops).hasSize(1);
    assertThat(printed.toString(UTF_8)).contains("The first 200 calls cost 6.2 times", "$35.00");
  }

  @Test
  void noticesLongAnswersAndWastedOnes() {
    Failure invalid = new Failure(Cause.INVALID, "not JSON", Failure.Standing.PENDING);

    assertThat(watch(run -> run.answer(0, Usage.of(10_000, 9900, 0, 2000), null))).hasSize(1);
    assertThat(watch(run -> run.billed(0, Usage.of(10_000, 9900, 0, 20), null, invalid)))
        .hasSize(1);
  }

  @Test
  void servesMetersSummedOverThreadsUntilItIsClosed() throws Exception {
    SampleRun run = new SampleRun(1).groups(100, 20, 100).unbilled(Cause.THROTTLED, 429);
    int port = Tools.freePort();
    String url = "http://127.0.0.1:" + port + "/metrics";

    try (Monitor monitor = monitor(run, "port: " + port)) {
      run.attempts.parallelStream().forEach(monitor);

      assertThat(Tools.get(url))
          .containsPattern("warmq_calls_total\\{job=\"terms\",.*outcome=\"ok\".*} 2000.0")
          .containsPattern("warmq_tokens_total\\{.*kind=\"cache_write\".*} 1000000.0")
          .containsPattern("warmq_cost_usd_total\\{.*prompt_version=\"1\".*} 7.1\n")
          .containsPattern("warmq_throttles_total\\{.*} 1.0")
          .containsPattern("warmq_call_latency_seconds_count\\{cache=\"hit\".*} 1900");
    }
    assertThatThrownBy(() -> Tools.get(url)).isInstanceOf(ConnectException.class);
  }

  @Test
  void refusesAPortThatIsTaken() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(() -> monitor(new SampleRun(1), "port: " + taken.getLocalPort()))
          .isInstanceOf(ConfigException.class)
          .hasMessageContaining("metrics.port");
    }
  }

  @Test
  void pushesTheJournalsTotalsAndOnlyWarnsWhenThatFails() throws IOException {
    List<String> pushes = new CopyOnWriteArrayList<>();
    HttpServer gateway = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    gateway.createContext(
        "/",
        exchange -> {
          pushes.add(exchange.getRequestURI().getPath());
          pushes.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          exchange.sendResponseHeaders(503, -1);
          exchange.close();
        });
    gateway.start();
    SampleRun run = new SampleRun(1).groups(2, 10, 100);

    try (Monitor monitor =
        monitor(run, "push_url: http://127.0.0.1:" + gateway.getAddress().getPort())) {
      String text = monitor.finish(run.totals(), run.summary());

      assertThat(text).containsPattern("warmq_cost_usd_total\\{.*} 0.094");
      assertThat(pushes).containsExactly("/metrics/job@base64/dGVybXM=/simulated/false", text);
      assertThat(printed.toString(UTF_8)).contains("Cannot push metrics", "HTTP 503");
    } finally {
      gateway.stop(0);
    }
  }

  @Test
  void logsProgressEverMoreRarelyAndNotForAShortRun() {
    Progress progress = new Progress(out, false, 2000);

    IntStream.range(0, 50).forEach(second -> show(progress, second));

    assertThat(printed.toString(UTF_8).lines())
        .containsExactly(
            "Sent 100 of 2,000 requests, $1.00, 90.0% cached, about 3 min left",
            "Sent 200 of 2,000 requests, $1.00, 90.0% cached, about 3 min left",
            "Sent 400 of 2,000 requests, $1.00, 90.0% cached, about 2 min left");
  }

  @Test
  void drawsABarOnATerminal() {
    try (Progress progress = new Progress(out, true, 2000)) {
      show(progress, 1);
      assertThat(printed.size()).isZero();
      show(progress, 50);
    }

    assertThat(printed.toString(UTF_8)).contains("25%", "500/2000", "$1.00, 90.0% cached");
  }

  private static void show(Progress progress, int second) {
    progress.show(
        new Progress.State(10L * second, BigDecimal.ONE, 0.9), Duration.ofSeconds(second));
  }

  private List<Summary.Alert> watch(Consumer<SampleRun> call) {
    SampleRun run = new SampleRun(1);
    IntStream.range(0, 600).forEach(i -> call.accept(run));
    try (Monitor monitor = monitor(run, "{}")) {
      run.attempts.forEach(monitor);
      return monitor.alerts();
    }
  }

  private Monitor monitor(SampleRun run, String metrics) {
    return new Monitor(
        run.subject(),
        FORECAST,
        AlertRules.parse(SampleRun.settings("over_plan: fail")),
        MetricsTargets.parse(SampleRun.settings(metrics)),
        new Monitor.Display(out, false),
        stops::add);
  }
}
