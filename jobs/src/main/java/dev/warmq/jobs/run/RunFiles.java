package dev.warmq.jobs.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.jobs.report.ReportPage;
import dev.warmq.jobs.report.Summary;
import dev.warmq.jobs.report.SummaryJson;
import dev.warmq.jobs.storage.OutputFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The files under {@code runs/}. */
public final class RunFiles {
  public static final String REPORT = "report.html";

  private static final String SUMMARY = "summary.json";
  private static final String METRICS = "metrics.prom";

  private RunFiles() {}

  /** The summaries of the latest runs, oldest first. */
  public static List<Summary> earlier(OutputFolder folder) throws IOException {
    List<String> runs = folder.runs();
    List<Summary> summaries = new ArrayList<>();
    for (String run : runs.subList(Math.max(0, runs.size() - ReportPage.TREND_RUNS), runs.size())) {
      folder
          .read(OutputFolder.runFile(run, SUMMARY))
          .flatMap(SummaryJson::read)
          .ifPresent(summaries::add);
    }
    return summaries;
  }

  static void write(OutputFolder folder, Summary run, List<Summary> earlier, String metrics)
      throws IOException {
    String id = run.runId();
    folder.write(OutputFolder.runFile(id, SUMMARY), SummaryJson.write(run));
    folder.write(OutputFolder.runFile(id, METRICS), metrics.getBytes(UTF_8));
    folder.write(OutputFolder.runFile(id, REPORT), ReportPage.html(run, earlier).getBytes(UTF_8));
  }
}
