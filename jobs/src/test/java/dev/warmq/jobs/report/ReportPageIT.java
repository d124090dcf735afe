package dev.warmq.jobs.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ReportPageIT {
  @TempDir Path folder;

  @Test
  void showsMarkupAsText() throws Exception {
    SampleRun run = new SampleRun(2).groups(3, 3, 10);
    run.job = markup("job");
    run.version = markup("version");
    run.stopReason = markup("reason");
    run.notes.add(markup("note"));
    Summary.Example example = new Summary.Example(markup("row"), markup("error"));
    run.failures.add(new Summary.Failures(markup("cause"), 1, List.of(example)));
    List<Summary> earlier = List.of(new SampleRun(1).groups(3, 3, 10).summary());

    String dom = load(ReportPage.html(run.summary(), earlier));

    assertThat(dom).doesNotContain("<mark", "<script");
    for (String place : List.of("job", "version", "reason", "note", "row", "error", "cause")) {
      assertThat(dom).contains(markup(place).replace("<", "&lt;").replace(">", "&gt;"));
    }
  }

  @Test
  void wouldRunNoScriptEvenIfOneGotIn() throws Exception {
    String page =
        ReportPage.html(new SampleRun(1).summary(), List.of())
            .replace("<main>", "<main><script>document.title = 'r' + 'an'</script>");

    assertThat(load(page)).doesNotContain("<title>ran");
    assertThat(load(page.replace("Content-Security-Policy", "none"))).contains("<title>ran");
  }

  private static String markup(String place) {
    return "\"'></title></svg><mark>" + place + "</mark><script>1</script>{{title}}";
  }

  /** The page as the browser has parsed it. */
  private String load(String html) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Tools.find("chromium"),
                "--headless",
                "--disable-background-networking",
                "--disable-component-update",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom"));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    command.add(Files.writeString(folder.resolve("report.html"), html).toUri().toString());
    return Tools.run(new ProcessBuilder(command), folder);
  }
}
