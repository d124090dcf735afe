package dev.warmq.jobs.demo;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Made-up leases with the same few questions about each, in no particular order. */
final class Leases {
  static final int COUNT = 180;
  static final List<String> QUESTIONS =
      List.of(
          "What is the monthly rent?",
          "How much notice must the tenant give?",
          "Who pays for repairs to the roof?",
          "May the tenant sublet?",
          "How large is the deposit?",
          "When is the rent reviewed?");

  private static final List<String> CLAUSES =
      List.of(
          "The tenant pays %d0 a month for the premises, in advance and without deduction.",
          "Either party may end this lease by giving the other %d days' notice in writing.",
          "The landlord keeps the roof and outer walls in repair, starting within %d days of a report.",
          "The tenant may sublet up to %d square metres, but only with the landlord's written consent.",
          "A deposit of %d00 is held in a separate account and returned when the keys are.",
          "The rent is reviewed every %d weeks against that of similar premises in the district.",
          "The landlord may enter to inspect the premises after %d hours' warning, or at once in a flood.",
          "Fixtures that the tenant adds become the landlord's unless removed within %d days of leaving.");

  private Leases() {}

  static Dataset<Row> rows(SparkSession spark) {
    Random random = new Random(1);
    List<Row> rows = new ArrayList<>();
    for (int lease = 1; lease <= COUNT; lease++) {
      String document = document(lease, random);
      for (String question : QUESTIONS) {
        rows.add(RowFactory.create(rows.size() + 1, lease, document, question));
      }
    }
    Collections.shuffle(rows, random);
    return spark.createDataFrame(
        rows, StructType.fromDDL("id INT, lease INT, document STRING, question STRING"));
  }

  private static String document(int lease, Random random) {
    StringBuilder text = new StringBuilder("Lease of unit " + lease + ", Harbour Yard\n");
    int clauses = random.nextInt(100, 400);
    for (int clause = 1; clause <= clauses; clause++) {
      String wording = CLAUSES.get(random.nextInt(CLAUSES.size()));
      text.append(
          String.format(Locale.ROOT, "%d. " + wording + "\n", clause, random.nextInt(10, 99)));
    }
    return text.toString();
  }
}
