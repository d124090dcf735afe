# Start SGLang with --enable-cache-report, or its replies will not show cache hits.
api: openai-chat
base_url: http://localhost:30000/v1  # or a list of replicas
model: your-model
limits:
  concurrency: 64
cache:
  ttl: 1d  # entries stay until they are evicted
prices: {input: 0, output: 0}
