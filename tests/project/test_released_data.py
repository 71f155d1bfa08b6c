"""Journals that f401cd0 wrote still open and resume, and a later version's fields are kept.

Its ledger and settings are tested in tests/chase, and its eval result in tests/evals.
"""

import json
import runpy
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from surefoot import Agent
from surefoot.cli import main
from surefoot.testing import ScriptedModel

RELEASED = Path(__file__).with_name("released")
CHASE = Path(__file__).parents[1] / "chase"


@pytest.fixture
def agent(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(RELEASED / "f401cd0", home / "runs")
    till = runpy.run_path(shutil.copy(RELEASED / "till.py", tmp_path))
    return Agent(ScriptedModel(["Done."]), [till[name] for name in ("check_stock", "refund", "restart")])


def surefoot(*arguments):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def rewrite(path, change):
    lines = [change(json.loads(line)) for line in path.read_text(encoding="utf-8").splitlines()]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))


@pytest.mark.parametrize("run_id", ["answered", "embedded"])
def test_an_answered_run_opens_whole_and_takes_a_follow_up(agent, run_id):
    run = agent.get(run_id)
    assert (run.status, [call.name for call in run.calls]) == ("answered", ["check_stock"])
    assert "12" in run.answer
    assert "12 in stock" in surefoot("log", run_id)
    assert agent.resume(run_id, "Thanks").answer == "Done."


def test_a_waiting_run_is_approved_with_the_arguments_that_were_shown(agent):
    assert agent.get("waiting").pending[0].arguments == {"order": "A7", "amount": 19.5}
    agent.approve("waiting")
    assert agent.resume("waiting").status == "answered"
    assert Path("refunds.txt").read_text() == "A7 19.5\n"


def test_a_waiting_run_of_the_command_is_approved_and_resumed(agent, home, tmp_path, chat_server):
    journal = home / "runs" / "command.jsonl"
    journal.write_text(journal.read_text().replace("FOLDER", tmp_path.as_posix()))
    chat_server.script("Refunded.")
    surefoot("approve", "command")
    assert "Refunded." in surefoot("resume", "command")
    assert Path("refunds.txt").read_text() == "B2 5\n"


def test_a_run_that_was_killed_in_a_call_waits_for_a_person(agent):
    (call,) = agent.resume("killed").pending
    assert (call.name, call.outcome) == ("restart", "unknown")
    agent.resolve("killed", call.id, happened=True)
    assert agent.resume("killed").answer == "Done."


def test_a_journal_with_unknown_fields_opens_resumes_and_keeps_them(agent, home):
    def widen(record):
        for inner in (record, record.get("usage", {}), *record.get("calls", ())):
            inner["later"] = [1]
        return record

    rewrite(journal := home / "runs" / "waiting.jsonl", widen)
    before = journal.read_text()
    agent.approve("waiting")
    assert agent.resume("waiting").usage.input_tokens == 200
    assert journal.read_text().startswith(before)


def test_settings_and_ledger_with_unknown_fields_open_and_keep_them(home):
    shutil.copytree(CHASE / "stored" / "format-1", home / "chase")
    rewrite(home / "chase" / "ledger.jsonl", lambda entry: entry | {"later": 1})
    settings = json.loads((file := home / "chase" / "settings.json").read_text())
    for inner in (settings, settings["sender"], settings["sender"]["smtp"], *settings["layouts"].values()):
        inner["later"] = 1
    file.write_text(json.dumps(settings))
    surefoot("chase", "--release", "2209")
    del settings["holds"]["2209"]
    assert json.loads(file.read_text()) == settings
    assert "overdue" in surefoot("chase", str(CHASE / "samples" / "basic.csv"), "--list")
