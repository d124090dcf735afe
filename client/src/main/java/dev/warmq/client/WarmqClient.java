package dev.warmq.client;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.warmq.client.call.CallLog;
import dev.warmq.client.call.Origin;
import dev.warmq.client.config.CanonicalJson;
import dev.warmq.client.config.ConfigException;
import dev.warmq.client.dialect.AnswerSchema;
import dev.warmq.client.dialect.Dialects;
import dev.warmq.client.limit.Budget;
import dev.warmq.client.limit.Ledger;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.limit.StopThresholds;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Requests;
import dev.warmq.client.send.Clerk;
import dev.warmq.client.send.Dispatcher;
import dev.warmq.client.send.HttpWire;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Asks a list of questions in the order that keeps the provider's cache warm, without Spark. A
 * wrong setting throws {@link ConfigException} before anything is sent. Instances are immutable.
 *
 * <p><b>It keeps no journal.</b> Answers are held in memory until {@link #ask} returns, and asking
 * again buys them again. To survive a kill, store them from a {@link #log}.
 *
 * <pre>{@code
 * Answers answers =
 *     WarmqClient.fromFile("claude.yaml").ask(List.of(Question.about(lease, "Who signs?")));
 * }</pre>
 */
public final class WarmqClient {
  private static final int USUAL_OUTPUT_CAP = 4096;
  private static final long DISPATCHER = 0;

  private final Provider provider;
  private final String system;
  private final @Nullable String schema;
  private final int maxOutputTokens;
  private final @Nullable BigDecimal budgetUsd;
  private final CallLog log;

  private WarmqClient(
      Provider provider,
      String system,
      @Nullable String schema,
      int maxOutputTokens,
      @Nullable BigDecimal budgetUsd,
      CallLog log) {
    this.provider = provider;
    this.system = system;
    this.schema = schema;
    this.maxOutputTokens = maxOutputTokens;
    this.budgetUsd = budgetUsd;
    this.log = log;
  }

  public static WarmqClient fromFile(String providerFile) {
    return of(ProviderFile.read(Path.of(providerFile)));
  }

  /** Takes the text of a provider file. */
  public static WarmqClient fromYaml(String yaml) {
    return of(ProviderFile.parse(yaml));
  }

  static WarmqClient of(Provider provider) {
    if (provider.tier() == Tier.BATCH) {
      throw new ConfigException(
          "tier: batch needs a job's journal to find its batches again. Use standard or flex.");
    }
    return new WarmqClient(provider, "", null, USUAL_OUTPUT_CAP, null, attempts -> {});
  }

  /** The instructions that open every prompt. */
  public WarmqClient system(String text) {
    return new WarmqClient(provider, text, schema, maxOutputTokens, budgetUsd, log);
  }

  /** The JSON Schema of an answer. One that does not fit it is asked for again, then fails. */
  public WarmqClient schema(String json) {
    JsonNode tree;
    try {
      tree = new ObjectMapper().readTree(json);
    } catch (JsonProcessingException e) {
      throw new ConfigException("The schema is not JSON: " + e.getOriginalMessage(), e);
    }
    String canonical =
        CanonicalJson.ofSchema(
            AnswerSchema.ofAnswer(tree, problem -> new ConfigException("The schema " + problem)));

    AnswerSchema.checkFor(provider, canonical);
    return new WarmqClient(provider, system, canonical, maxOutputTokens, budgetUsd, log);
  }

  /** 4096 by default. */
  public WarmqClient maxOutputTokens(int cap) {
    if (cap < 1) {
      throw new ConfigException("maxOutputTokens must be at least 1, not " + cap + ".");
    }
    return new WarmqClient(provider, system, schema, cap, budgetUsd, log);
  }

  /** The most that each {@link #ask} may spend. There is no cap by default. */
  public WarmqClient budgetUsd(double cap) {
    if (!Double.isFinite(cap) || cap < 0) {
      throw new ConfigException("budgetUsd must be zero or more, not " + cap + ".");
    }
    return new WarmqClient(provider, system, schema, maxOutputTokens, BigDecimal.valueOf(cap), log);
  }

  /** Gets each call before it is sent and again once it has ended. If it throws, sending stops. */
  public WarmqClient log(CallLog calls) {
    return new WarmqClient(provider, system, schema, maxOutputTokens, budgetUsd, calls);
  }

  /** The hash under which the log gets this question's calls. It is the same in every process. */
  public Hash hash(Question question) {
    return new Prompts(provider, schema, system).request(question).hash();
  }

  /**
   * Asks equal questions once. Whatever stops it early, it waits for the calls in flight and
   * returns all that was paid for. An interrupt does so too, and stays set on the thread.
   */
  public Answers ask(List<Question> questions) {
    ApiKey key = provider.key().resolve();
    Dialects.of(provider).requireCredentials();
    Prompts prompts = new Prompts(provider, schema, system);
    List<Question> asked = List.copyOf(questions);
    List<Request> requests = asked.stream().map(prompts::request).toList();
    Map<Hash, Request> distinct = new HashMap<>();
    requests.forEach(request -> distinct.putIfAbsent(request.hash(), request));
    MemoryLog memory = new MemoryLog(log);
    Stop stop = send(Requests.sorted(distinct.values()), key, memory);
    List<Answers.Answer> answers = new ArrayList<>();
    for (int i = 0; i < asked.size(); i++) {
      answers.add(memory.answer(asked.get(i), requests.get(i).hash()));
    }
    return new Answers(List.copyOf(answers), memory.attempts(), stop);
  }

  private @Nullable Stop send(List<Request> sorted, ApiKey key, CallLog memory) {
    long epoch = System.nanoTime();
    Ledger ledger =
        new Ledger(
            provider.limits(),
            new Budget(budgetUsd, BigDecimal.ZERO),
            StopThresholds.usual(StopThresholds.hasManyGroups(largestGroup(sorted), sorted.size())),
            () -> System.nanoTime() - epoch,
            attempt -> {});
    ledger.join(DISPATCHER, 0);
    Origin origin =
        new Origin(
            UUID.randomUUID().toString(), provider.name(), provider.model(), "", maxOutputTokens);
    try (HttpWire wire = new HttpWire(provider, key)) {
      Dispatcher dispatcher =
          new Dispatcher(
              provider,
              new Dispatcher.Seat(origin, "0", 1, Set.of()),
              new Clerk(provider, key, origin, new Random()),
              ledger.permits(DISPATCHER),
              wire,
              memory,
              sorted.iterator());
      if (dispatcher.run(Thread.currentThread()::isInterrupted)) {
        ledger.stop(new Stop(Stop.Reason.REQUESTED, "the thread was interrupted"));
        Thread.currentThread().interrupt();
      }
    } catch (IOException e) {
      return new Stop(Stop.Reason.STORAGE, "the log cannot be written: " + e);
    } catch (RuntimeException e) {
      // Throwing would take the paid answers with it.
      StringWriter trace = new StringWriter();
      e.printStackTrace(new PrintWriter(trace));
      return new Stop(Stop.Reason.ABORTED, key.scrub("an unexpected error: " + trace));
    }
    return ledger.stopped();
  }

  private static int largestGroup(List<Request> requests) {
    Map<Hash, Integer> sizes = new HashMap<>();
    requests.stream()
        .map(Request::group)
        .filter(Objects::nonNull)
        .forEach(group -> sizes.merge(group, 1, Integer::sum));
    return sizes.values().stream().reduce(0, Math::max);
  }
}
