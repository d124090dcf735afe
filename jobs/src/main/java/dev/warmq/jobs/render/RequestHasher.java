package dev.warmq.jobs.render;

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
    PromptSpec prompt = job.prompt();
    PromptSpec.Chunks chunks = prompt.chunks();
    PromptSpec.Fields fields = prompt.fields();
    settings =
        Hash.ROOT
            .then(List.of(FORMAT))
            .then(job.provider().answerSettings(prompt.schemaJson() != null).values())
            .then(
                List.of(
                    Integer.toString(prompt.version()),
                    chunks == null ? "" : chunks.order().key(),
                    fields == null ? "" : fields.order().key()));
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
