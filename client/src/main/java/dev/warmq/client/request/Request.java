package dev.warmq.client.request;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One answer to buy.
 *
 * @param hash covers everything that decides the answer
 * @param group names the longest prefix shared with another request, if there is one
 * @param segments the prompt, in the order of {@link Region}
 */
public record Request(Hash hash, @Nullable Hash group, List<Segment> segments)
    implements Serializable {

  /** The prompt's length in UTF-8 bytes. */
  public long size() {
    long size = 0;
    for (Segment segment : segments) {
      size += segment.size();
    }
    return size;
  }

  /** Names the prefix made of the first {@code depth} segments. */
  public Hash prefix(int depth) {
    Hash prefix = Hash.ROOT;
    for (int i = 0; i < depth; i++) {
      prefix = prefix.then(segments.get(i).digest());
    }
    return prefix;
  }

  /** Whether messages follow this segment, and so no tools, schema or system text. */
  public boolean messagesFollow(int segment) {
    Role next = segment + 1 < segments.size() ? segments.get(segment + 1).role() : null;
    return next == Role.USER || next == Role.ASSISTANT;
  }

  /** How many leading segments the two prompts have in common. */
  public int sharedDepth(Request other) {
    int most = Math.min(segments.size(), other.segments.size());
    int depth = 0;
    while (depth < most && segments.get(depth).equals(other.segments.get(depth))) {
      depth++;
    }
    return depth;
  }
}
