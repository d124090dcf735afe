# The bill is what each reply states. The prices, Anthropic's own, serve the plan and the budget.
api: openai-chat
base_url: https://openrouter.ai/api/v1
model: anthropic/claude-sonnet-4.6
api_key_env: OPENROUTER_API_KEY
cache:
  mode: explicit  # automatic for a model that takes no breakpoints
  min_tokens: 1024
prices: {input: 3.00, cache_read: 0.30, cache_write: 3.75, output: 15.00}
