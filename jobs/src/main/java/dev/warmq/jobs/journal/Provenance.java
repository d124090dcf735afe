package dev.warmq.jobs.journal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Whose output this is, and where each run sent its calls. A journal may hold runs that it does not
 * list here.
 *
 * @param job the name of the job that last ran
 * @param runs the run ids of each server, oldest first
 */
public record Provenance(@Nullable String job, Map<Server, List<String>> runs) {
  static final Provenance NONE = new Provenance(null, Map.of());

  public Provenance withJob(String name) {
    return new Provenance(name, runs);
  }

  public Provenance withRuns(Server server, List<String> more) {
    Map<Server, List<String>> all = new LinkedHashMap<>(runs);
    List<String> ids = new ArrayList<>(all.getOrDefault(server, List.of()));
    ids.addAll(more);
    Collections.sort(ids);
    all.put(server, ids);
    return new Provenance(job, all);
  }

  static Provenance read(JsonNode manifest) {
    Map<Server, List<String>> runs = new LinkedHashMap<>();
    for (JsonNode node : manifest.path("servers")) {
      Server server =
          new Server(
              node.required("provider").asText(),
              node.required("compared").asBoolean(),
              node.required("api").asText(),
              node.required("model").asText(),
              node.required("identity").asText(),
              node.required("identity_given").asBoolean(),
              Manifest.texts(node.required("addresses")));
      runs.put(server, Manifest.texts(node.required("runs")));
    }
    return new Provenance(manifest.path("job").textValue(), runs);
  }

  void write(ObjectNode manifest) {
    ArrayNode servers = manifest.put("job", job).putArray("servers");
    runs.forEach(
        (server, ids) -> {
          ObjectNode node = servers.addObject().put("provider", server.provider());
          node.put("compared", server.compared()).put("api", server.api());
          node.put("model", server.model()).put("identity", server.identity());
          node.put("identity_given", server.identityGiven());
          server.addresses().forEach(node.putArray("addresses")::add);
          ids.forEach(node.putArray("runs")::add);
        });
  }
}
