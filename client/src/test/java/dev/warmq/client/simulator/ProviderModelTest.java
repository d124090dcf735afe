package dev.warmq.client.simulator;

import static dev.warmq.client.simulator.Samples.ask;
import static dev.warmq.client.simulator.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Mark;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Segment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProviderModelTest {
  private static final long SECOND = 1_000_000_000;
  private static final String EXPLICIT = "mode: explicit, ttl: 5m, min_tokens: 512";
  private static final String AUTOMATIC = "mode: automatic, ttl: 5m, min_tokens: 512";
  private static final List<Mark> DOCUMENT = List.of(new Mark(0, false));

  private final Traits traits = Traits.instant().answerTokens(20);

  @Test
  void aWriteIsReadableFromTheFirstTokenAndTheLag() {
    traits.latency(Duration.ofSeconds(1), 1010, 10).commitLag(Duration.ofSeconds(1));
    ProviderModel model = model(EXPLICIT, "");
    Verdict.Served leader = (Verdict.Served) call(model, "a", 0);

    assertThat(leader.usage()).isEqualTo(Usage.of(1010, 0, 1000, 20));
    assertThat(leader.firstTokenAt()).isEqualTo(2 * SECOND);
    assertThat(leader.finishedAt()).isEqualTo(4 * SECOND);
    assertThat(usage(call(model, "a", 3 * SECOND - 1)).written()).isEqualTo(1000);
    assertThat(usage(call(model, "a", 3 * SECOND))).isEqualTo(Usage.of(1010, 1000, 0, 20));
  }

  @Test
  void aReadRenewsTheLifetime() {
    ProviderModel model = model(EXPLICIT, "");
    call(model, "a", 0);

    assertThat(usage(call(model, "a", 299 * SECOND)).cached()).isEqualTo(1000);
    assertThat(usage(call(model, "a", 598 * SECOND)).cached()).isEqualTo(1000);
    assertThat(usage(call(model, "a", 898 * SECOND)).cached()).isZero();
  }

  @Test
  void aLongLivedPrefixOutlivesTheShortOneAfterIt() {
    ProviderModel model = model(EXPLICIT, "");
    List<Segment> prompt = List.of(text(Region.SYSTEM, "s", 600), text(Region.CONTEXT, "d", 400));
    List<Mark> marks = List.of(new Mark(0, true), new Mark(1, false));

    assertThat(usage(model.call(prompt, marks, null, 0, 0)))
        .extracting(Usage::written, Usage::writtenLong)
        .containsExactly(1000L, 600L);
    assertThat(usage(model.call(prompt, marks, null, 0, 1000 * SECOND)))
        .isEqualTo(Usage.of(1000, 600, 400, 20));
  }

  @Test
  void nothingIsWrittenUnderTheMinimumOrWithoutABreakpoint() {
    assertThat(usage(call(model("mode: explicit, min_tokens: 1001", ""), "a", 0)).written())
        .isZero();
    assertThat(usage(model(EXPLICIT, "").call(ask("a", "q").segments(), List.of(), null, 0, 0)))
        .isEqualTo(Usage.of(1010, 0, 0, 20));
  }

  @Test
  void aBreakpointLooksBackTwentySegments() {
    ProviderModel model = model(EXPLICIT, "");
    call(model, "a", 0);
    List<Segment> prompt = new ArrayList<>(ask("a", "q").segments());
    for (int i = 0; i < 19; i++) {
      prompt.add(text(Region.TASK, "more", 1));
    }

    assertThat(usage(model.call(prompt, List.of(new Mark(20, false)), null, 0, 1)).cached())
        .isZero();
    assertThat(usage(model.call(prompt, List.of(new Mark(19, false)), null, 0, 2)).cached())
        .isEqualTo(1000);
  }

  @Test
  void anAutomaticCacheReadsWholeBlocksOnceEnoughCallsHaveUsedThem() {
    ProviderModel model = model(AUTOMATIC + ", leaders: 2", "");

    assertThat(List.of(0, 1, 2))
        .map(time -> usage(call(model, "a", time)).cached())
        .containsExactly(0L, 0L, 7 * 128L);
  }

  @Test
  void theLeastRecentlyUsedPrefixIsEvicted() {
    ProviderModel model = model(EXPLICIT + ", capacity_tokens: 2000", "");

    assertThat(List.of("a", "b", "a", "c", "a", "b"))
        .map(document -> usage(call(model, document, 0)).cached())
        .containsExactly(0L, 0L, 1000L, 0L, 1000L, 0L);
  }

  @Test
  void replicasKeysAndSpillsHaveCachesOfTheirOwn() {
    traits.spillPerMinute(2);
    ProviderModel model = model(EXPLICIT, "");
    List<Segment> prompt = ask("a", "q").segments();

    assertThat(List.of(0, 1, 2, 3))
        .map(time -> usage(model.call(prompt, DOCUMENT, "k", 0, time)).cached())
        .containsExactly(0L, 1000L, 0L, 1000L);
    assertThat(usage(model.call(prompt, DOCUMENT, "other", 0, 4)).cached()).isZero();
    assertThat(usage(model.call(prompt, DOCUMENT, "k", 1, 5)).cached()).isZero();
  }

  @Test
  void aProviderMayNeverCache() {
    traits.neverCaching();
    ProviderModel model = model(EXPLICIT, "");
    call(model, "a", 0);

    assertThat(usage(call(model, "a", 1))).isEqualTo(Usage.of(1010, 0, 1000, 20));
  }

  @Test
  void aProviderMayCacheWithoutSayingSo() {
    traits.neverReporting();
    ProviderModel model = model(EXPLICIT, "");
    call(model, "a", 0);
    Verdict.Served hit = (Verdict.Served) call(model, "a", 1);

    assertThat(hit.usage().cacheReported()).isFalse();
    assertThat(hit.usage().cached()).isZero();
    assertThat(hit.billed().cached()).isEqualTo(1000);
  }

  @Test
  void aThrottledCallWritesNothingAndFitsAfterItsWait() {
    ProviderModel model =
        model(EXPLICIT, "input_tokens_per_minute: 1200, count_cached_tokens: false");
    call(model, "a", 0);
    assertThat(call(model, "a", 0)).isInstanceOf(Verdict.Served.class);

    Duration wait = ((Verdict.Throttled) call(model, "b", 0)).retryAfter();
    assertThat(wait.toMillis()).isEqualTo((1010 - 180) * 50);
    assertThat(call(model, "b", wait.minusMillis(1).toNanos()))
        .isInstanceOf(Verdict.Throttled.class);
    assertThat(usage(call(model, "b", wait.toNanos())).written()).isEqualTo(1000);
  }

  @Test
  void requestsAndOutputHaveLimitsToo() {
    for (String limit : List.of("requests_per_minute: 2", "output_tokens_per_minute: 30")) {
      ProviderModel model = model(EXPLICIT, limit);
      assertThat(List.of("a", "b", "c"))
          .map(document -> call(model, document, 0) instanceof Verdict.Served)
          .containsExactly(true, true, false);
    }
  }

  private ProviderModel model(String cache, String limits) {
    String api = cache.contains("explicit") ? "anthropic" : "openai-chat";
    Provider provider = Samples.provider(api, cache, limits);
    return new ProviderModel(provider.cache(), provider.limits(), traits);
  }

  private static Verdict call(ProviderModel model, String document, long now) {
    return model.call(ask(document, "q" + now).segments(), DOCUMENT, null, 0, now);
  }

  private static Usage usage(Verdict verdict) {
    return ((Verdict.Served) verdict).usage();
  }
}
