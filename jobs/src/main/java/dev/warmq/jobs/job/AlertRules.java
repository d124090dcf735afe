package dev.warmq.jobs.job;

import dev.warmq.client.config.Setting;
import dev.warmq.client.config.Settings;
import java.io.Serializable;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The {@code alerts} section of a job.
 *
 * @param minCalls how many billed calls a run needs before it is judged, or compared with
 */
public record AlertRules(int minCalls, Map<Kind, Rule> rules) implements Serializable {
  private static final int DEFAULT_MIN_CALLS = 200;

  public static final AlertRules DEFAULT = new AlertRules(DEFAULT_MIN_CALLS, Map.of());

  /** What can be watched. */
  public enum Kind {
    /** The cached share is under this input's ceiling by more than the tolerance. */
    UNDER_CEILING(0.2),
    /** The cached share is under the previous run's by more than the tolerance. */
    UNDER_PREVIOUS(0.2),
    /** The cost of an answer rose by more than this part of the previous run's. */
    COST_PER_ROW(0.5),
    /** A call's uncached tokens rose by more than this part of the previous run's. */
    TAIL(0.5),
    /** The first calls cost more than planned, by more than this part of the plan. */
    OVER_PLAN(1.0);

    private final double defaultTolerance;

    Kind(double defaultTolerance) {
      this.defaultTolerance = defaultTolerance;
    }

    /** The key in a job file. */
    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What follows from an alert. */
  public enum Action {
    IGNORE,
    WARN,
    /** The run exits 5; {@link Kind#OVER_PLAN} also stops it there. */
    FAIL
  }

  /** How far a figure may stray, and what follows when it strays further. */
  public record Rule(double tolerance, Action action) implements Serializable {}

  public AlertRules {
    rules = Map.copyOf(rules);
  }

  /** Reads the section under {@code alerts}, where a rule is an action or a mapping. */
  public static AlertRules parse(Settings alerts) {
    alerts.allow(
        Stream.concat(Stream.of("min_calls"), Arrays.stream(Kind.values()).map(Kind::key))
            .toArray(String[]::new));
    Map<Kind, Rule> rules = new EnumMap<>(Kind.class);
    for (Kind kind : Kind.values()) {
      alerts.find(kind.key()).ifPresent(rule -> rules.put(kind, parse(kind, rule)));
    }
    return new AlertRules(
        alerts.find("min_calls").map(calls -> calls.integer(1)).orElse(DEFAULT_MIN_CALLS), rules);
  }

  public Rule rule(Kind kind) {
    return Objects.requireNonNullElse(
        rules.get(kind), new Rule(kind.defaultTolerance, Action.WARN));
  }

  private static Rule parse(Kind kind, Setting setting) {
    if (!setting.isSection()) {
      return new Rule(kind.defaultTolerance, setting.choice(Action.class));
    }
    Settings rule = setting.section().allow("tolerance", "action");
    double tolerance =
        rule.find("tolerance").map(it -> it.decimal().doubleValue()).orElse(kind.defaultTolerance);
    if (tolerance >= 1 && (kind == Kind.UNDER_CEILING || kind == Kind.UNDER_PREVIOUS)) {
      throw rule.error("tolerance", "must be under 1. For 20 percentage points, write 0.2");
    }
    return new Rule(
        tolerance, rule.find("action").map(it -> it.choice(Action.class)).orElse(Action.WARN));
  }
}
