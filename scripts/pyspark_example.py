"""Runs a warmq job on a PySpark DataFrame, against a simulated provider.

    spark-submit --jars jobs/target/warmq.jar scripts/pyspark_example.py OUTPUT_FOLDER
"""

import json
import sys

from pyspark.sql import DataFrame, SparkSession

if len(sys.argv) != 2:
    sys.exit(__doc__)

job = {
    "name": "lease-terms",
    "input": {"id": "id", "keep": ["question"]},
    "output": sys.argv[1],
    "provider": {
        "api": "anthropic",
        "base_url": "https://api.anthropic.com",
        "model": "claude-sonnet-5-5",
        "api_key_env": "ANTHROPIC_API_KEY",
    },
    "budget_usd": 5,
    "prompt": {
        "system": "Answer from the lease alone.",
        "schema": {
            "type": "object",
            "properties": {"answer": {"type": "string"}},
            "required": ["answer"],
            "additionalProperties": False,
        },
        "context": ["{{document}}"],
        "task": "{{question}}",
        "max_output_tokens": 256,
    },
}

spark = SparkSession.builder.appName("warmq example").getOrCreate()
questions = ["Who signs?", "When does it end?", "What is the rent?", "Are pets allowed?"]
leases = spark.createDataFrame(
    [
        (f"{flat}-{number}", f"The tenant keeps flat {flat} in good repair. " * 200, question)
        for flat in range(10)
        for number, question in enumerate(questions)
    ],
    "id string, document string, question string",
)

# JSON is YAML. Leave out simulate() to call the provider.
result = spark._jvm.dev.warmq.jobs.Warmq.fromYaml(json.dumps(job)).simulate().run(leases._jdf)

results = DataFrame(result.results(), spark)
results.select("id", "question", "status", "data.answer").orderBy("id").show(5)
summary = result.summary()
print(f"{summary.calls()} calls, ${summary.costUsd():.4f}, {summary.cachedShare():.0%} cached")
sys.exit(result.exitCode())
