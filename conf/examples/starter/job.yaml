# yaml-language-server: $schema=../../job.schema.json
# A job to copy: it asks four questions of each document. The agreements are made up.
#   scripts/warmq plan conf/examples/starter/job.yaml
#   scripts/warmq run conf/examples/starter/job.yaml --simulate
name: supply-terms
input:
  path: agreements.csv        # or Parquet or JSON Lines; a file, a folder or a glob
  id: id
  keep: [supplier]
  tasks:                      # each is asked of every row, and inserted by {{task}}
    payment: Within how many days must an invoice be paid?
    notice: How much notice ends the agreement?
    liability: What is the cap on the supplier's liability?
    law: Which law governs the agreement?
output: out
provider: ../../providers/anthropic.yaml
budget_usd: 5
prompt:                       # what rows share goes first
  version: 1
  schema:
    type: object
    properties:
      clause: {type: integer, description: The number of the clause that answers the question.}
      answer: {type: string}
    required: [clause, answer]
    additionalProperties: false
  system: Answer the question from the agreement alone, in as few words as you can.
  context: ["{{agreement}}"]  # cached after the first question
  task: "{{task}}"
  max_output_tokens: 256
