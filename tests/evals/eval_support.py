import json
from pathlib import Path

import yaml
from click.testing import CliRunner

from surefoot.cli import main

TOOLS = '''
from surefoot import ToolError, tool

@tool(effect="read")
def stock(item: str) -> str:
    """Count an item."""
    print("counting")
    return {"pens": "18500 left", "ink": "7 left"}.get(item, "none")

@tool(effect="read")
def weather() -> str:
    """Get the weather."""
    return "rain"

@tool
def order(item: str) -> str:
    """Order an item."""
    if item == "gold":
        raise ToolError("Not sold here.")
    return "ordered"

@tool(approval=True)
def close_shop() -> str:
    """Close the shop."""
    return "closed"
'''


def write_suite(folder, *cases, **defaults):
    (folder / "shop.py").write_text(TOOLS)
    numbered = [
        {"id": f"c{n}", "question": f"Question {'I' * n}?", **case} for n, case in enumerate(cases, 1)
    ]
    shared = defaults if "agent" in defaults else {"tools": "shop.py", **defaults}
    path = folder / "suite.yaml"
    path.write_text(yaml.safe_dump({**shared, "cases": numbered}))
    return path


def evaluate(*arguments):
    words = [str(word) if isinstance(word, Path) else word for word in arguments]
    return CliRunner().invoke(main, ["eval", *words], catch_exceptions=False)


def columns(*arguments):
    result = evaluate(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["configurations"]
