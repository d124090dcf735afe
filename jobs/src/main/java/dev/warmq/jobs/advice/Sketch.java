package dev.warmq.jobs.advice;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.XXH64;

/**
 * Counts and weighs the distinct keys of a stream in bounded memory.
 *
 * <p>It samples values, not rows, which would hide repeats: a key is kept if its own hash falls
 * under the rate times its weight, and the rate halves whenever too many are kept. So the figures
 * are exact up to the capacity, within about 1/√capacity beyond it, and the same however the stream
 * is ordered or split.
 */
final class Sketch implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int FIRST_SLOTS = 16;

  /** In place of a witness, once a key has come with two. */
  private static final long SEVERAL = 0;

  private final int capacity;
  private double rate = 1;
  private int size;

  // An open-addressed table, in which a weight of zero marks a free slot.
  private long[] keys = new long[FIRST_SLOTS];
  private long[] witnesses = new long[FIRST_SLOTS];
  private int[] weights = new int[FIRST_SLOTS];

  Sketch(int capacity) {
    this.capacity = capacity;
  }

  /** An evenly spread key for a pair, which depends on their order. */
  static long mix(long first, long second) {
    return XXH64.hashLong(second, first * 0x9E3779B97F4A7C15L);
  }

  /** Where a key falls between 0 and 1. */
  static double position(long key) {
    return (key >>> 11) * 0x1p-53;
  }

  /**
   * @param key evenly spread
   * @param weight always the same for one key
   * @param witness tells the occasions of a key apart
   */
  void add(long key, int weight, long witness) {
    keep(key, Math.max(1, weight), witness | 1);
    thin();
  }

  Sketch merge(Sketch other) {
    rate = Math.min(rate, other.rate);
    rebuild(keys.length);
    for (int slot = 0; slot < other.keys.length; slot++) {
      keep(other.keys[slot], other.weights[slot], other.witnesses[slot]);
    }
    thin();
    return this;
  }

  boolean isExact() {
    return rate == 1;
  }

  double count() {
    double count = 0;
    for (int weight : weights) {
      count += weight == 0 ? 0 : 1 / chance(weight);
    }
    return count;
  }

  double weight() {
    return weight(false);
  }

  /** Of the keys that came with more than one witness. */
  double sharedWeight() {
    return weight(true);
  }

  private double weight(boolean onlyShared) {
    double total = 0;
    for (int slot = 0; slot < keys.length; slot++) {
      if (weights[slot] > 0 && (!onlyShared || witnesses[slot] == SEVERAL)) {
        total += weights[slot] / chance(weights[slot]);
      }
    }
    return total;
  }

  private double chance(int weight) {
    return Math.min(1, rate * weight);
  }

  private void keep(long key, int weight, long witness) {
    if (position(key) >= rate * weight) {
      return;
    }
    int slot = (int) key & (keys.length - 1);
    while (weights[slot] > 0 && keys[slot] != key) {
      slot = (slot + 1) & (keys.length - 1);
    }
    if (weights[slot] > 0) {
      witnesses[slot] = witnesses[slot] == witness ? witness : SEVERAL;
      return;
    }
    keys[slot] = key;
    weights[slot] = weight;
    witnesses[slot] = witness;
    if (++size > keys.length / 4 * 3) {
      rebuild(2 * keys.length);
    }
  }

  private void thin() {
    while (size > capacity) {
      rate /= 2;
      rebuild(keys.length);
    }
  }

  private void rebuild(int slots) {
    long[] oldKeys = keys;
    long[] oldWitnesses = witnesses;
    int[] oldWeights = weights;
    keys = new long[slots];
    witnesses = new long[slots];
    weights = new int[slots];
    size = 0;
    for (int slot = 0; slot < oldKeys.length; slot++) {
      keep(oldKeys[slot], oldWeights[slot], oldWitnesses[slot]);
    }
  }
}
