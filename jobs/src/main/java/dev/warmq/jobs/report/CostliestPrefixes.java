package dev.warmq.jobs.report;

import dev.warmq.client.request.Hash;
import java.io.Serializable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Spend by group. When there are too many, the cheaper half is forgotten. */
final class CostliestPrefixes implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MOST_GROUPS = 8192;
  private static final int SHOWN = 10;

  private HashMap<Hash, Spend> groups = new HashMap<>();
  private boolean exact = true;

  void add(Hash prefix, Spend spend) {
    groups.merge(prefix, spend, Spend::plus);
    if (groups.size() > MOST_GROUPS) {
      HashMap<Hash, Spend> kept = new HashMap<>();
      costliest(MOST_GROUPS / 2).forEach(group -> kept.put(group.getKey(), group.getValue()));
      groups = kept;
      exact = false;
    }
  }

  void merge(CostliestPrefixes other) {
    exact &= other.exact;
    other.groups.forEach(this::add);
  }

  List<Summary.Prefix> top() {
    return costliest(SHOWN).map(group -> prefix(group.getKey(), group.getValue())).toList();
  }

  private Stream<Map.Entry<Hash, Spend>> costliest(int count) {
    return groups.entrySet().stream()
        .sorted(
            Map.Entry.<Hash, Spend>comparingByValue(Comparator.comparing(Spend::cost).reversed())
                .thenComparing(Map.Entry.comparingByKey()))
        .limit(count);
  }

  private Summary.Prefix prefix(Hash hash, Spend spend) {
    return new Summary.Prefix(
        hash.toString(), spend.calls(), spend.cost(), spend.cachedShare(), exact);
  }
}
