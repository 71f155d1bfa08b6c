"""mypy and pyright follow a user's types through the library."""

import json
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from surefoot import Agent, Context, Run, Tool, tool
from surefoot.testing import ScriptedModel, call

PROGRAM = Path(__file__).with_name("typed_program.py")
FILES = [str(PROGRAM), str(Path(__file__).parents[2] / "examples" / "support_service.py")]
WRONG = {
    (PROGRAM.name, at)
    for at, line in enumerate(PROGRAM.read_text().splitlines(), 1)
    if line.endswith("# wrong")
}


@pytest.mark.slow
def test_mypy_reports_the_wrong_uses_alone():
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", *FILES], capture_output=True, text=True
    )
    found = re.findall(r"(\w+\.py):(\d+): error", checked.stdout)
    assert {(name, int(line)) for name, line in found} == WRONG, checked.stdout + checked.stderr


@pytest.mark.slow
def test_pyright_reports_the_wrong_uses_alone():
    if not ((package := find_spec("pyright")) and shutil.which("node")):
        pytest.skip("needs pyright and node")
    # The package's own command looks for a newer version on the network.
    script = Path(package.origin).with_name("dist") / "index.js"
    checked = subprocess.run(
        ["node", script, "--outputjson", "--pythonpath", sys.executable, *FILES], capture_output=True
    )
    found = json.loads(checked.stdout)["generalDiagnostics"]
    assert {(Path(one["file"]).name, one["range"]["start"]["line"] + 1) for one in found} == WRONG, found


def test_subscripted_names_work_when_run():
    @tool
    def who(
        first: Context[str],
        second: "Context[Unimported]",  # noqa: F821
        third: Context[str] | None = None,
    ) -> str:
        return f"{first.deps} {second.deps} {third.deps}"

    run = Agent[str](ScriptedModel([call("who"), "Done."]), [who]).run("Who?", deps="me")
    assert (run.calls[0].result, who.parameters["properties"]) == ("me me me", {})
    assert [alias.__origin__ for alias in (Agent[str, int], Run[int], Tool[[int], str])] == [Agent, Run, Tool]
