package dev.warmq.jobs.compare;

import dev.warmq.client.request.Hash;
import dev.warmq.jobs.job.Input;
import dev.warmq.jobs.output.ResultRow;
import dev.warmq.jobs.output.RowLayout;
import dev.warmq.jobs.shuffle.SortedShuffle;
import dev.warmq.jobs.storage.FileWork;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/** Brings each row's marks together in one shuffle, and holds one row at a time. */
final class Scoring {
  private final RowLayout layout;
  private final Input input;

  /** Make it before any spending: it throws what {@link Grader} would. */
  Scoring(RowLayout layout, Input input) {
    this.layout = layout;
    this.input = input;
    new Grader(layout, input);
  }

  /** One score for each lane, in order. */
  List<Score> of(List<Lane> lanes) throws IOException {
    int providers = lanes.size();
    List<JavaPairRDD<byte[], byte[]>> marks = new ArrayList<>();
    for (Lane lane : lanes) {
      marks.add(marks(lane.results(layout), marks.size(), lane.runId(), layout, input));
    }
    JavaPairRDD<byte[], byte[]> all = marks.stream().reduce(JavaPairRDD::union).orElseThrow();
    JavaRDD<Score[]> parts =
        SortedShuffle.byLeadingHash(all, marks.get(0).getNumPartitions())
            .mapPartitions(sorted -> List.<Score[]>of(add(sorted, providers)).iterator());
    Score[] total = blank(providers);
    for (Score[] part : FileWork.collect(parts)) {
      for (int i = 0; i < providers; i++) {
        total[i].merge(part[i]);
      }
    }
    return List.of(total);
  }

  private static JavaPairRDD<byte[], byte[]> marks(
      JavaRDD<ResultRow> results, int provider, String runId, RowLayout layout, Input input) {
    return results.mapPartitionsToPair(
        rows -> {
          Grader grader = new Grader(layout, input);
          return StreamSupport.stream(Spliterators.spliteratorUnknownSize(rows, 0), false)
              .map(
                  row ->
                      new Tuple2<>(
                          Hash.of(row.row().carried()).bytes(),
                          grader.mark(provider, runId, row).encode()))
              .iterator();
        });
  }

  private static Score[] add(Iterator<Tuple2<byte[], byte[]>> sorted, int providers) {
    Score[] scores = blank(providers);
    List<Mark> row = new ArrayList<>();
    byte[] key = {};
    while (sorted.hasNext()) {
      Tuple2<byte[], byte[]> next = sorted.next();
      if (!Arrays.equals(key, next._1())) {
        drain(row, scores);
        key = next._1();
      }
      row.add(Mark.decode(next._2()));
    }
    drain(row, scores);
    return scores;
  }

  private static void drain(List<Mark> row, Score[] scores) {
    row.forEach(mark -> scores[mark.provider()].add(mark, row));
    row.clear();
  }

  private static Score[] blank(int providers) {
    return Stream.generate(() -> new Score(providers)).limit(providers).toArray(Score[]::new);
  }
}
