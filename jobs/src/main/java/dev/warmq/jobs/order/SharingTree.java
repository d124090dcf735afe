package dev.warmq.jobs.order;

import java.util.Arrays;

/**
 * Arranges sets of segments in a tree whose nodes are their shared prefixes.
 *
 * <p>Joining two subtrees saves exactly the bytes of the segments that all their sets have in
 * common. So the tree grows from the leaves: the two that share most are joined and replaced by
 * their intersection. The deepest prefixes, which are the ones that pass a provider's minimum, come
 * first. An intersection shares no more with anything than its parts did, so a chain of nearest
 * neighbours finds the joins without a global queue.
 */
final class SharingTree {
  private static final int NONE = -1;

  /** How far to look either way among the sets that hold a segment. Similar sets are adjacent. */
  private static final int REACH = 32;

  private final int[] sizes;
  private final Worth worth;

  // By node; the leaves come first, and a parent comes after its children.
  private final int[][] sets;
  private final int[][] cells;
  private final int[] parent;
  private final long[] seenIn;
  private int nodes;

  // By cell. The cells of one segment form a list of the open nodes that hold it.
  private final int[] owner;
  private final int[] before;
  private final int[] after;

  // The state of one search.
  private final int[] sizeIfWanted;
  private long search;
  private int best;
  private long bestBytes;

  private SharingTree(int[][] leaves, int[] sizes, Worth worth) {
    this.sizes = sizes;
    this.worth = worth;
    nodes = leaves.length;
    sets = Arrays.copyOf(leaves, 2 * nodes);
    cells = new int[2 * nodes][];
    parent = new int[2 * nodes];
    seenIn = new long[2 * nodes];
    Arrays.fill(parent, NONE);
    int total = Arrays.stream(leaves).mapToInt(set -> set.length).sum();
    owner = new int[total];
    before = new int[total];
    after = new int[total];
    sizeIfWanted = new int[sizes.length];
    linkLeaves();
  }

  /**
   * Gives, for each set, the segments to send first, in their order.
   *
   * @param sets distinct and sorted, each of ascending segment numbers; low numbers are valuable
   * @param copies how many rows have each set
   * @param sizes the bytes of each segment
   */
  static int[][] leads(int[][] sets, int[] copies, int[] sizes, Worth worth) {
    SharingTree tree = new SharingTree(sets, sizes, worth);
    tree.grow();
    return tree.leads(copies);
  }

  private void linkLeaves() {
    int[] last = new int[sizes.length];
    Arrays.fill(last, NONE);
    Arrays.fill(after, NONE);
    int cell = 0;
    for (int leaf = 0; leaf < nodes; leaf++) {
      cells[leaf] = new int[sets[leaf].length];
      for (int i = 0; i < sets[leaf].length; i++, cell++) {
        int segment = sets[leaf][i];
        cells[leaf][i] = cell;
        owner[cell] = leaf;
        before[cell] = last[segment];
        if (last[segment] != NONE) {
          after[last[segment]] = cell;
        }
        last[segment] = cell;
      }
    }
  }

  private void grow() {
    int[] chain = new int[nodes];
    long[] linkBytes = new long[nodes];
    boolean[] chained = new boolean[sets.length];
    for (int start = 0; start < nodes; start++) {
      if (parent[start] != NONE) {
        continue;
      }
      int top = 0;
      chain[0] = start;
      chained[start] = true;
      while (top >= 0) {
        findNearest(chain[top], linkBytes[top], chained);
        if (best != NONE && worth.mayPay(bestBytes)) {
          chain[++top] = best;
          linkBytes[top] = bestBytes;
          chained[best] = true;
        } else if (top > 0) {
          join(chain[top], chain[top - 1]);
          top -= 2;
        } else {
          chained[chain[top--]] = false;
        }
      }
    }
  }

  /** Looks for the open node that shares most with this one, and more than {@code toBeat}. */
  private void findNearest(int node, long toBeat, boolean[] excluded) {
    int[] set = sets[node];
    search++;
    best = NONE;
    bestBytes = toBeat;
    long unsearched = 0;
    for (int segment : set) {
      sizeIfWanted[segment] = sizes[segment];
      unsearched += sizes[segment];
    }
    // Rare segments first. A node that has none of them shares at most the rest.
    for (int i = set.length - 1; i >= 0 && unsearched > bestBytes; i--) {
      scan(cells[node][i], before, excluded);
      scan(cells[node][i], after, excluded);
      unsearched -= sizes[set[i]];
    }
    for (int segment : set) {
      sizeIfWanted[segment] = 0;
    }
  }

  private void scan(int from, int[] direction, boolean[] excluded) {
    int cell = direction[from];
    for (int step = 0; step < REACH && cell != NONE; step++, cell = direction[cell]) {
      int other = owner[cell];
      if (seenIn[other] != search && !excluded[other]) {
        seenIn[other] = search;
        long bytes = 0;
        for (int segment : sets[other]) {
          bytes += sizeIfWanted[segment];
        }
        if (bytes > bestBytes) {
          best = other;
          bestBytes = bytes;
        }
      }
    }
  }

  private void join(int one, int other) {
    int joined = nodes++;
    int[] common = new int[sets[one].length];
    int[] kept = new int[common.length];
    int count = 0;
    for (int i = 0; i < common.length; i++) {
      if (holds(other, sets[one][i])) {
        owner[cells[one][i]] = joined;
        common[count] = sets[one][i];
        kept[count++] = cells[one][i];
      } else {
        unlink(cells[one][i]);
      }
    }
    for (int cell : cells[other]) {
      unlink(cell);
    }
    sets[joined] = Arrays.copyOf(common, count);
    cells[joined] = Arrays.copyOf(kept, count);
    parent[one] = joined;
    parent[other] = joined;
  }

  private void unlink(int cell) {
    if (before[cell] != NONE) {
      after[before[cell]] = after[cell];
    }
    if (after[cell] != NONE) {
      before[after[cell]] = before[cell];
    }
  }

  private boolean holds(int node, int segment) {
    return Arrays.binarySearch(sets[node], segment) >= 0;
  }

  private int[][] leads(int[] copies) {
    int[][] leads = new int[nodes][];
    for (int node = nodes - 1; node >= 0; node--) {
      int[] inherited = parent[node] == NONE ? new int[0] : leads[parent[node]];
      boolean shared = node >= copies.length || (copies[node] > 1 && worth.mayPay(bytes(node)));
      leads[node] = shared ? extend(inherited, node) : inherited;
    }
    return Arrays.copyOf(leads, copies.length);
  }

  private int[] extend(int[] inherited, int node) {
    int[] lead = Arrays.copyOf(inherited, sets[node].length);
    int count = inherited.length;
    for (int segment : sets[node]) {
      if (parent[node] == NONE || !holds(parent[node], segment)) {
        lead[count++] = segment;
      }
    }
    return lead;
  }

  private long bytes(int node) {
    return Arrays.stream(sets[node]).mapToLong(segment -> sizes[segment]).sum();
  }
}
