package dev.warmq.client;

import dev.warmq.client.provider.Provider;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns questions into requests, hashing and holding each shared text once. */
final class Prompts {
  private final List<Segment> opening = new ArrayList<>();
  private final Map<String, Segment> layers = new HashMap<>();
  private final Hash model;

  Prompts(Provider provider, @Nullable String schema, String system) {
    if (schema != null) {
      opening.add(Segment.of(Region.SCHEMA, Role.SCHEMA, schema));
    }
    if (!system.isBlank()) {
      opening.add(Segment.of(Region.SYSTEM, Role.SYSTEM, system));
    }
    model = Hash.ROOT.then(provider.answerSettings(schema != null).values());
  }

  Request request(Question question) {
    List<Segment> segments = new ArrayList<>(opening);
    for (String layer : question.context()) {
      // Providers reject a blank block.
      if (!layer.isBlank()) {
        segments.add(
            layers.computeIfAbsent(layer, text -> Segment.of(Region.CONTEXT, Role.USER, text)));
      }
    }
    segments.add(Segment.of(Region.TASK, Role.USER, question.task()));
    Hash hash = model;
    for (Segment segment : segments) {
      hash = hash.then(segment.digest());
    }
    return new Request(hash, null, segments);
  }
}
