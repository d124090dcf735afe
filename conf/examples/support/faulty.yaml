# yaml-language-server: $schema=../../job.schema.json
# A prompt that caches nothing: it has a timestamp in its header, and the task before the handbook.
# plan names both faults, and fixed.yaml has them mended. The shop and its customers are made up.
#   scripts/warmq plan conf/examples/support/faulty.yaml
name: support-faulty
input:
  path: messages.csv
  id: id
output: out/faulty
provider: ../../providers/anthropic.yaml
budget_usd: 5
prompt:
  schema:
    type: object
    properties:
      rule: {type: integer}
      action: {enum: [refund, replace, repair, reship, explain, escalate]}
    required: [rule, action]
    additionalProperties: false
  system: |
    Received at {{received_at}}
    You sort the messages that customers send to a bicycle shop.
  context:
    - "Message: {{message}}\n"
    - {file: handbook.txt}
  task: Name the rule of the handbook that applies, and the action to take.
  max_output_tokens: 128
