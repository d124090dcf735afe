package dev.warmq.jobs.journal;

import dev.warmq.client.dialect.Dialects;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.request.Hash;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * Where a run sent its calls.
 *
 * @param provider the name under which its calls are logged
 * @param compared whether {@code compare} called it
 * @param identityGiven whether the provider file chose the identity
 * @param addresses for each replica its host and port, then {@code #} and a hash of the rest, which
 *     may hold a token
 */
public record Server(
    String provider,
    boolean compared,
    String api,
    String model,
    String identity,
    boolean identityGiven,
    List<String> addresses) {

  public static Server of(Provider provider, boolean compared) {
    return new Server(
        provider.name(),
        compared,
        provider.api().key(),
        provider.model(),
        provider.identity(),
        provider.identityGiven(),
        provider.replicas().stream()
            .map(Dialects.of(provider)::endpoint)
            .map(Server::address)
            .sorted()
            .toList());
  }

  public Server withIdentity(String other) {
    return new Server(provider, compared, api, model, other, identityGiven, addresses);
  }

  public boolean servesModelOf(Server other) {
    return api.equals(other.api) && model.equals(other.model);
  }

  public boolean sharesAddressWith(Server other) {
    return !Collections.disjoint(addresses, other.addresses);
  }

  /** The hosts and ports, for a message. */
  public List<String> hosts() {
    return addresses.stream().map(address -> address.split("#")[0]).distinct().toList();
  }

  private static String address(URI endpoint) {
    // Azure's version of the API names no other deployment.
    String query =
        Objects.toString(endpoint.getRawQuery(), "").replaceAll("(^|&)api-version=[^&]*", "");
    byte[] rest = (endpoint.getRawPath() + "?" + query).getBytes(StandardCharsets.UTF_8);
    return endpoint.getRawAuthority() + "#" + Hash.of(rest).toString().substring(0, 12);
  }
}
