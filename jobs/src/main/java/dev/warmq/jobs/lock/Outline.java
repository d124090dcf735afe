package dev.warmq.jobs.lock;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Region;
import dev.warmq.jobs.job.PromptSpec;
import dev.warmq.jobs.job.Template;
import java.util.List;
import java.util.stream.Stream;

/** What a job says about each region, apart from any row. */
final class Outline {
  private Outline() {}

  /** Empty for a region that the job does not use. */
  static List<String> parts(PromptSpec prompt, Region region) {
    Stream<String> columns = prompt.columns(region).stream().map(name -> "column: " + name);
    Stream<String> parts =
        switch (region) {
          case TOOLS, SCHEMA, EXAMPLES, HISTORY ->
              Stream.concat(prompt.fixedTexts(region).stream(), columns);
          case SYSTEM, CONTEXT, TASK -> prompt.templates(region).stream().map(Template::toString);
          case CHUNKS ->
              Stream.concat(columns, Stream.ofNullable(prompt.chunks()).flatMap(Outline::settings));
          case FIELDS ->
              Stream.concat(
                  columns,
                  Stream.ofNullable(prompt.fields()).map(f -> "order: " + f.order().key()));
        };
    boolean normalized = prompt.normalize() && !prompt.columns(region).isEmpty();
    return Stream.concat(parts, normalized ? Stream.of("normalize: true") : Stream.of()).toList();
  }

  static Hash hash(List<String> parts) {
    Hash chain = Hash.ROOT;
    for (String part : parts) {
      chain = chain.then(Hash.of(part.getBytes(UTF_8)));
    }
    return chain;
  }

  private static Stream<String> settings(PromptSpec.Chunks chunks) {
    return Stream.of(
        "top: " + (chunks.top() == null ? "all" : chunks.top()),
        "order: " + chunks.order().key(),
        "template: " + chunks.template());
  }
}
