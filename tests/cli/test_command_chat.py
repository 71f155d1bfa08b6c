import json
import signal

import pytest
from command_kit import finish, folder, in_terminal, last_run, surefoot  # noqa: F401

from surefoot.testing import call

PROMPT = "\x1b\\[\\?2004h"  # prompt_toolkit turns bracketed paste on once it reads keys.


def said(request):
    return [message["content"] for message in request["messages"] if message["role"] == "user"]


def test_piped_chat_keeps_history_until_new_and_continues_later(chat_server):
    chat_server.default = "Hi."
    result = surefoot("chat", "--tools", "tools.py", input="One\n\nTwo\n/new\n/tools\n/etc/hosts is what?\n")
    assert result.stdout == "Hi.\n" * 3
    assert "Send a message. (asks first)" in result.stderr
    surefoot("ask", "Unrelated")
    surefoot("chat", "--continue", input="/model openai-chat:other\nFour\n")
    *_, second, _, _, last = chat_server.requests
    assert said(second) == ["One", "Two"]
    assert (said(last), last["model"]) == (["/etc/hosts is what?", "Four"], "other")
    assert "send" in [tool["function"]["name"] for tool in last["tools"]]


def test_piped_chat_never_takes_its_next_line_as_an_approval(chat_server, tmp_path):
    chat_server.script("Hi.", call("send", to="Ann"))
    result = surefoot("chat", "--tools", "tools.py", "--json", input="Hello\nSend\ny\n", status=4)
    assert [json.loads(line)["status"] for line in result.stdout.splitlines()] == ["answered", "waiting"]
    assert not (tmp_path / "sent.txt").exists()


def test_nothing_to_continue_says_so():
    assert "no conversation to continue" in surefoot("chat", "--continue", status=2).stderr


def test_chat_in_a_terminal(chat_server, tmp_path, home):
    chat_server.script(call("look_up", topic="slow"), call("send", to="Ann"), "All **done**.")
    with in_terminal("chat", "--tools", "tools.py") as child:
        for keys, reply in [("/help\r", "/cost"), ("/oops\r", "no command"), ("A\\\rB\x1b\rC\r", '"slow"')]:
            child.expect(PROMPT)
            child.send(keys)
            child.expect(reply)
        child.sendintr()
        child.expect("The conversation is kept")
        child.expect(PROMPT)
        child.send("Send it\r")
        child.expect_exact("[y/N")
        child.sendline("y")
        child.expect(PROMPT)
        child.send("/cost\r")
        child.expect("3 steps · 330 tokens")
        child.expect(PROMPT)
        child.sendeof()
        assert finish(child)[0] == 0
    assert said(chat_server.requests[-1]) == ["A\nB\nC", "Send it"]
    assert (tmp_path / "sent.txt").read_text() == "Ann\n"
    assert (home / "chat-history").stat().st_mode & 0o077 == 0


def test_approval_in_a_terminal_where_enter_means_no(chat_server, tmp_path):
    chat_server.script([call("send", to="Ann"), call("send", to="Bob")], "Done.")
    with in_terminal("ask", "Go.", "--tools", "tools.py", columns=60) as child:
        child.sendline("y")  # Typed before there was anything to read.
        for name, reply in [("Ann", ""), ("Bob", "y")]:
            child.expect(rf"{name}[^│]*\[y/N")
            child.sendline(reply)
        assert finish(child)[0] == 0
    assert (tmp_path / "sent.txt").read_text() == "Bob\n"


@pytest.mark.slow
@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_signal_stops_cleanly_and_leaves_a_run_to_resume(chat_server, stop, status):
    chat_server.script(call("look_up", topic="slow"))
    with in_terminal("ask", "Go.", "--tools", "tools.py") as child:
        child.expect('"slow"')
        child.kill(stop)
        exited, rest = finish(child)
    assert (exited, last_run()["status"]) == (status, "interrupted")
    assert "\x1b[?25h" in rest
    assert "Traceback" not in rest
    assert stop != signal.SIGINT or f"surefoot resume {last_run()['id']}" in rest


def test_a_key_that_is_typed_is_kept_out_of_the_chat_history(chat_server, home, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", "sk/4f9a-Z7q2")
    chat_server.script("Noted.")
    with in_terminal("chat") as child:
        child.expect(PROMPT)
        child.send("Use sk/4f9a-Z7q2 or sk%2F4f9a-Z7q2\r")
        child.expect("Noted")
        child.expect(PROMPT)
        child.sendeof()
        finish(child)
    assert "Use [secret] or [secret]" in (home / "chat-history").read_text()
