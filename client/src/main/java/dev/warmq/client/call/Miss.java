package dev.warmq.client.call;

/** Why a call did not read its group's prefix from the cache. */
public enum Miss {
  /** No earlier call had sent the prefix. */
  FIRST_USE,
  /** The prefix is shorter than the provider caches. */
  UNDER_MINIMUM,
  /** The prefix was last used longer ago than its lifetime. */
  EXPIRED,
  /** It should have been there: evicted, not yet committed, or on another machine. */
  UNEXPECTED
}
