package dev.warmq.jobs.run;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.journal.Provenance;
import dev.warmq.jobs.journal.Server;
import dev.warmq.jobs.journal.Settlement;
import dev.warmq.jobs.report.Summary;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which of an output's answers belong to a job's provider.
 *
 * <p>A request's hash covers the provider's identity, which by default is its first host. That is
 * too little where one host has several deployments, and too much where replicas are reordered. So
 * a provider that chooses no identity takes the one under which its addresses have answered.
 *
 * @param job with that identity
 * @param loggedAs in a comparison, the provider names in the journal that are this file's
 * @param foreignRuns runs with the same hashes at other addresses
 * @param unlistedRuns earlier runs of this provider for which the journal has no address
 */
public record AnswerSource(
    Job job,
    Server server,
    @Nullable Set<String> loggedAs,
    Set<String> foreignRuns,
    List<String> unlistedRuns) {

  /** Throws {@link ConfigException} if the model has answered here only from other addresses. */
  public static AnswerSource of(
      Job job, Journal journal, List<Summary> earlier, @Nullable Set<String> loggedAs)
      throws IOException {
    Provider provider = job.provider();
    Server asWritten = Server.of(provider, loggedAs != null);
    Map<Server, List<String>> runs = journal.provenance().runs();
    List<Summary> unlisted =
        runs.keySet().stream().allMatch(Server::compared)
            ? earlier.stream().filter(run -> answeredFor(run, asWritten, loggedAs)).toList()
            : List.of();
    String identity =
        provider.identityGiven()
            ? provider.identity()
            : identity(provider, asWritten, answering(journal, runs), unlisted, loggedAs);
    Server server = asWritten.withIdentity(identity);
    boolean claims =
        loggedAs == null && unlisted.stream().map(Summary::identity).anyMatch(identity::equals);
    return new AnswerSource(
        identity.equals(provider.identity())
            ? job
            : job.withProvider(provider.withIdentity(identity)),
        server,
        loggedAs,
        foreignRuns(server, runs),
        claims ? journal.folder().runs() : List.of());
  }

  public Settlement settlement(boolean retryFailed) {
    return new Settlement(
        job.prompt().maxOutputTokens(), retryFailed, server.provider(), loggedAs, foreignRuns);
  }

  /** Notes where a run that has begun will send its calls. */
  public void record(Journal journal, RunLock lock, String runId) throws IOException {
    Provenance known =
        journal.provenance().withRuns(server, unlistedRuns).withRuns(server, List.of(runId));
    journal.record(lock, server.compared() ? known : known.withJob(job.name()));
  }

  /** The servers that have answered, the one that did so last first. */
  private static List<Server> answering(Journal journal, Map<Server, List<String>> runs)
      throws IOException {
    Set<String> answered = runs.isEmpty() ? Set.of() : journal.answeredRuns();
    return runs.entrySet().stream()
        .filter(entry -> !Collections.disjoint(entry.getValue(), answered))
        .sorted(
            Map.Entry.comparingByValue(
                Comparator.comparing((List<String> ids) -> Collections.max(ids)).reversed()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static String identity(
      Provider provider,
      Server today,
      List<Server> answering,
      List<Summary> unlisted,
      @Nullable Set<String> loggedAs) {
    List<Server> sameModel = answering.stream().filter(today::servesModelOf).toList();
    // An identity that some other file chose is meant to keep its answers apart.
    Optional<Server> here =
        sameModel.stream()
            .filter(today::sharesAddressWith)
            .filter(server -> isOwn(server, today, loggedAs) || !server.identityGiven())
            .min(
                Comparator.comparing((Server server) -> !isOwn(server, today, loggedAs))
                    .thenComparing(Server::identityGiven));
    if (here.isPresent()) {
      return here.get().identity();
    }

    List<String> hosts = provider.replicas().stream().map(URI::getHost).toList();
    for (int i = unlisted.size() - 1; i >= 0; i--) {
      String identity = unlisted.get(i).identity();
      if (identity.equals(provider.identity()) || hosts.contains(identity)) {
        return identity;
      }
    }
    for (Server server : sameModel) {
      if (isOwn(server, today, loggedAs)) {
        throw moved(today, String.join(", ", server.hosts()), server.identity());
      }
    }
    if (!unlisted.isEmpty()) {
      String identity = unlisted.get(unlisted.size() - 1).identity();
      throw moved(today, identity, identity);
    }
    return provider.identity();
  }

  /** What another file answered in a comparison does not show that this one has moved. */
  private static boolean isOwn(Server earlier, Server today, @Nullable Set<String> loggedAs) {
    return loggedAs != null
        ? loggedAs.contains(earlier.provider())
        : !earlier.compared() || ProviderFile.nameOf(earlier.provider()).equals(today.provider());
  }

  private static boolean answeredFor(Summary run, Server today, @Nullable Set<String> loggedAs) {
    return run.rows().ok() > 0
        && run.model().equals(today.model())
        && today.api().equals(run.regionHashes().get("provider.api"))
        && (loggedAs == null || loggedAs.contains(run.provider()));
  }

  /** Servers count as one where they share an address, or where a file has said that they do. */
  private static Set<String> foreignRuns(Server server, Map<Server, List<String>> runs) {
    Set<Server> foreign = new HashSet<>(runs.keySet());
    foreign.removeIf(
        other -> !other.servesModelOf(server) || !other.identity().equals(server.identity()));
    List<Server> own = new ArrayList<>(List.of(server));
    for (int i = 0; i < own.size(); i++) {
      Server known = own.get(i);
      foreign.stream()
          .filter(
              other ->
                  known.identityGiven() || other.identityGiven() || other.sharesAddressWith(known))
          .forEach(own::add);
      own.forEach(foreign::remove);
    }
    return foreign.stream()
        .flatMap(other -> runs.getOrDefault(other, List.of()).stream())
        .collect(Collectors.toUnmodifiableSet());
  }

  private static ConfigException moved(Server today, String before, String identity) {
    String now = String.join(", ", today.hosts());
    return new ConfigException(
        ("The answers of %s in this output came from %s, and base_url of %s now names %s. If the"
                + " same model serves there, set 'identity: %s' in the provider file to keep them."
                + " To buy them afresh, set any other identity.")
            .formatted(
                today.model(),
                before,
                today.provider(),
                now.equals(before) ? "another path there" : now,
                identity));
  }
}
