import json
import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner

from surefoot.testing import call

BFCL = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "bfcl.py"))
NUMBERS = {"type": "array", "items": {"type": "number"}}


def case_of(schema, allowed):
    tool = {
        "name": "a.b",
        "description": "Do it.",
        "parameters": {"type": "object", "properties": {"x": schema}},
    }
    return {
        "id": "1",
        "category": "c",
        "question": "Go",
        "tools": [tool],
        "accepted": [{"a.b": {"x": allowed}}],
    }


@pytest.mark.parametrize(
    ("schema", "allowed", "arguments", "result"),
    [
        ({"type": "string"}, ["New York, NY"], {"x": "new-york ny"}, True),
        ({"type": "string"}, ["New York"], {"x": "New York City"}, False),
        ({"type": "string"}, ["a", ""], {}, True),
        ({"type": "string"}, ["a"], {}, False),
        ({"type": "string"}, ["a"], {"x": "a", "y": 1}, False),
        ({"type": "number"}, [5.0], {"x": 5}, True),
        ({"type": "integer"}, [5], {"x": 5.0}, False),
        ({"type": "boolean"}, [True], {"x": 1}, False),
        (NUMBERS, [[1.0, 2.0]], {"x": [1, 2]}, False),
        (NUMBERS, [[1.0, 2.0], ""], {"x": [1, 2]}, True),
        (NUMBERS, [[1.0, 2.0]], {"x": [2.0, 1.0]}, False),
        (NUMBERS, [[1.0], ""], {"x": []}, True),
        (NUMBERS, ["data"], {"x": "data"}, True),
        (NUMBERS, ["data"], {"x": "Data"}, False),
        ({"type": "object"}, [{"k": ["A b"], "j": [""]}], {"x": {"k": "ab"}}, True),
        ({"type": "object"}, [{"k": ["a"]}], {"x": {"k": "a", "j": 1}}, False),
    ],
)
def test_calls_are_matched_by_the_published_rule(schema, allowed, arguments, result):
    assert BFCL["passes"](case_of(schema, allowed), [{"name": "a.b", "arguments": arguments}]) is result


def test_pending_calls_are_scored_once_and_an_outage_is_no_pass(tmp_path, chat_server):
    case = case_of({"type": "integer"}, [5])
    data = tmp_path / "cases.jsonl"
    data.write_text("\n".join(map(json.dumps, [case, {**case, "id": "2", "accepted": []}])))
    arguments = [str(data), "--out", str(tmp_path / "out.jsonl"), "--model", chat_server.model]
    chat_server.script(lambda body: call(body["tools"][0]["function"]["name"], x=5), 401, "I cannot.")
    assert CliRunner().invoke(BFCL["main"], arguments).exit_code == 1
    assert "2/2, 100%" in CliRunner().invoke(BFCL["main"], arguments).stdout
    assert len(chat_server.requests) == 3
