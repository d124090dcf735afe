# Prices and cache terms come from the catalog, and rate limits from the replies.
api: anthropic
base_url: https://api.anthropic.com
model: claude-sonnet-5-5
api_key_env: ANTHROPIC_API_KEY
