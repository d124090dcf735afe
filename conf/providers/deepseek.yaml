# Prices, off-peak hours and cache terms come from the catalog.
api: openai-chat
base_url: https://api.deepseek.com
model: deepseek-flash
api_key_env: DEEPSEEK_API_KEY
limits:
  concurrency: 256
