# Prices and cache terms come from the catalog, and rate limits from the replies.
api: openai-chat
base_url: https://api.openai.com/v1
model: gpt-6.2-sol
api_key_env: OPENAI_API_KEY
