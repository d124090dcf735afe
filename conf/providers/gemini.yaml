# Prices and cache terms come from the catalog. Gemini's replies state no rate limits, so set yours.
api: gemini
base_url: https://generativelanguage.googleapis.com
model: gemini-3.8-flash
api_key_env: GEMINI_API_KEY
params:
  generationConfig:
    thinkingConfig: {thinkingLevel: LOW}
