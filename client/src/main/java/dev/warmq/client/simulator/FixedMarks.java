package dev.warmq.client.simulator;

import dev.warmq.client.request.Mark;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Breakpoints as a hand-written client sets them: at the same places in every request.
 *
 * @param longLived how many of the leading places ask for the longer lifetime
 */
record FixedMarks(List<Place> places, int longLived) {
  static final FixedMarks NONE = new FixedMarks(List.of(), 0);

  private static final int MAX_MARKS = 4;
  private static final int MAX_PLACES = 6;
  private static final int LAST = Integer.MAX_VALUE;

  /** The end of a region, or of one layer of the context. */
  record Place(Region region, int layer) {
    /** The index of the segment that ends here, or -1. */
    int in(List<Segment> segments) {
      int found = -1;
      int seen = 0;
      for (int i = 0; i < segments.size() && seen <= layer; i++) {
        if (segments.get(i).region() == region) {
          found = i;
          seen++;
        }
      }
      return found;
    }
  }

  List<Mark> on(Request request) {
    List<Mark> marks = new ArrayList<>();
    for (int i = 0; i < places.size(); i++) {
      int segment = places.get(i).in(request.segments());
      if (segment >= 0 && (marks.isEmpty() || marks.get(marks.size() - 1).segment() < segment)) {
        marks.add(new Mark(segment, i < longLived));
      }
    }
    return marks;
  }

  /** Every choice among the places at which a prefix long enough to cache comes again. */
  static List<FixedMarks> choices(List<Request> requests, long minBytes, boolean hasLongLife) {
    List<Place> shared = sharedPlaces(requests, minBytes);
    List<FixedMarks> choices = new ArrayList<>();
    for (int subset = 0; subset < 1 << shared.size(); subset++) {
      List<Place> places = new ArrayList<>();
      for (int i = 0; i < shared.size(); i++) {
        if ((subset >> i & 1) == 1) {
          places.add(shared.get(i));
        }
      }
      int mostLongLived = hasLongLife ? places.size() : 0;
      for (int count = 0; count <= mostLongLived && places.size() <= MAX_MARKS; count++) {
        choices.add(new FixedMarks(places, count));
      }
    }
    return choices;
  }

  private static List<Place> sharedPlaces(List<Request> requests, long minBytes) {
    TreeSet<Place> shared =
        new TreeSet<>(Comparator.comparing(Place::region).thenComparing(Place::layer));
    Set<Long> seenPrefixes = new HashSet<>();
    for (Request request : requests) {
      List<Segment> segments = request.segments();
      long prefix = 0;
      long bytes = 0;
      int layer = 0;
      for (int i = 0; i < segments.size(); i++) {
        Segment segment = segments.get(i);
        prefix = Fingerprint.mix(prefix, segment.digest().low());
        bytes += segment.size();
        boolean context = segment.region() == Region.CONTEXT;
        boolean last = i + 1 == segments.size() || segments.get(i + 1).region() != segment.region();
        Place place = new Place(segment.region(), context ? layer++ : LAST);
        if ((context || last)
            && bytes >= minBytes
            && segment.role() != Role.SCHEMA
            && !seenPrefixes.add(prefix)) {
          shared.add(place);
        }
      }
    }
    List<Place> all = List.copyOf(shared);
    return all.subList(Math.max(0, all.size() - MAX_PLACES), all.size());
  }
}
