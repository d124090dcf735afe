import dev.warmq.jobs.Warmq;
import org.apache.spark.sql.SparkSession;

public class Example {
  private static final String JOB =
      """
      name: example
      input: {id: id}
      output: out
      provider: {api: anthropic, base_url: "https://api.anthropic.com", model: claude-sonnet-5-5}
      prompt:
        schema: {type: object, properties: {answer: {type: string}}, required: [answer], additionalProperties: false}
        context: ["{{document}}"]
        task: "What does clause {{id}} say?"
      """;

  public static void main(String[] args) throws Exception {
    try (SparkSession spark =
        SparkSession.builder().master("local[2]").config("spark.ui.enabled", false).getOrCreate()) {
      spark.sparkContext().setLogLevel("ERROR");
      Warmq.Result result =
          Warmq.fromYaml(JOB)
              .simulate()
              .run(spark.range(40).selectExpr("id", "repeat(concat('Lease ', id % 4), 900) AS document"));
      long answered = result.results().where("data.answer IS NOT NULL").count();
      System.out.printf("jobs: %d answered for $%.4f%n", answered, result.summary().costUsd());
      if (answered != 40) {
        throw new AssertionError("expected 40 answers");
      }
    }
  }
}
