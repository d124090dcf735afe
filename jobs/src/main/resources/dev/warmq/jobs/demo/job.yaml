name: lease-terms
input:
  path: leases.parquet
  id: id
  keep: [lease, question]
output: out
provider:
  api: anthropic
  base_url: http://127.0.0.1:1
  model: demo-model
  limits: {concurrency: 8}
  # The demo's clock runs 150 times faster than life, so this stands for five minutes.
  cache: {mode: explicit, ttl: 2s, min_tokens: 1024}
  prices: {input: 2.00, cache_read: 0.10, cache_write: 2.50, output: 10.00}
prompt:
  system: Answer the question from the lease alone, and say which clause you relied on.
  schema:
    type: object
    properties:
      answer: {type: string}
      clause: {type: integer}
    required: [answer, clause]
    additionalProperties: false
  context: ["{{document}}"]
  task: "{{question}}"
  max_output_tokens: 256
