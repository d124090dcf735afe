package dev.warmq.client.batch;

import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How much of each limit some requests take up, or how much there is. A null amount has no end. */
record Load(long items, long bytes, long tokens, @Nullable BigDecimal usd) {
  static final Load NONE = new Load(0, 0, 0, BigDecimal.ZERO);

  Load plus(Load other) {
    return new Load(
        items + other.items,
        bytes + other.bytes,
        tokens + other.tokens,
        worstCase().add(other.worstCase()));
  }

  boolean fits(Load room) {
    return items <= room.items
        && bytes <= room.bytes
        && tokens <= room.tokens
        && (room.usd == null || worstCase().compareTo(room.usd) <= 0);
  }

  BigDecimal worstCase() {
    return Objects.requireNonNull(usd);
  }
}
