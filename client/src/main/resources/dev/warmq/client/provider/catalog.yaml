# Prices and cache terms by vendor, in the keys of a provider file. A model's entry overrides its
# vendor's defaults, and a provider file overrides both. Prices are USD a million tokens at the
# standard tier; as_of is the date of the price page that they come from.

anthropic:
  defaults:
    cache: {mode: explicit, ttl: 5m, min_tokens: 512}
    limits: {count_cached_tokens: false}
    prices: {batch_factor: 0.5}
  models:
    claude-fable-5-2:
      as_of: 2026-11-26
      prices: {input: 8.00, cache_read: 0.20, cache_write: 10.00, cache_write_long: 16.00, output: 40.00}
    claude-opus-5-5:
      as_of: 2026-11-26
      prices: {input: 4.00, cache_read: 0.20, cache_write: 5.00, cache_write_long: 8.00, output: 20.00}
    claude-sonnet-5-5:
      as_of: 2026-11-26
      prices: {input: 2.00, cache_read: 0.10, cache_write: 2.50, cache_write_long: 4.00, output: 10.00}
    claude-haiku-5-5:
      as_of: 2026-11-26
      prices: {input: 0.10, cache_read: 0.01, cache_write: 0.125, cache_write_long: 0.20, output: 0.50,
               long_context: {above_tokens: 100000, input_factor: 5, output_factor: 5}}
    claude-sonnet-4-6:
      as_of: 2026-08-21
      cache: {min_tokens: 1024}
      prices: {input: 3.00, cache_read: 0.30, cache_write: 3.75, cache_write_long: 6.00, output: 15.00}
    claude-haiku-4-5:
      as_of: 2026-08-21
      cache: {min_tokens: 4096}
      prices: {input: 1.00, cache_read: 0.10, cache_write: 1.25, cache_write_long: 2.00, output: 5.00}

openai:
  defaults:
    cache: {min_tokens: 1024, routing_keys: true, calls_per_key_minute: 15}
    limits: {count_cached_tokens: true, count_output_cap: true}
    prices: {batch_factor: 0.5}
  models:
    gpt-6.2-astra:
      as_of: 2026-11-24
      cache: &breakpoints {mode: explicit, ttl: 30m}
      prices: {input: 8.00, cache_read: 0.40, cache_write: 10.00, cache_write_long: 20.00, output: 40.00,
               long_context: &above-272k {above_tokens: 272000, input_factor: 2, output_factor: 1.5}}
    gpt-6.2-sol:
      as_of: 2026-11-24
      cache: *breakpoints
      prices: {input: 2.00, cache_read: 0.10, cache_write: 2.50, cache_write_long: 5.00, output: 10.00,
               long_context: *above-272k}
    gpt-6.1-terra:
      as_of: 2026-11-24
      cache: *breakpoints
      prices: {input: 1.00, cache_read: 0.05, cache_write: 1.25, cache_write_long: 2.50, output: 5.00,
               long_context: *above-272k, flex_factor: 0.5}
    gpt-6-luna:
      as_of: 2026-11-24
      cache: *breakpoints
      prices: {input: 0.10, cache_read: 0.01, cache_write: 0.125, cache_write_long: 0.25, output: 0.50,
               long_context: *above-272k, flex_factor: 0.5}
    gpt-5.5:
      as_of: 2026-11-06
      cache: {mode: automatic, ttl: 30m, min_tokens: 2048}
      prices: {input: 5.00, cache_read: 0.50, output: 30.00, long_context: *above-272k, flex_factor: 0.5}
    gpt-5.4-mini:
      as_of: 2026-11-26
      cache: {mode: automatic, ttl: 5m}
      prices: {input: 0.75, cache_read: 0.075, output: 4.50, flex_factor: 0.5}

# A deployment's name does not reveal its model, so there are no prices.
azure:
  defaults:
    cache: {min_tokens: 1024, routing_keys: true, calls_per_key_minute: 15}
    limits: {count_cached_tokens: true, count_output_cap: true}

google:
  defaults:
    # The lifetime is unpublished. Hits are reported to fall off after about three minutes.
    cache: {mode: automatic, ttl: 3m, min_tokens: 4096}
    limits: {count_cached_tokens: true}
    prices: {flex_factor: 0.5, batch_factor: 0.5, tiers_discount_reads: false}
  models:
    gemini-4-carbon:
      as_of: 2026-11-26  # the rate announced for 2026-12-01
      prices: {input: 4.00, cache_read: 0.20, output: 20.00}
    gemini-4-hydrogen:
      as_of: 2026-11-26
      prices: {input: 1.50, cache_read: 0.075, output: 7.50}
    gemini-3.8-flash:
      as_of: 2026-11-26  # the rate announced for 2027-01-01
      prices: {input: 1.50, cache_read: 0.15, cache_storage: 1.00, output: 7.50}
    gemini-3.1-flash-lite:
      as_of: 2026-11-04
      prices: {input: 0.25, cache_read: 0.025, cache_storage: 1.00, output: 1.50}

# Prices differ by region and inference profile.
bedrock:
  defaults:
    cache: {mode: explicit, ttl: 5m}
    limits: {count_cached_tokens: false, count_output_cap: true}

deepseek:
  defaults:
    structured_output: false
    # A prefix is stored once two requests have shared it, and is kept for hours.
    cache: {mode: automatic, ttl: 1h, leaders: 2}
  models:
    deepseek-flash:
      as_of: 2026-11-26
      prices: {input: 0.30, cache_read: 0.006, output: 1.20,
               off_peak: &half-off-peak {factor: 0.5, peak_hours: [1, 2, 3, 6, 7, 8, 9]}}
    deepseek-v4-pro:
      as_of: 2026-11-26
      prices: {input: 1.32, cache_read: 0.044, output: 3.96, off_peak: *half-off-peak}

# Each reply states its cost. A file's prices serve the plan and the budget.
openrouter:
  defaults:
    cache: {routing_keys: true}
