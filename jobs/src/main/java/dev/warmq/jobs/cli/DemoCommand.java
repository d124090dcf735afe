package dev.warmq.jobs.cli;

import dev.warmq.jobs.demo.Demo;
import dev.warmq.jobs.run.Controls;
import dev.warmq.jobs.run.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "demo",
    description = "Run the main job on sample data and a simulated provider. Needs no key.")
final class DemoCommand implements Callable<Integer> {
  @Mixin private final SparkOptions sparkOptions = new SparkOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Controls controls = Terminal.controls();
    try (SparkSession spark = sparkOptions.start("demo")) {
      Demo demo = Demo.run(spark, Files.createTempDirectory("warmq-demo-"), controls);
      RunCommand.print(demo.outcome());
      if (demo.outcome().exit() == Exit.DONE) {
        System.out.println();
        System.out.println(demo.comparison());
      }
      return demo.outcome().exit().code();
    }
  }
}
