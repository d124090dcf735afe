package dev.warmq.jobs.order;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.request.Hash;
import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.order.SharedOrder.Item;
import dev.warmq.jobs.order.SharedOrder.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;

/**
 * A row is "key|prefix|chunks|fields", and each of its words is a segment of 100 bytes a letter.
 */
class SharedOrderTest {
  @Test
  void leadsWithWhatRowsShareAndLeavesTheRestAsGiven() {
    assertThat(inMemory(0, "1|p|z y a|", "2|p|x a w|", "3|p|v u|").values())
        .containsExactly("p a z y", "p a x w", "p v u");
  }

  @Test
  void sharesNothingAcrossPrefixes() {
    assertThat(inMemory(0, "1|p|z a|", "2|q|x a|").values()).containsExactly("p z a", "q x a");
  }

  @Test
  void prefersOnePrefixThatReachesTheMinimumToManyThatDoNot() {
    String[] rows = {"1|p|a bbbbb|", "2|p|c bbbbb|", "3|p|d a|", "4|p|e a|", "5|p|f a|"};

    assertThat(inMemory(600, rows).values())
        .containsExactly("p bbbbb a", "p bbbbb c", "p d a", "p e a", "p f a");
  }

  @Test
  void ordersFieldsAmongRowsWhoseChunksBecameEqual() {
    assertThat(inMemory(0, "1|p|a bb|x f", "2|p|bb a|y f", "3|p|c|z f").values())
        .containsExactly("p bb a f x", "p bb a f y", "p c z f");
  }

  @Test
  void keepsEverySegmentInItsSpan() {
    List<Item> items = randomRows(1, 2000).stream().map(SharedOrderTest::item).toList();

    List<int[]> permutations = SharedOrder.choose(items, 300);

    for (int i = 0; i < items.size(); i++) {
      int[] sorted = permutations.get(i).clone();
      items.get(i).movable().forEach(span -> Arrays.sort(sorted, span.from(), span.to()));
      assertThat(sorted).isEqualTo(IntStream.range(0, items.get(i).sizes().length).toArray());
    }
  }

  @Test
  void givesTheSameOrderOnSparkAsInMemory() {
    List<String> rows = randomRows(2, 1500);
    Map<String, String> expected = inMemory(300, rows.toArray(String[]::new));
    Collections.shuffle(rows, new Random(3));

    assertThat(onSpark(rows, 3, 1_000_000)).isEqualTo(expected);
  }

  @Test
  void splitsALargeGroupAlikeForAnyPartitioningAndKeepsMostOfTheGain() {
    List<String> rows = randomRows(4, 4000);
    long whole = sharedSegments(inMemory(300, rows.toArray(String[]::new)));
    long given = sharedSegments(inMemory(Long.MAX_VALUE, rows.toArray(String[]::new)));

    Map<String, String> split = onSpark(rows, 1, 5000);
    Collections.shuffle(rows, new Random(5));

    assertThat(onSpark(rows, 5, 5000)).hasSize(rows.size()).isEqualTo(split);
    assertThat(sharedSegments(split) - given).isGreaterThan((whole - given) * 2 / 3);
  }

  @Test
  void ordersAnEmptyInput() {
    assertThat(onSpark(List.of(), 2, 5000)).isEmpty();
  }

  private static List<String> randomRows(long seed, int count) {
    Random random = new Random(seed);
    List<String> rows = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      int topic = random.nextInt(count / 20);
      StringBuilder chunks = new StringBuilder();
      for (int left = random.nextInt(7); left > 0; left--) {
        chunks.append(topic * 8 + random.nextInt(8)).append(' ');
      }
      rows.add(
          "%d|p%d|%s|f%d g%d"
              .formatted(row, topic % 2, chunks, random.nextInt(9), random.nextInt(2)));
    }
    return rows;
  }

  private static long sharedSegments(Map<String, String> prompts) {
    Set<List<String>> prefixes = new HashSet<>();
    long shared = 0;
    for (String prompt : prompts.values()) {
      List<String> words = List.of(prompt.split(" "));
      for (int depth = 1; depth <= words.size(); depth++) {
        shared += prefixes.add(words.subList(0, depth)) ? 0 : 1;
      }
    }
    return shared;
  }

  private static Map<String, String> inMemory(long minimumBytes, String... rows) {
    List<int[]> permutations =
        SharedOrder.choose(Arrays.stream(rows).map(SharedOrderTest::item).toList(), minimumBytes);
    Map<String, String> prompts = new TreeMap<>();
    for (int i = 0; i < rows.length; i++) {
      prompts.put(rows[i], prompt(rows[i], permutations.get(i)));
    }
    return prompts;
  }

  private static Map<String, String> onSpark(List<String> rows, int partitions, int pieceSegments) {
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(TestSpark.session().sparkContext());
    Map<String, String> prompts = new TreeMap<>();
    SharedOrder.choose(
            spark.parallelize(rows, partitions).map(SharedOrderTest::item), 300, pieceSegments)
        .collect()
        .forEach(
            chosen -> {
              String row = new String(chosen._1(), UTF_8);
              assertThat(prompts.put(row, prompt(row, chosen._2()))).isNull();
            });
    return prompts;
  }

  private static String prompt(String row, int[] permutation) {
    List<String> words = words(row.substring(row.indexOf('|')));
    return String.join(" ", Arrays.stream(permutation).mapToObj(words::get).toList());
  }

  private static Item item(String row) {
    String[] parts = row.split("\\|", -1);
    List<String> words = words(row.substring(row.indexOf('|')));
    int chunks = words(parts[1]).size();
    int fields = chunks + words(parts[2]).size();
    return new Item(
        row.getBytes(UTF_8),
        words.stream().map(word -> Hash.of(word.getBytes(UTF_8))).toList(),
        words.stream().mapToInt(word -> 100 * word.length()).toArray(),
        List.of(new Span(chunks, fields), new Span(fields, words.size())));
  }

  private static List<String> words(String text) {
    return Arrays.stream(text.split("[ |]")).filter(word -> !word.isEmpty()).toList();
  }
}
