package dev.warmq.jobs.plan;

import dev.warmq.client.request.Region;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/** Counts distinct requests, and measures their regions. */
final class RequestTally implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Region[] REGIONS = Region.values();
  private static final long ABSENT = -1;

  private final EnumMap<Region, SizeHistogram> regions = new EnumMap<>(Region.class);
  private final long[] regionBytes = new long[REGIONS.length];
  private long rows;
  private long distinct;
  private long settled;
  private long outlineBytes;
  private boolean anyMovable;

  void add(byte[] encoded) {
    Outline outline = Outline.decode(encoded);
    rows += outline.rows();
    distinct++;
    settled += outline.settled() ? 1 : 0;
    outlineBytes += encoded.length;
    anyMovable |= outline.movable().length > 0;
    PrefixPath path = outline.path();
    Arrays.fill(regionBytes, ABSENT);
    for (int i = 0; i < path.depth(); i++) {
      int region = path.region(i).ordinal();
      regionBytes[region] = Math.max(0, regionBytes[region]) + path.size(i);
    }
    for (Region region : REGIONS) {
      if (regionBytes[region.ordinal()] != ABSENT) {
        histogram(region).add(regionBytes[region.ordinal()]);
      }
    }
  }

  RequestTally merge(RequestTally other) {
    rows += other.rows;
    distinct += other.distinct;
    settled += other.settled;
    outlineBytes += other.outlineBytes;
    anyMovable |= other.anyMovable;
    other.regions.forEach((region, sizes) -> histogram(region).merge(sizes));
    return this;
  }

  long distinct() {
    return distinct;
  }

  long toSend() {
    return distinct - settled;
  }

  boolean anyMovable() {
    return anyMovable;
  }

  /** About what the outlines of so many of these requests take. */
  long bytesOf(long requests) {
    return outlineBytes / Math.max(1, distinct) * requests;
  }

  PlanStats toStats(long failedRows, long staleSettled, TreeStats tree) {
    Map<Region, SizeHistogram> sizes = Collections.unmodifiableMap(regions);
    return new PlanStats(
        rows + failedRows, failedRows, distinct, settled, staleSettled, sizes, tree);
  }

  private SizeHistogram histogram(Region region) {
    return regions.computeIfAbsent(region, absent -> new SizeHistogram());
  }
}
