# yaml-language-server: $schema=../../job.schema.json
# Answers questions from retrieved passages. The pumps and their manuals are made up.
# Set order to canonical, and plan says what shared would save.
#   scripts/warmq plan conf/examples/retrieval/job.yaml
#   scripts/warmq run conf/examples/retrieval/job.yaml --simulate
name: pump-questions
input:
  path: questions.jsonl
  id: id
  keep: [question]
output: out
provider: ../../providers/anthropic.yaml
budget_usd: 5
prompt:
  schema:
    type: object
    properties:
      passage: {type: string}
      answer: {type: string}
    required: [passage, answer]
    additionalProperties: false
  system: {file: instructions.txt}
  chunks:
    column: chunks            # a list of {source_id, chunk_id, score, text}
    top: 4
    order: shared             # can change answers, so check it on a sample
    template: "[{{source_id}}#{{chunk_id}}] {{text}}\n"
  task: "Question: {{question}}"
  max_output_tokens: 256
