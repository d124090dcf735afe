package dev.warmq.jobs;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/shaded/"))
          .importPackages("dev.warmq");

  @Test
  void packagesDependOneWay() {
    slices().matching("dev.warmq.(*).(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void theClientKnowsNothingOfSpark() {
    noClasses()
        .that()
        .resideInAPackage("dev.warmq.client..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "org.apache.hadoop..", "dev.warmq.jobs..")
        .check(PRODUCT);
  }

  @Test
  void theSchedulerHasNoClockThreadOrIo() {
    noClasses()
        .that()
        .resideInAPackage("dev.warmq.client.schedule")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.io", "java.net..", "java.nio.file..", "java.util.concurrent..")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(Instant.class, "now")
        .orShould()
        .dependOnClassesThat()
        .areAssignableTo(Thread.class)
        .check(PRODUCT);
  }

  @Test
  void onlySendingAndPushingMetricsUseHttp() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.warmq.client.send", "dev.warmq.jobs.report")
        .should()
        .dependOnClassesThat()
        .haveSimpleName("OkHttpClient")
        .check(PRODUCT);
  }

  @Test
  void theSimulatorJudgesWithoutTheCodeThatItJudges() {
    noClasses()
        .that()
        .resideInAPackage("dev.warmq.client.simulator")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..dialect", "..schedule", "..limit", "..send", "..batch")
        .check(PRODUCT);
  }

  @Test
  void onlyTheCommandLineEndsTheProcess() {
    classes()
        .that()
        .resideInAPackage("dev.warmq.jobs.cli")
        .should()
        .onlyHaveDependentClassesThat()
        .resideInAPackage("dev.warmq.jobs.cli")
        .check(PRODUCT);
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.warmq.jobs.cli")
        .should()
        .callMethod(System.class, "exit", int.class)
        .orShould()
        .callMethod(Runtime.class, "halt", int.class)
        .check(PRODUCT);
  }
}
