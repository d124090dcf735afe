# Prices and cache terms come from the catalog. Responses are not stored at OpenAI.
api: openai-responses
base_url: https://api.openai.com/v1
model: gpt-6-luna
api_key_env: OPENAI_API_KEY
params:
  reasoning: {effort: low}
