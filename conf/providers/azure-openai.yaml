# Put in your resource, your deployment's name and its prices. These are OpenAI's for gpt-6.2-sol.
api: openai-chat
base_url: https://YOUR-RESOURCE.openai.azure.com/openai/v1
model: your-deployment
api_key_env: AZURE_OPENAI_API_KEY
cache:
  mode: explicit  # automatic before GPT-5.6, and for provisioned deployments
  ttl: 30m
prices: {input: 2.00, cache_read: 0.10, cache_write: 2.50, output: 10.00}
