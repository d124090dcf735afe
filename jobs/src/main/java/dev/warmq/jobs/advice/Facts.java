package dev.warmq.jobs.advice;

import dev.warmq.jobs.advice.Digest.Spelling;
import dev.warmq.jobs.plan.Summaries;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;

/** How long each column's values are and how often they repeat, whitespace aside. */
final class Facts implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int VALUE_CAPACITY = 12_000;
  private static final int PAIR_CAPACITY = 3_000;

  /** Pairs are counted among so many columns. The rest are taken to be independent. */
  private static final int PAIRED_COLUMNS = 16;

  /** Two counts that are closer than this may be the same. */
  private static final double NOISE = 1.1;

  private final String[] columns;
  private final Sketch[] values;
  private final Sketch[][] pairs;
  private final long[] bytes;
  private final boolean[] idOrTime;
  private long rows;
  private long listItems;

  private Facts(List<String> names) {
    columns = names.toArray(String[]::new);
    values = sketches(columns.length, VALUE_CAPACITY);
    pairs =
        IntStream.range(0, Math.min(columns.length, PAIRED_COLUMNS))
            .mapToObj(before -> sketches(before, PAIR_CAPACITY))
            .toArray(Sketch[][]::new);
    bytes = new long[columns.length];
    idOrTime = new boolean[columns.length];
  }

  static Facts of(JavaRDD<byte[]> digests, List<String> columns) {
    return Summaries.collect(digests, (index, rows) -> new Facts(columns).addAll(rows)).stream()
        .reduce(new Facts(columns), Facts::merge);
  }

  long rows() {
    return rows;
  }

  /** About how many segments all rows make. */
  long segments() {
    return listItems + rows * (columns.length + 1);
  }

  double distinct(String column) {
    return values[index(column)].count();
  }

  boolean isCountedExactly(String column) {
    return values[index(column)].isExact();
  }

  double meanBytes(String column) {
    return (double) bytes[index(column)] / rows;
  }

  /** The part of its distinct values that come with more than one kind of whitespace. */
  double respelledShare(String column) {
    return values[index(column)].sharedWeight() / distinct(column);
  }

  boolean holdsIdsOrTimes(String column) {
    return idOrTime[index(column)];
  }

  /** The columns in the order that should share most. Where it makes no difference, as given. */
  List<String> ranking() {
    double[] distinct = Stream.of(values).mapToDouble(Sketch::count).toArray();
    double[][] waste = new double[columns.length][columns.length];
    for (int first = 0; first < columns.length; first++) {
      for (int second = 0; second < columns.length; second++) {
        waste[first][second] = first == second ? 0 : waste(first, second, distinct);
      }
    }
    List<Integer> left = new ArrayList<>(IntStream.range(0, columns.length).boxed().toList());
    List<String> ranking = new ArrayList<>();
    while (!left.isEmpty()) {
      Integer best =
          Collections.min(left, Comparator.comparingDouble(first -> regret(first, left, waste)));
      left.remove(best);
      ranking.add(columns[best]);
    }
    return ranking;
  }

  private static double regret(int first, List<Integer> others, double[][] waste) {
    return others.stream()
        .mapToDouble(other -> Math.max(0, waste[first][other] - waste[other][first]))
        .sum();
  }

  /** The bytes of the second column that are paid for again because the first precedes it. */
  private double waste(int first, int second, double[] distinct) {
    int later = Math.max(first, second);
    double together =
        later < pairs.length
            ? pairs[later][Math.min(first, second)].count()
            : Math.min(rows, distinct[first] * distinct[second]);
    return together < NOISE * distinct[second]
        ? 0
        : (together - distinct[second]) * bytes[second] / rows;
  }

  private Facts addAll(Iterator<byte[]> digests) {
    Digest row = new Digest(columns.length);
    long[] hashes = new long[columns.length];
    while (digests.hasNext()) {
      row.read(digests.next());
      rows++;
      for (int list = 0; list < Digest.LISTS.size(); list++) {
        listItems += row.length(list);
      }
      for (int column = 0; column < columns.length; column++) {
        hashes[column] = row.hash(column, Spelling.COLLAPSED);
        values[column].add(hashes[column], 1, row.hash(column, Spelling.AS_STORED));
        bytes[column] += row.size(column, Spelling.AS_STORED);
        idOrTime[column] |= row.has(column, Digest.ID_OR_TIME);
        for (int before = 0; column < pairs.length && before < column; before++) {
          pairs[column][before].add(Sketch.mix(hashes[before], hashes[column]), 1, 0);
        }
      }
    }
    return this;
  }

  private Facts merge(Facts other) {
    rows += other.rows;
    listItems += other.listItems;
    for (int column = 0; column < columns.length; column++) {
      values[column].merge(other.values[column]);
      bytes[column] += other.bytes[column];
      idOrTime[column] |= other.idOrTime[column];
      for (int before = 0; column < pairs.length && before < column; before++) {
        pairs[column][before].merge(other.pairs[column][before]);
      }
    }
    return this;
  }

  private int index(String column) {
    return List.of(columns).indexOf(column);
  }

  private static Sketch[] sketches(int count, int capacity) {
    return Stream.generate(() -> new Sketch(capacity)).limit(count).toArray(Sketch[]::new);
  }
}
