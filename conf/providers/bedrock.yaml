# Put in your region, model or inference profile, and prices. These are Anthropic's own.
api: bedrock
base_url: https://bedrock-runtime.us-east-1.amazonaws.com
model: global.anthropic.claude-sonnet-5-5
api_key_env: AWS_BEARER_TOKEN_BEDROCK  # remove to sign with the machine's AWS credentials
cache:
  min_tokens: 512
prices: {input: 2.00, cache_read: 0.10, cache_write: 2.50, cache_write_long: 4.00, output: 10.00}
