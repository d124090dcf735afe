package dev.warmq.jobs.order;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Orders the current span of paths that have one prefix. It turns each span into the set of its
 * repeated segments, numbered in a way that does not depend on the order of the paths.
 */
final class Piece {
  private static final int UNSHARED = -1;
  private static final Comparator<Tally> MOST_VALUABLE_FIRST =
      Comparator.<Tally>comparingLong(tally -> -(tally.uses - 1L) * tally.size)
          .thenComparingLong(tally -> tally.id);

  private Piece() {}

  private static final class Tally {
    final long id;
    final int size;
    int uses;
    int number = UNSHARED;

    Tally(long id, int size) {
      this.id = id;
      this.size = size;
    }
  }

  private record Member(SegmentPath path, Tally[] span) {
    int[] set() {
      int[] numbers = new int[span.length];
      Arrays.setAll(numbers, offset -> span[offset].number);
      Arrays.sort(numbers);
      int kept = 0;
      int last = UNSHARED;
      for (int number : numbers) {
        if (number != last) {
          numbers[kept++] = number;
          last = number;
        }
      }
      return Arrays.copyOf(numbers, kept);
    }
  }

  static void order(List<SegmentPath> paths, long minimumBytes) {
    Map<Long, Tally> tallies = new HashMap<>();
    List<Member> members = paths.stream().map(path -> count(path, tallies)).toList();
    List<Tally> repeated =
        tallies.values().stream()
            .filter(tally -> tally.uses > 1)
            .sorted(MOST_VALUABLE_FIRST)
            .toList();
    for (int i = 0; i < repeated.size(); i++) {
      repeated.get(i).number = i;
    }
    Map<int[], List<Member>> bySet = new TreeMap<>(Arrays::compare);
    for (Member member : members) {
      bySet.computeIfAbsent(member.set(), set -> new ArrayList<>(1)).add(member);
    }

    int[][] leads =
        SharingTree.leads(
            bySet.keySet().toArray(int[][]::new),
            bySet.values().stream().mapToInt(List::size).toArray(),
            repeated.stream().mapToInt(tally -> tally.size).toArray(),
            new Worth(paths.get(0).prefixBytes(), minimumBytes));

    int[] place = new int[repeated.size()];
    Arrays.fill(place, UNSHARED);
    int next = 0;
    for (List<Member> equal : bySet.values()) {
      int[] lead = leads[next++];
      equal.forEach(member -> member.path.settleSpan(offsets(member.span, lead, place)));
    }
  }

  private static Member count(SegmentPath path, Map<Long, Tally> tallies) {
    Tally[] span = new Tally[path.spanLength()];
    for (int offset = 0; offset < span.length; offset++) {
      int size = path.size(offset);
      span[offset] = tallies.computeIfAbsent(path.id(offset), id -> new Tally(id, size));
      span[offset].uses++;
    }
    return new Member(path, span);
  }

  /** The lead, then the rest as given. {@code place} is scratch space, and is left as it was. */
  private static int[] offsets(Tally[] span, int[] lead, int[] place) {
    IntStream.range(0, lead.length).forEach(i -> place[lead[i]] = i);
    int[] offsets = new int[span.length];
    int rest = lead.length;
    for (int offset = 0; offset < span.length; offset++) {
      int number = span[offset].number;
      if (number == UNSHARED || place[number] == UNSHARED) {
        offsets[rest++] = offset;
      } else {
        offsets[place[number]] = offset;
        place[number] = UNSHARED;
      }
    }
    return offsets;
  }
}
