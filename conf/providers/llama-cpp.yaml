api: openai-chat
base_url: http://localhost:9931/v1  # older builds listen on 8080
model: your-model  # names the stored answers, so change it along with the weights
limits:
  concurrency: 4  # the server's --parallel
cache:
  ttl: 1d  # entries stay until they are evicted
  calls_per_prefix: 1  # each slot has a cache of its own
prices: {input: 0, output: 0}
