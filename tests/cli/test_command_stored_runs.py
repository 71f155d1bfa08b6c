import json
import os
import time

from command_kit import ask, folder, last_run, surefoot  # noqa: F401

from surefoot import Agent, Tool
from surefoot.testing import ScriptedModel, call


def store(run_id, home, *, days=0, waiting=False):
    send = Tool(name="send", function=lambda: "sent", approval=True)
    Agent(ScriptedModel([call("send") if waiting else "Hi."]), [send]).run(f"About {run_id}?", run_id)
    then = time.time() - days * 86400 - 1
    os.utime(home / "runs" / f"{run_id}.jsonl", (then, then))


def listed(*flags):
    return [run["id"] for run in json.loads(surefoot("runs", "--json", *flags).stdout)]


def test_runs_shows_status_age_cost_and_question_newest_first(home):
    store("older", home, days=3, waiting=True)
    store("newer", home)
    (home / "runs" / "broken.jsonl").write_text("no\nno\n")
    assert [line.split() for line in surefoot("runs").stdout.splitlines()] == [
        ["RUN", "STATUS", "AGE", "COST", "QUESTION"],
        ["broken", "damaged", "now", "unknown"],
        ["newer", "answered", "now", "$0", "About", "newer?"],
        ["older", "waiting", "3d", "$0", "About", "older?"],
    ]
    assert listed("-n", "1") == ["broken"]
    assert "--all" in surefoot("runs", "-n", "2").stderr


def test_no_runs_is_no_error():
    assert "No runs yet" in surefoot("runs").stderr
    assert listed() == []
    assert "There is no run" in surefoot("log", "last", status=2).stderr


def test_run_is_named_by_a_unique_prefix(home):
    store("abc1", home)
    store("abd2", home)
    assert "About abd2?" in surefoot("log", "abd").stdout
    assert "Type more of the id" in surefoot("log", "ab", status=2).stderr
    assert "cannot be a run id" in surefoot("log", "../x", status=2).stderr


def test_deleting_old_runs_keeps_those_that_wait(home):
    store("old", home, days=40)
    store("waits", home, days=41, waiting=True)
    store("new", home, days=2)
    assert "Write it like" in surefoot("runs", "--delete-older-than", "soon", status=2).stderr
    assert "Kept 1 run" in surefoot("runs", "--delete-older-than", "30d").stderr
    assert listed() == ["new", "waits"]
    surefoot("runs", "--delete", "wai", "--delete", "missing", status=2)
    assert listed() == ["new", "waits"]
    assert surefoot("runs", "--delete", "wai").stdout == "Deleted run waits.\n"
    assert listed() == ["new"]


def test_log_shows_every_call_whole_and_every_message(chat_server):
    topic = "long " * 100 + "end"
    chat_server.script([call("look_up", topic=topic), call("look_up", subject=1)], "First.", "Second.")
    ask(question="One?")
    surefoot("resume", "last", "Two?")
    log = surefoot("log", "last").stdout
    expected = [
        "One?",
        "look_up(subject=1)  invalid",
        f'"{topic}")',
        f"About {topic}: 18",
        "First.",
        "Two?",
        "Second.",
    ]
    places = [log.index(words) for words in expected]
    assert places == sorted(places)


def test_only_the_approved_call_runs_and_in_the_folder_where_the_run_began(
    chat_server, tmp_path, monkeypatch
):
    chat_server.script([call("send", to="Ann"), call("send", to="Bob")], "Done.")
    waiting = ask(status=4, input="y\ny\n")
    assert "to: Bob" in waiting.stderr
    assert "surefoot approve" in waiting.stderr
    ann, bob = (each["id"] for each in last_run()["pending"])
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path / "other")
    monkeypatch.delenv("SUREFOOT_MODEL")
    assert surefoot("approve", "last", ann).stdout == 'Approved: send(to="Ann")\n'
    assert surefoot("deny", "last", bob, "--reason", "He has left.").stdout == 'Denied: send(to="Bob")\n'
    assert not (tmp_path / "sent.txt").exists()
    surefoot("resume", "last")
    surefoot("resume", "last")
    assert (tmp_path / "sent.txt").read_text() == "Ann\n"
    assert "He has left." in chat_server.requests[-1]["messages"][-1]["content"]
    assert "no call that waits" in surefoot("approve", "last", status=2).stderr


def test_unknown_outcome_waits_until_it_is_resolved(chat_server):
    chat_server.script(call("pay"), "Done.")
    said = ask(status=4).stderr
    run = last_run()
    call_id = run["pending"][0]["id"]
    assert f"surefoot resolve {run['id']} {call_id} --happened" in said
    assert "use resolve" in surefoot("approve", "last", status=2).stderr
    assert "--happened" in surefoot("resolve", "last", call_id, status=2).stderr
    assert "contradict" in surefoot("resolve", "last", call_id, "--happened", "--retry", status=2).stderr
    surefoot("resolve", "last", call_id, "--retry")
    assert "→ pay()" in surefoot("resume", "last", status=4).stderr
    surefoot("resolve", "last", call_id, "--happened")
    assert "→ pay()" not in surefoot("resume", "last").stderr


def test_unknown_outcome_is_asked_in_place_and_enter_settles_nothing(chat_server, monkeypatch):
    monkeypatch.setattr("surefoot.terminal.prompts.interactive", lambda: True)
    chat_server.script(call("pay"), "Done.")
    assert "Did it happen?" in ask(input="\n", status=4).stderr
    assert surefoot("resume", "last", input="h\n").stdout == "Done.\n"


def test_unclear_reply_is_asked_again_and_end_of_input_leaves_the_run_waiting(
    chat_server, tmp_path, monkeypatch
):
    monkeypatch.setattr("surefoot.terminal.prompts.interactive", lambda: True)
    chat_server.script(call("send", to="Ann"), "Done.")
    assert ask(input="yes, but later\n", status=4).stderr.count("Approve send?") == 2
    surefoot("resume", "last", input="No, not Ann\n")
    assert [(each["outcome"], each["reason"]) for each in last_run()["calls"]] == [("denied", "not Ann")]
    assert not (tmp_path / "sent.txt").exists()


def test_flag_given_to_resume_is_remembered(chat_server):
    chat_server.default = "Done."
    ask()
    surefoot("resume", "last", "Two?", "--model", "openai-chat:other")
    surefoot("resume", "last", "Three?")
    assert [request["model"] for request in chat_server.requests] == ["test", "other", "other"]


def test_library_run_can_be_approved_but_resumes_in_its_program(home):
    store("theirs", home, waiting=True)
    assert "surefoot resume" not in surefoot("approve", "theirs").stderr
    assert "Agent.resume" in surefoot("resume", "theirs", status=2).stderr
