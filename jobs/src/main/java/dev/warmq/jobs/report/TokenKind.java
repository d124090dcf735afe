package dev.warmq.jobs.report;

import dev.warmq.client.provider.Prices;
import dev.warmq.client.provider.Usage;
import java.math.BigDecimal;

/** The kinds into which tokens fall, each token into one. */
enum TokenKind {
  INPUT,
  CACHE_READ,
  CACHE_WRITE,
  OUTPUT;

  long count(Summary.Tokens tokens) {
    Usage only = only(tokens);
    return only.input() + only.output();
  }

  BigDecimal listCost(Summary.Tokens tokens, Prices prices) {
    return prices.cost(only(tokens));
  }

  private Usage only(Summary.Tokens all) {
    return switch (this) {
      case INPUT -> Usage.of(all.input() - all.cached() - all.written(), 0, 0, 0);
      case CACHE_READ -> Usage.of(all.cached(), all.cached(), 0, 0);
      case CACHE_WRITE ->
          new Usage(all.written(), 0, all.written(), all.writtenLong(), 0, 0, true, null, null);
      case OUTPUT -> Usage.of(0, 0, 0, all.output());
    };
  }
}
