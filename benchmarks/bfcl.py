"""The Berkeley Function Calling Leaderboard, through the public Agent.

    python benchmarks/bfcl.py CASES.jsonl --out bfcl.jsonl [--every 3] [--category parallel]

Every tool needs approval, so the run stops at its first calls, and `run.pending` is scored by the
leaderboard's rule. Each line of CASES has `id`, `category`, `question`, `tools` (JSON Schema) and `accepted`.
Cases that are already in --out are not run again. A run that ends in an error fails, and is not kept.
"""

import json
import re
import tempfile
from pathlib import Path

import click

from surefoot import Agent, Model, Tool
from surefoot.cli.eval import model_options
from surefoot.evals.summary import rate

TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "array": list, "object": dict}


def standard(value):
    return re.sub(r"[ ,./\-_*^]", "", value).lower().replace("'", '"') if isinstance(value, str) else value


def first_type(allowed):
    return next((type(value) for value in allowed if value != ""), None)


def items_fit(items, schema, allowed):
    declared = TYPES.get(schema.get("items", {}).get("type"))
    return declared is None or any(
        not isinstance(option, list) or all(type(item) in (declared, first_type(option)) for item in items)
        for option in allowed
    )


def object_fits(value, option):
    return (
        isinstance(value, dict)
        and isinstance(option, dict)
        and all(key in option and standard(item) in map(standard, option[key]) for key, item in value.items())
        and all(key in value or "" in allowed for key, allowed in option.items())
    )


def array_fits(value, option, schema):
    if len(value) != len(option):
        return False
    if schema.get("items", {}).get("type") == "object":
        return all(map(object_fits, value, option))
    return list(map(standard, value)) == list(map(standard, option))


def value_fits(value, schema, allowed):
    declared, written = TYPES[schema.get("type", "string")], first_type(allowed)
    if declared is float and type(value) is int:
        value = float(value)
    if type(value) is list and declared is list and not items_fit(value, schema, allowed):
        return False
    if written not in (None, declared):  # The answer key has, say, a variable's name for an array.
        return type(value) in (declared, written) and value in allowed
    if type(value) is not declared:
        return False
    if declared is dict:
        return any(object_fits(value, option) for option in allowed)
    if declared is list:
        return any(array_fits(value, option, schema) for option in allowed)
    return standard(value) in map(standard, allowed)


def call_fits(call, entry, schemas):
    ((name, allowed),) = entry.items()
    given, properties = call["arguments"], schemas[name].get("properties", {})
    return (
        call["name"] == name
        and all(key in given for key in schemas[name].get("required", []))
        and all(key in given or "" in values for key, values in allowed.items())
        and all(key in properties and key in allowed for key in given)
        and all(value_fits(value, properties[key], allowed[key]) for key, value in given.items())
    )


def passes(case, calls):
    schemas = {tool["name"]: tool["parameters"] for tool in case["tools"]}
    unused = list(calls)
    for entry in case["accepted"]:
        match = next((call for call in unused if call_fits(call, entry, schemas)), None)
        if match is None:
            return False
        unused.remove(match)
    return not unused


def never_runs(**arguments):
    raise AssertionError("No call is ever approved.")


def attempt(case, model, home):
    tools = [Tool(**spec, function=never_runs, approval=True) for spec in case["tools"]]
    agent = Agent(model=model, tools=tools, home=home)
    run = agent.run(case["question"])
    agent.close()
    if run.status == "failed":  # Or an outage would pass as a model that rightly declined.
        return {"id": case["id"], "passed": False, "calls": [], "seconds": run.seconds, "error": run.reason}
    calls = [{"name": call.name, "arguments": call.arguments} for call in run.pending]
    return {"id": case["id"], "passed": passes(case, calls), "calls": calls, "seconds": run.seconds}


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", type=Path, required=True, help="The file of results, one for each model and option.")
@click.option("--model", default="local", show_default=True)
@click.option("--option", "options", multiple=True, callback=model_options, metavar="KEY=VALUE")
@click.option("--category", "categories", multiple=True, help="Only this category.")
@click.option("--every", type=click.IntRange(1), default=1, help="Only every Nth case.")
@click.option("--start", type=click.IntRange(0), default=0, help="The first case that --every takes, from 0.")
def main(data, out, model, options, categories, every, start):
    cases = [case for case in read_lines(data) if not categories or case["category"] in categories]
    cases = cases[start::every]
    if not cases:
        raise click.UsageError(f"{data} has no such cases.")
    results = {result["id"]: result for result in read_lines(out)} if out.exists() else {}
    with tempfile.TemporaryDirectory() as home, out.open("a", encoding="utf-8") as file:
        for case in (case for case in cases if case["id"] not in results):
            result = results[case["id"]] = attempt(case, Model(model, options=options or None), home)
            if "error" in result:
                click.echo(f"{case['id']} FAILED {result['error']}", err=True)
                continue
            print(json.dumps(result), file=file, flush=True)
            verdict = "ok" if result["passed"] else f"FAILED {result['calls']}, not {case['accepted']}"
            click.echo(f"{case['id']} {result['seconds']:.1f}s {verdict}", err=True)
    for category in [*dict.fromkeys(case["category"] for case in cases), "all"]:
        chosen = [results[case["id"]] for case in cases if category in ("all", case["category"])]
        passed, seconds = sum(r["passed"] for r in chosen), sum(r["seconds"] for r in chosen)
        click.echo(f"{category:<15} {rate(passed, len(chosen)):<26} {seconds / len(chosen):.1f} s a case")
    if errors := sum("error" in result for result in results.values()):
        raise click.ClickException(
            f"Runs that ended in an error: {errors}. The same command tries them again."
        )


if __name__ == "__main__":
    main()
