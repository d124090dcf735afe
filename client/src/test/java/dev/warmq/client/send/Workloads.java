package dev.warmq.client.send;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Requests;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Sorted queues of differently shaped prompts. Sizes are in tokens of four bytes. */
final class Workloads {
  private final Random random;
  private final List<Request> requests = new ArrayList<>();

  private Workloads(long seed) {
    random = new Random(seed);
  }

  /** A short instruction, then documents with several questions each. */
  static List<Request> documents(
      long seed, int count, int fewestQuestions, int mostQuestions, int least, int most) {
    Workloads made = new Workloads(seed);
    Segment system = made.text(300, 300);
    for (int i = 0; i < count; i++) {
      made.ask(
          List.of(system, made.text(least, most)), made.between(fewestQuestions, mostQuestions));
    }
    return Requests.sorted(made.requests);
  }

  /** Long policies over documents that are mostly asked once. */
  static List<Request> tenants(long seed, int count) {
    Workloads made = new Workloads(seed);
    Segment system = made.text(1200, 1200);
    for (int rank = 1; rank <= count; rank++) {
      Segment policy = made.text(800, 4000);
      for (int i = 0; i < Math.max(1, 4 * count / rank); i++) {
        int questions = (int) Math.min(200, 1 / (1 - made.random.nextDouble()));
        made.ask(List.of(system, policy, made.text(1000, 4000)), questions);
      }
    }
    return Requests.sorted(made.requests);
  }

  /** Trees of any depth up to four, with skewed fan-out and segments of any size. */
  static List<Request> tree(long seed, int size) {
    Workloads made = new Workloads(seed);
    made.grow(List.of(), size, made.between(1, 4));
    return Requests.sorted(made.requests);
  }

  /** One conversation asked at each of its turns, which makes more forks than breakpoints. */
  static List<Request> conversations(long seed, int count, int turns) {
    Workloads made = new Workloads(seed);
    for (int i = 0; i < count; i++) {
      List<Segment> history = new ArrayList<>(List.of(made.text(1500, 2000)));
      for (int turn = 0; turn < turns; turn++) {
        made.ask(history, 2);
        history.add(made.text(50, 1500));
      }
    }
    return Requests.sorted(made.requests);
  }

  /** A table's rows, a field a segment. Values repeat unevenly, so the tree is deep and bushy. */
  static List<Request> table(long seed, int rows, int system, int columns, int longestValue) {
    Workloads made = new Workloads(seed);
    Segment instruction = made.text(system, system);
    List<List<Segment>> values = new ArrayList<>();
    for (int column = 0; column < columns; column++) {
      int distinct = made.random.nextInt(3) == 0 ? made.between(2, rows / 10) : made.between(2, 6);
      values.add(Stream.generate(() -> made.text(2, longestValue)).limit(distinct).toList());
    }
    for (int row = 0; row < rows; row++) {
      List<Segment> fields = new ArrayList<>(List.of(instruction));
      for (List<Segment> column : values) {
        fields.add(column.get((int) (column.size() * Math.pow(made.random.nextDouble(), 2))));
      }
      made.ask(fields, 1);
    }
    return Requests.sorted(made.requests);
  }

  /**
   * Conversations asked once at each turn. With one question for all turns, its digest decides
   * whether the sorted queue runs up a conversation or down it.
   */
  static List<Request> chains(
      long seed, int count, int turns, int system, int least, int most, boolean oneQuestion) {
    Workloads made = new Workloads(seed);
    Segment instruction = made.text(system, system);
    Segment usual = made.text(20, 40);
    for (int i = 0; i < count; i++) {
      List<Segment> history = new ArrayList<>(List.of(instruction));
      for (int turn = 0; turn < turns; turn++) {
        history.add(made.text(least, most));
        made.add(history, oneQuestion ? usual : made.text(20, 40));
      }
    }
    return Requests.sorted(made.requests);
  }

  private void grow(List<Segment> prefix, int size, int depth) {
    if (depth == 0) {
      ask(prefix, size);
      return;
    }
    int largest = Math.max(1, (int) Math.pow(size, 0.3 + 0.7 * random.nextDouble()));
    for (int left = size; left > 0; ) {
      int part = Math.min(left, between(1, largest));
      List<Segment> longer = new ArrayList<>(prefix);
      longer.add(random.nextInt(4) == 0 ? text(20, 600) : text(600, 5000));
      grow(longer, part, random.nextInt(5) == 0 ? 0 : depth - 1);
      left -= part;
    }
  }

  private void ask(List<Segment> prefix, int questions) {
    for (int i = 0; i < questions; i++) {
      add(prefix, text(20, 40));
    }
  }

  private void add(List<Segment> prefix, Segment question) {
    List<Segment> segments = new ArrayList<>(prefix);
    segments.add(question);
    requests.add(new Request(new Hash(random.nextLong(), requests.size()), null, segments));
  }

  private Segment text(int least, int most) {
    byte[] bytes = new byte[4 * between(least, most)];
    ByteBuffer.wrap(bytes).putLong(random.nextLong());
    return Segment.of(Region.CONTEXT, Role.USER, bytes);
  }

  private int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }
}
