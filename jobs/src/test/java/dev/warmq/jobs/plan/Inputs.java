package dev.warmq.jobs.plan;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Request;
import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.JobFile;
import dev.warmq.jobs.render.Rendered;
import dev.warmq.jobs.render.Renderer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Jobs and rows for the planner's tests. A row is an id, three layers of context and a task. */
final class Inputs {
  static final StructType SCHEMA =
      StructType.fromDDL("id bigint, a string, b string, c string, q string");
  static final String LAYERS = "context: ['{{a}}', '{{b}}', '{{c}}'], task: '{{q}}'";

  private Inputs() {}

  static JavaSparkContext spark() {
    return JavaSparkContext.fromSparkContext(TestSpark.session().sparkContext());
  }

  static Job job(Path folder, String prompt) {
    return job(folder, prompt, "some-model", false);
  }

  static Job job(Path folder, String prompt, String model, boolean allowEmpty) {
    String yaml =
        """
        name: test
        input: {path: input, id: id, allow_empty: %s}
        output: out
        provider:
          api: openai-chat
          base_url: http://127.0.0.1:1/v1
          model: %s
          cache: {mode: automatic, ttl: 5m, min_tokens: 1}
          prices: {input: 1, cache_read: 0.1, output: 2}
        prompt: {%s}
        """
            .formatted(allowEmpty, model, prompt);
    try {
      return JobFile.read(Files.writeString(folder.resolve("job.yaml"), yaml));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Numbers the rows from 0. */
  static Dataset<Row> dataset(List<String[]> texts, int partitions) {
    List<Row> rows = new ArrayList<>();
    for (String[] row : texts) {
      rows.add(RowFactory.create((long) rows.size(), row[0], row[1], row[2], row[3]));
    }
    return TestSpark.session().createDataFrame(spark().parallelize(rows, partitions), SCHEMA);
  }

  static Planner planner(Job job, List<String[]> texts, int partitions) {
    return new Planner(job, Tasks.of(dataset(texts, partitions), job));
  }

  /** What each row renders to, without Spark. */
  static List<Rendered> render(Job job, List<String[]> texts) {
    Renderer renderer = Renderer.of(job, SCHEMA);
    return texts.stream().map(row -> renderer.render(internal(row))).toList();
  }

  static List<List<Request>> partitions(Queue queue) {
    JavaRDD<List<Request>> lists = queue.requests().glom().map(ArrayList::new);
    return lists.collect();
  }

  static List<Request> requests(Plan plan) {
    return plan.queue(1).requests().collect();
  }

  static List<Hash> hashes(List<Request> requests) {
    return requests.stream().map(Request::hash).toList();
  }

  private static InternalRow internal(String[] texts) {
    List<Object> values = new ArrayList<>(List.of(0L));
    Arrays.stream(texts).map(UTF8String::fromString).forEach(values::add);
    return new GenericInternalRow(values.toArray());
  }
}
