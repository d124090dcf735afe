"""Sends a benchmark's prompts through LiteLLM: bench_litellm.py TASKS BASE_URL CALLS CONCURRENCY."""

import asyncio
import os
import sys

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # Otherwise it fetches its price list.

import litellm
import pyarrow.dataset

SCHEMA = {
    "type": "object",
    "properties": {"answer": {"type": "string"}},
    "required": ["answer"],
    "additionalProperties": False,
}


async def work(rows, base_url):
    for row in rows:
        await litellm.acompletion(
            model="openai/bench",
            api_base=base_url,
            api_key="none",
            max_tokens=64,
            response_format={"type": "json_schema", "json_schema": {"name": "row", "strict": True, "schema": SCHEMA}},
            messages=[
                {"role": "system", "content": "Answer from the document."},
                {"role": "user", "content": [{"type": "text", "text": row[key]} for key in ("document", "question")]},
            ],
        )


async def main(tasks, base_url, calls, concurrency):
    rows = iter(pyarrow.dataset.dataset(tasks).head(int(calls)).to_pylist())
    await asyncio.gather(*(work(rows, base_url) for _ in range(int(concurrency))))


asyncio.run(main(*sys.argv[1:]))
