package dev.warmq.jobs.input;

import dev.warmq.client.request.Segment;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.render.Rendered;
import dev.warmq.jobs.render.Renderer;
import java.util.List;
import java.util.stream.Collectors;

/** Shows what an input's rows would send. */
final class Scans {
  private Scans() {}

  /** Each row's segments joined by '|', or its error. */
  static List<String> prompts(Tasks tasks, Job job) {
    Renderer renderer = Renderer.of(job, tasks.schema());
    return tasks
        .rows()
        .map(
            row -> {
              Rendered rendered = renderer.render(row);
              return rendered instanceof Rendered.Prompt prompt
                  ? prompt.segments().stream().map(Segment::text).collect(Collectors.joining("|"))
                  : ((Rendered.Failed) rendered).error();
            })
        .collect();
  }
}
