package dev.warmq.client.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.call.Attempt;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.request.Hash;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * A batch that the provider may hold, with all that a later run needs to finish it.
 *
 * @param name 24 random hex digits, by which it is found again at the provider
 * @param run the run that sent it
 * @param server the scheme, host and port that it went to
 * @param provider the name of the provider file
 * @param terms the API, model and prices that it was sent under, in the keys of a provider file
 * @param schema what its answers must fit
 * @param worstCase the most that it can cost, in USD
 * @param file the provider's name for the uploaded items
 * @param id the provider's name for the batch
 */
public record OpenBatch(
    String name,
    String run,
    Stage stage,
    String server,
    String provider,
    String terms,
    @Nullable String schema,
    int items,
    BigDecimal worstCase,
    Instant startedAt,
    @Nullable String file,
    @Nullable String id) {

  /** How far a batch has come. Each stage is logged before the step that follows it. */
  public enum Stage {
    /** The provider has at most a file. */
    PREPARED,
    /** The request that creates it may have arrived. */
    SUBMITTING,
    RUNNING,
    /** Its endings are in the journal, and only the provider's copies are left to delete. */
    COLLECTED
  }

  /** Whether its items may have been billed, and have no endings in the journal yet. */
  public boolean isOutstanding() {
    return stage == Stage.SUBMITTING || stage == Stage.RUNNING;
  }

  /** Whether this provider file names the server that has the batch. */
  public boolean isAt(Provider other) {
    return server.equals(serverOf(other));
  }

  static OpenBatch prepared(String run, Provider provider, @Nullable String schema) {
    ObjectNode prices = provider.pricesJson().remove(List.of("catalog_date", "tier"));
    ObjectNode terms = Rest.JSON.createObjectNode().put("api", provider.api().key());
    terms
        .put("model", provider.model())
        .put("vendor", provider.vendor().key())
        .set("prices", prices);
    String name = Hash.of(UUID.randomUUID().toString().getBytes(UTF_8)).toString().substring(0, 24);
    return new OpenBatch(
        name,
        run,
        Stage.PREPARED,
        serverOf(provider),
        provider.name(),
        terms.toString(),
        schema,
        0,
        BigDecimal.ZERO,
        Instant.now(),
        null,
        null);
  }

  /** The provider as it was when the batch was sent, at the address that the user gives today. */
  Provider asSent(Provider today) throws JsonProcessingException {
    ObjectNode file = Rest.JSON.readValue(terms, ObjectNode.class);
    file.put("base_url", today.replicas().get(0).toString()).put("tier", Tier.BATCH.key());
    file.putObject("cache").put("mode", "none");
    return ProviderFile.parse(file.toString()).withName(provider);
  }

  /** What the provider knows it by. */
  String label() {
    return "warmq-" + name;
  }

  /** No two items of any batches share an id, so a result can never be taken for another's. */
  String itemId(int index) {
    return label() + "-" + index;
  }

  OpenBatch holding(List<Attempt> notes) {
    BigDecimal worst =
        notes.stream().map(Attempt::worstCase).reduce(BigDecimal.ZERO, BigDecimal::add);
    return new OpenBatch(
        name,
        run,
        stage,
        server,
        provider,
        terms,
        schema,
        notes.size(),
        worst,
        startedAt,
        file,
        id);
  }

  OpenBatch at(Stage next, @Nullable String uploaded, @Nullable String created) {
    return new OpenBatch(
        name, run, next, server, provider, terms, schema, items, worstCase, startedAt, uploaded,
        created);
  }

  private static String serverOf(Provider provider) {
    HttpUrl url = HttpUrl.get(provider.replicas().get(0).toString());
    return url.scheme() + "://" + url.host() + ":" + url.port();
  }
}
