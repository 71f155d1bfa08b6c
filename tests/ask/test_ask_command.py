import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from surefoot.cli import main
from surefoot.testing import call

NOTES = Path(__file__).parents[2] / "examples" / "notes"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "unused")  # So that what a tools file adds is taken back.
    return tmp_path


def surefoot(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def offered(chat_server):
    return {tool["function"]["name"] for tool in chat_server.requests[-1]["tools"]}


def test_an_answer_from_notes_is_printed_and_its_call_is_logged(chat_server):
    chat_server.script(call("search_notes", query="website budget"), "It is $18,500.")
    result = surefoot("ask", "What is the budget?", "--notes", NOTES)
    assert (result.exit_code, result.stdout) == (0, "It is $18,500.\n")
    assert "work/website.md:1" in surefoot("log", "last").output


def test_a_follow_up_in_another_folder_has_the_same_notes(chat_server, folder, monkeypatch):
    (folder / "a.txt").write_text("The door code is 4417.")
    chat_server.script("Hello.", call("search_notes", query="door"), "4417.")
    surefoot("ask", "Hello", "--notes", "a.txt")
    monkeypatch.chdir(folder.parent)
    run = json.loads(surefoot("resume", "last", "The door code?", "--json").stdout)
    assert "4417" in run["calls"][0]["result"]


def test_a_tools_file_offers_its_own_public_functions(chat_server, folder):
    (folder / "ask_test_rates.py").write_text("RATE = 3")
    (folder / "json.py").write_text(
        """
from __future__ import annotations
from dataclasses import dataclass
from os.path import join
from ask_test_rates import RATE
from surefoot import Tool

print("loading")

@dataclass
class Box:
    side: int

def cost(box: Box) -> int:
    return box.side * RATE

def wipe(): ...
def _helper(): ...
def main(): ...
guarded = Tool(name="wipe_with_approval", function=wipe, approval=True)
"""
    )
    chat_server.script(call("cost", box={"side": 5}), "15.")
    run = json.loads(surefoot("ask", "Cost?", "--tools", "json.py", "--json").stdout)
    assert run["calls"][0]["result"] == "15"
    assert offered(chat_server) == {
        "cost",
        "wipe_with_approval",
        "calculate",
        "create_checklist",
        "mark_complete",
    }


def test_all_chooses_the_tools_and_a_users_calculate_replaces_ours(chat_server, folder):
    (folder / "t.py").write_text("__all__ = ['calculate']\ndef calculate(): return 'mine'\ndef other(): ...")
    chat_server.script(call("calculate"), "Done.")
    run = json.loads(surefoot("ask", "Go.", "--tools", "t.py", "--json").stdout)
    assert run["calls"][0]["result"] == "mine" and "other" not in offered(chat_server)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x = 1\ndef f(:\n", "t.py, line 2: SyntaxError"),
        ("\nimport no_such_module", "t.py, line 2: ModuleNotFoundError"),
        ("raise SystemExit(7)", "t.py, line 1: SystemExit"),
        ("x = 1", "has no tools"),
        ("import socket\ndef f(s: socket.socket): ...", "f cannot be a tool"),
        (None, "Cannot read"),
    ],
)
def test_a_bad_tools_file_is_bad_input(chat_server, folder, source, expected):
    if source:
        (folder / "t.py").write_text(source)
    result = surefoot("ask", "Go.", "--tools", "t.py")
    assert result.exit_code == 2 and expected in result.stderr


@pytest.mark.parametrize("flag", ["--notes", "--mcp", "--invoices"])
@pytest.mark.parametrize("path", ["missing", ""])
def test_a_path_that_is_not_there_is_bad_input(chat_server, flag, path):
    result = surefoot("ask", "Go.", flag, path)
    assert result.exit_code == 2 and (path or "empty") in result.stderr and not chat_server.requests


def test_a_plan_shows_its_steps_and_its_assumption(chat_server):
    chat_server.script(
        call("create_checklist", descriptions=["Estimate an egg's weight"]),
        call("assume", quantity="an egg", value=58, unit="g"),
        call("mark_complete", index=1, completion_notes="58 g"),
        "About 58 g.",
    )
    result = surefoot("ask", "--plan", "What does an egg weigh?")
    assert result.exit_code == 0
    assert "Estimate an egg's weight" in result.stderr and "an egg = 58 g" in result.output


def test_repos_adds_the_tools_of_vet(chat_server):
    chat_server.script("Hello.")
    assert surefoot("ask", "Hello", "--repos").exit_code == 0
    assert {"recent_commits", "latest_release", "open_issues"} <= offered(chat_server)


def test_invoices_adds_the_tools_of_chase(chat_server, folder):
    rows = (
        "Invoice,Client,Email,Amount,Due Date,Status\nINV-7,Acme,pay@acme.example,120.00,2020-01-15,unpaid\n"
    )
    (folder / "invoices.csv").write_text(rows)
    chat_server.script(call("list_invoices", status="overdue"), "Acme owes 120.00.")
    result = surefoot("ask", "Who owes me money?", "--invoices", "invoices.csv", "--json")
    assert result.exit_code == 0 and "Acme" in json.loads(result.stdout)["calls"][0]["result"]
