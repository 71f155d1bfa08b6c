"""Draw cases for `bfcl.py` from the `bfcl-eval` wheel, leaving out those that were tuned on.

pip download --no-deps bfcl-eval==2026.3.23
python benchmarks/bfcl_sample.py bfcl_eval-*.whl --without TUNED.jsonl > CASES.jsonl
"""

import json
import random
import zipfile
from pathlib import Path

import click

MIX = {"simple_python": 25, "multiple": 20, "parallel": 15, "irrelevance": 15}
TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": "string"}


def standard(schema):
    """The leaderboard's schemas name Python's types."""
    changed = {key: value for key, value in schema.items() if key != "optional"}
    if "type" in schema:
        changed["type"] = TYPES.get(schema["type"], schema["type"])
    if "items" in schema:
        changed["items"] = standard(schema["items"])
    if "properties" in schema:
        changed["properties"] = {name: standard(part) for name, part in schema["properties"].items()}
    return changed


def lines(wheel, name):
    path = zipfile.Path(wheel, f"bfcl_eval/data/{name}")
    return list(map(json.loads, path.read_bytes().splitlines())) if path.exists() else []


@click.command(help=__doc__)
@click.argument("wheel", type=click.Path(exists=True))
@click.option("--without", type=click.Path(exists=True, path_type=Path), required=True)
def main(wheel, without):
    seen = {json.loads(line)["question"] for line in without.read_bytes().splitlines()}
    for category, size in MIX.items():
        name = f"BFCL_v4_{category}.json"
        answers = {one["id"]: one["ground_truth"] for one in lines(wheel, f"possible_answer/{name}")}
        fresh = [case for case in lines(wheel, name) if case["question"][0][-1]["content"] not in seen]
        for case in random.Random(0).sample(fresh, size):
            seen.add(question := case["question"][0][-1]["content"])
            tools = [tool | {"parameters": standard(tool["parameters"])} for tool in case["function"]]
            drawn = {"id": case["id"], "category": category, "question": question, "tools": tools}
            click.echo(json.dumps(drawn | {"accepted": answers.get(case["id"], [])}))


if __name__ == "__main__":
    main()
