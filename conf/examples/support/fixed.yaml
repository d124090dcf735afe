# yaml-language-server: $schema=../../job.schema.json
# faulty.yaml after the two edits that plan advises. All that varies now follows the handbook.
#   scripts/warmq run conf/examples/support/fixed.yaml --simulate
name: support-fixed
input:
  path: messages.csv
  id: id
output: out/fixed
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
    You sort the messages that customers send to a bicycle shop.
  context:
    - {file: handbook.txt}
  task: |
    Name the rule of the handbook that applies, and the action to take.
    Received at {{received_at}}
    Message: {{message}}
  max_output_tokens: 128
