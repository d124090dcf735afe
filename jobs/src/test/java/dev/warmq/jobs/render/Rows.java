package dev.warmq.jobs.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.request.Segment;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.TestJobs;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Builds Spark's internal rows from plain values, and renders them. */
final class Rows {
  static final String CHUNKS =
      "c array<struct<source_id: string, chunk_id: int, score: double, text: string>>";

  private Rows() {}

  static InternalRow row(Object... values) {
    return new GenericInternalRow(Arrays.stream(values).map(Rows::internal).toArray());
  }

  static Renderer renderer(String prompt, String columns) {
    return renderer(TestJobs.withPrompt(prompt), columns);
  }

  static Renderer renderer(Job job, String columns) {
    return Renderer.of(job, StructType.fromDDL(columns));
  }

  static Rendered.Prompt prompt(Renderer renderer, Object... values) {
    Rendered rendered = renderer.render(row(values));
    assertThat(rendered).isInstanceOf(Rendered.Prompt.class);
    return (Rendered.Prompt) rendered;
  }

  static List<String> texts(Renderer renderer, Object... values) {
    return prompt(renderer, values).segments().stream().map(Segment::text).toList();
  }

  static String error(Renderer renderer, Object... values) {
    Rendered rendered = renderer.render(row(values));
    assertThat(rendered).isInstanceOf(Rendered.Failed.class);
    return ((Rendered.Failed) rendered).error();
  }

  private static Object internal(Object value) {
    if (value instanceof List<?> list) {
      return new GenericArrayData(list.stream().map(Rows::internal).toArray());
    }
    return value instanceof String text ? UTF8String.fromString(text) : value;
  }
}
