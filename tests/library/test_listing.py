"""Choosing a store, and what works the same on each."""

import json
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest
from click.testing import CliRunner
from sample_files import PNG

from surefoot import Agent, File, InputError, tool
from surefoot.cli import main
from surefoot.runtime.runs import Runs
from surefoot.runtime.stores.location import open_store
from surefoot.testing import ModelError, ScriptedModel, call

ODD = "nul \0, quotes '\" %s \\ and 🙂"


@tool(approval=True)
def send(to: str):
    return f"Sent to {to}"


def reply(request):
    if request.said[-1] == "Send" and not request.calls:
        return call("send", to=ODD)
    return ModelError("Down.") if request.said[-1] == "Fail" else "Done."


def surefoot(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def ids(runs):
    return "".join(run.id for run in runs)


@pytest.fixture
def agent(store):
    agent = Agent(ScriptedModel(reply), [send], store=store)
    for run_id, question in zip("abcde", ["Hi", "Send", "Fail", "Hi", "Send"], strict=True):
        agent.run(
            question, run_id, meta={"customer": 7 if run_id in "abc" else 8, ODD: {"b": 1, "a": run_id}}
        )
        time.sleep(0.01)  # A file's time of change is coarse.
    return agent


def test_runs_are_listed_by_status_meta_and_time(agent):
    assert [(run.id, run.status, run.question, run.cost_usd) for run in agent.runs(limit=3)] == [
        ("e", "waiting", "Send", 0),
        ("d", "answered", "Hi", 0),
        ("c", "failed", "Fail", 0),
    ]
    assert ids(agent.runs(status="waiting")) == "eb"
    assert ids(agent.runs(meta={"customer": 7})) == "cba"
    assert ids(agent.runs(meta={"customer": 7, ODD: {"a": "b", "b": 1}})) == "b"
    assert ids(agent.runs(meta={"customer": 7}, status="answered")) == "a"
    middle = agent.runs()[2].updated
    assert (ids(agent.runs(since=middle)), ids(agent.runs(before=middle))) == ("edc", "ba")
    assert agent.runs(before=datetime(2020, 1, 1, tzinfo=UTC)) == []
    agent.approve("b")
    assert ids(agent.runs(limit=1)) == "b"


def test_pages_neither_skip_nor_repeat_a_run_when_another_is_added(agent):
    first = agent.runs(limit=2)
    agent.run("Hi", "f")
    second = agent.runs(limit=2, after=first[-1].cursor)
    assert [ids(first), ids(second), ids(agent.runs(after=second[-1].cursor))] == ["ed", "cb", "a"]


def test_run_is_listed_as_running_only_while_it_is_held(store):
    agent = Agent(ScriptedModel(reply), store=store)
    start = next(iter(agent.stream("Hi", "cancelled"))).to_dict() | {"run_id": "killed"}
    time.sleep(0.01)
    writer = open_store(store).try_open("killed")
    writer.append(json.dumps(start))
    assert (ids(agent.runs(status="running")), ids(agent.runs(status="interrupted"))) == (
        "killed",
        "cancelled",
    )
    writer.close()
    assert (ids(agent.runs(status="running")), ids(agent.runs(status="interrupted"))) == (
        "",
        "killedcancelled",
    )


def test_commands_work_on_the_store_that_is_named(agent, store, monkeypatch, tmp_path):
    monkeypatch.setenv("SUREFOOT_HOME", str(tmp_path))
    assert "No runs yet" in surefoot("runs").stderr
    listed = surefoot("runs", "--store", store, "--meta", "customer=7", "--since", "1h", "-n", "1", "--json")
    assert [run["id"] for run in json.loads(listed.stdout)] == ["c"]
    cursor = listed.stderr.split("--after ")[1].split()[0]
    assert "\nb " in surefoot("runs", "--store", store, "--after", cursor, "--status", "waiting").stdout
    assert "surefoot approve e --store " in surefoot("log", "last", "--store", store).stdout

    monkeypatch.setenv("SUREFOOT_STORE", store)
    surefoot("approve", "b")
    assert agent.resume("b").calls[0].result == f"Sent to {ODD}"
    removal = surefoot("runs", "--delete-older-than", "0h")
    assert (removal.stdout, ids(agent.runs())) == ("Deleted 4 runs.\n", "e")
    assert "Kept 1 run" in removal.stderr


def test_run_that_a_command_began_is_resumed_in_its_store(store, chat_server, monkeypatch, tmp_path):
    monkeypatch.setenv("SUREFOOT_HOME", str(tmp_path))
    (env := tmp_path / "env").write_text(f"SUREFOOT_STORE={tmp_path / 'other'}\n")
    chat_server.script("Paris.", "Lisbon.")
    surefoot("ask", "France?", "--store", store, "--env-file", str(env))
    assert surefoot("resume", "last", "Portugal?", "--store", store).stdout == "Lisbon.\n"
    assert (len(Runs(open_store(store)).recent()), list(tmp_path.glob("**/*.jsonl"))) == (1, [])


def test_odd_text_files_and_sub_agents_are_kept_and_deleted_together(store):
    clerk = Agent(ScriptedModel(reply), [send]).as_tool("clerk", "Sends.")
    model = ScriptedModel([call("clerk", task="Send"), f"{ODD} \ud800"])
    agent = Agent(model, [clerk], store=store)
    agent.run(f"{ODD} \udfff", "r", files=[File(PNG, "image/png")], meta={"\ud800": ODD})
    agent.approve("r", "call_1.call_1")
    agent.resume("r")
    run = agent.get("r")
    assert (run.question, run.answer, run.meta) == (f"{ODD} ?", f"{ODD} ?", {"?": ODD})
    assert model.requests[-1].messages[0].files[0].data == PNG
    assert [each.question for each in agent.runs()] == [run.question]
    assert agent.get(child := run.calls[0].child).calls[0].result == f"Sent to {ODD}"
    surefoot("runs", "--delete-older-than", "0h", "--store", store)
    assert not (open_store(store).exists(child) or open_store(store).exists("r"))


def test_home_that_is_given_overrules_the_variable(monkeypatch, tmp_path):
    monkeypatch.setenv("SUREFOOT_STORE", str(tmp_path / "store"))
    Agent(ScriptedModel(reply), home=tmp_path / "home").run("Hi", "a")
    Agent(ScriptedModel(reply)).run("Hi", "b")
    found = {path.relative_to(tmp_path) for path in tmp_path.glob("**/*.jsonl")}
    assert found == {Path("home/runs/a.jsonl"), Path("store/runs/b.jsonl")}


@pytest.mark.parametrize(
    "asked",
    [{"status": "done"}, {"after": "x"}, {"after": "1:\0"}, {"since": "today"}, {"limit": 0}, {"meta": 3}],
)
def test_bad_filter_is_named(asked):
    with pytest.raises(InputError, match=next(iter(asked))):
        Agent(ScriptedModel([])).runs(**asked)


def test_filter_is_not_taken_for_a_limit_on_deleting():
    assert (
        "one at a time"
        in surefoot("runs", "--status", "failed", "--delete-older-than", "1d", status=2).stderr
    )


@pytest.mark.parametrize(
    "location",
    [
        "mysql://ana:hunter2@db/runs",
        "postgresql+psycopg://ana:hunter2@db/runs",
        "host=db password=hunter2",
        "ana:hunter2@db/runs",
        Path("postgresql://ana:hunter2@db/runs"),
        "",
    ],
)
def test_what_is_neither_folder_nor_url_is_refused_without_being_quoted(location):
    with pytest.raises(InputError, match="postgresql://USER") as raised:
        Agent(ScriptedModel([]), store=location)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("lacking", "arguments", "extra"),
    [
        ("psycopg", ["runs", "--store", "postgresql://127.0.0.1/x"], "postgres"),
        ("temporalio", ["worker", "a.py"], "temporal"),
    ],
)
def test_missing_extra_names_its_install_command(lacking, arguments, extra, tmp_path):
    (tmp_path / "a.py").write_text("from surefoot import Agent\nagent = Agent()")
    program = f"import sys; sys.modules[{lacking!r}] = None; from surefoot.cli import main; main({arguments})"
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert done.stderr.endswith(f'pip install ".[{extra}]"\n')
