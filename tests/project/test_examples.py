"""The manual's examples do what their pages say. docs/contributing.md says how to write one."""

import dataclasses
import inspect
import io
import json
import re
import runpy
import shlex
import shutil
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest
from click.testing import CliRunner
from opentelemetry import trace
from serving import events_of, served

from surefoot import Agent, Call, Model, Price, Run
from surefoot.apps.ask.calculator import calculate
from surefoot.cli import main
from surefoot.core.events import Event
from surefoot.testing import ScriptedModel, call

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(
    r"^(?:<!-- model:(?P<turns>(?:(?!-->).)*)-->\n)?```(?P<language>\w*)\n(?P<code>.*?)^```\n"
    r"(?:\n```text\n(?P<output>.*?)^```\n)?",
    re.MULTILINE | re.DOTALL,
)
# A duration, a random run id, and the minute at which a run began.
VARYING = re.compile(r"\b(?:\d+ms|\d+\.\ds|[0-9a-f]{12}|sub_[0-9a-f]{16}|\d{4}-\d\d-\d\d \d\d:\d\d(?= ·))\b")


def read(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def examples_of(page):
    """Its Python blocks, and the console blocks that show some output."""
    return [
        block
        for block in BLOCK.finditer(page.read_text(encoding="utf-8"))
        if block["language"] == "python"
        or (block["language"] == "console" and re.search(r"(?m)^(?!\$ ).", block["code"]))
    ]


def section(page, heading):
    return re.search(rf"(?ms)^## {heading}\n(.*?)(?=^## |\Z)", read(page))[1]


@pytest.fixture
def script(tmp_path, monkeypatch):
    """The turns that every model takes, whatever its name, in a folder with a copy of examples/."""
    turns = []

    def remaining():
        while turns:
            yield turns.pop(0)

    def connect(model, own=Model._connect):
        if model.backend:
            return own(model)
        price = model.own_price or Price(0, 0)
        return ScriptedModel(remaining(), name=model.name, price=price)._connect()

    def set_tracer_provider(provider):  # The real one would leave every later test traced.
        monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)

    monkeypatch.setattr(Model, "_connect", connect)
    monkeypatch.setattr("surefoot.apps.ask.indexing._download", lambda: False)
    monkeypatch.setattr(trace, "set_tracer_provider", set_tracer_provider)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield turns
    for file in tmp_path.glob("*.py"):
        sys.modules.pop(file.stem, None)


def run_python(code):
    Path("example.py").write_text(code, encoding="utf-8")
    with redirect_stdout(io.StringIO()) as printed:
        runpy.run_path("example.py", run_name="__main__")
    return printed.getvalue()


def run_console(transcript):
    """The transcript that its commands really leave."""
    lines = []
    for command in re.findall(r"(?m)^\$ (.*)", transcript):
        lines.append(f"$ {command}")
        program, *arguments = shlex.split(command)
        assert program == "surefoot"
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        lines += [line.rstrip() for line in result.output.splitlines()]
    return "\n".join(lines).rstrip() + "\n"


def check_example(block, script):
    code = block["code"]
    script += eval(f"[{block['turns'] or ''}]", {"call": call})
    if block["language"] == "console":
        assert VARYING.sub("…", run_console(code)) == VARYING.sub("…", code)
    elif file := re.match(r"# (\w+\.py)\b", code):
        assert f"--tools {file[1]}" in block.string[block.end() :], f"No later command uses {file[1]}."
        with open(file[1], "a", encoding="utf-8") as saved:
            saved.write(code)
    else:
        assert block["output"] or re.search(r"(?m)^assert ", code), f"Nothing checks this example:\n{code}"
        assert run_python(code) == (block["output"] or "")
    assert script == [], "The example ended before its model's last turn."


def make_lantern():
    """The clone that docs/vet.md vets."""
    from vet.vet_helpers import repository

    months = {"2026-08": 3, "2026-07": 2, "2026-05": 4, "2026-02": 1, "2025-11": 3, "2024-03": 1}
    commits = [f"{month}-{20 - n}T12:00:00Z" for month, count in months.items() for n in range(count)]
    repository(Path("lantern"), commits, tags={"v2.1.0": "2026-07-21T12:00:00Z"})


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if examples_of(page) and page.name not in ("evals.md", "distributed.md")],
    ids=lambda page: page.name,
)
def test_examples_print_what_their_page_shows(page, script):
    if page.name == "vet.md":
        make_lantern()
    for block in examples_of(page):
        check_example(block, script)


def test_functions_on_the_evals_page_build_check_and_count_a_case(script):
    for block in examples_of(ROOT / "docs" / "evals.md"):
        if "def make(" in block["code"]:
            Path("mine.py").write_text(block["code"], encoding="utf-8")
        else:
            check_example(block, script)
    suite = {name: f"mine.py:{name}" for name in ("check", "counts")} | {"agent": "mine.py:make"}
    cases = [{"question": question, "given": {"language": "French"}} for question in ("Short?", "Long?")]
    Path("suite.yaml").write_text(json.dumps(suite | {"cases": cases}))
    script += [lambda request: request.instructions, "oui " * 60]
    result = CliRunner().invoke(main, ["eval", "suite.yaml", "--json"], catch_exceptions=False)
    short, long = json.loads(result.stdout)["configurations"][0]["cases"]
    assert (short["answer"], short["problems"], short["counts"]) == ("Answer in French.", [], {"Words": 3})
    assert (long["problems"], long["counts"]) == (["The answer is too long."], {"Words": 60})


@pytest.mark.live
def test_client_on_the_distributed_page_is_served_by_its_worker(
    database, temporal, chat_server, tmp_path, monkeypatch
):
    from distributed.fleet import Fleet

    agents, client = examples_of(ROOT / "docs" / "distributed.md")
    (tmp_path / "agents.py").write_text(agents["code"], encoding="utf-8")
    chat_server.script(*eval(f"[{client['turns']}]", {"call": call}))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SUREFOOT_STORE", database)
    monkeypatch.setenv("TEMPORAL_ADDRESS", temporal.address)
    with Fleet(tmp_path, database, temporal, queue="surefoot") as fleet:
        fleet.add("agents.py")
        assert run_python(client["code"]) == client["output"]


def test_calculate_gives_the_results_in_its_table():
    rows = dict(re.findall(r"(?m)^\| `(.+)` \| `(.+)` \|$", section("ask.md", "calculate")))
    assert rows
    assert {expression: calculate(expression).rpartition(" = ")[2] for expression in rows} == rows


def anchors_of(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    headings = re.findall(r"(?m)^#+ (.+)", prose)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_manual_lead_somewhere(page):
    def exists(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors_of(target))

    text = page.read_text(encoding="utf-8")
    prose = re.sub(r"`[^`]*`", "code", BLOCK.sub("", text))
    assert [link for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose) if not exists(link)] == []
    paths = re.findall(r"`((?:src|tests|examples|benchmarks|\.ci)/[\w./-]*)`", text)
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("kind", [Agent, Run, Call], ids=lambda kind: kind.__name__)
def test_reference_names_every_argument_method_and_field(kind):
    if dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(kind)]
    else:
        names = list(inspect.signature(kind).parameters)
    for name, member in vars(kind).items():
        names.append(f"{name}{signature_of(member)}" if inspect.isfunction(member) else name)
    first_cells = re.findall(r"(?m)^\| (.+?) \|", section("reference.md", kind.__name__))
    named = set(re.findall(r"`(.+?)`", " ".join(first_cells)))
    assert named == {name for name in names if not name.startswith("_")}


def signature_of(method):
    """A method's parameters as the reference writes them: with no `self` and no types."""
    _, *parameters = inspect.signature(method).parameters.values()
    return inspect.Signature([each.replace(annotation=each.empty) for each in parameters])


def test_journal_page_names_every_event_and_its_fields():
    def kinds(parent):
        for child in parent.__subclasses__():
            yield from [child] if "type" in vars(child) else kinds(child)

    rows = re.findall(r"(?m)^\| `(\w+)` \| (`.+?) \|", read("journal.md"))
    assert {name: set(re.findall(r"\w+", fields)) for name, fields in rows} == {
        kind.type: {field.name for field in dataclasses.fields(kind)} - {"type", "at"}
        for kind in kinds(Event)
    }


def test_minimal_agent_answers_in_under_30_lines(chat_server, capsys):
    example = ROOT / "examples" / "minimal.py"
    chat_server.script(call("check_stock", product="Kettle"), "There are 12.")
    runpy.run_path(str(example))
    assert capsys.readouterr().out.endswith("-> 12 in stock\nThere are 12.\n")
    assert len(example.read_text().splitlines()) < 30


@pytest.fixture
def service(chat_server):
    example = runpy.run_path(str(ROOT / "examples" / "web_service.py"))
    with served(example["app"]) as client:
        yield client, example["refunds"]


def test_web_service_streams_events_and_takes_an_approval(service, chat_server):
    client, refunds = service
    chat_server.script(call("refund", order="A7"), "Refunded.")
    *_, asked, stopped = events_of(client.put("/runs/r", json={"text": "Refund A7"}))
    assert (asked["type"], stopped["status"], refunds) == ("approval_requested", "waiting", [])

    assert client.post(f"/runs/r/calls/{asked['call_id']}", json={"approve": True}).status_code == 204
    assert events_of(client.post("/runs/r/resume"))[-1]["answer"] == "Refunded."
    assert events_of(client.put("/runs/r", json={"text": "Refund A7"}))[-1]["answer"] == "Refunded."
    assert (client.get("/runs/r").json()["status"], refunds) == ("answered", ["A7"])
    assert client.post("/runs/other/resume").status_code == 400
