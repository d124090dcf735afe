package dev.warmq.jobs.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.provider.Provider;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Segment;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.PromptSpec;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Computes {@code request_hash}. Journals store it, so any change here buys every answer again.
 * Each part has a fixed width or follows its count, so no two requests give the same bytes.
 */
final class RequestHasher {
  private static final String FORMAT = "warmq request 1";

  private final Hash settings;

  RequestHasher(Job job) {
    Provider provider = job.provider();
    PromptSpec.Chunks chunks = job.prompt().chunks();
    PromptSpec.Fields fields = job.prompt().fields();
    Hash chain = Hash.ROOT;
    for (String setting :
        List.of(
            FORMAT,
            provider.identity(),
            provider.api().key(),
            provider.model(),
            provider.params(),
            Integer.toString(job.prompt().version()),
            chunks == null ? "" : chunks.order().key(),
            fields == null ? "" : fields.order().key())) {
      chain = chain.then(Hash.of(setting.getBytes(UTF_8)));
    }
    settings = chain;
  }

  /** The segments of each movable span must be sorted by digest. */
  Hash hash(List<Segment> segments, List<Span> movable) {
    ByteBuffer bytes =
        ByteBuffer.allocate(
            Hash.BYTES * (1 + segments.size()) + Integer.BYTES * (1 + 2 * movable.size()));
    settings.write(bytes).putInt(segments.size());
    for (Segment segment : segments) {
      segment.digest().write(bytes);
    }
    for (Span span : movable) {
      bytes.putInt(span.from()).putInt(span.to());
    }
    return Hash.of(bytes.array());
  }
}
