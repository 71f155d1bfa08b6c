import json
import os
import re
import signal
import subprocess
import sys

import click
import pexpect
import pytest
from chasing import AS_OF, GOOD, HEADER, MARIA, SAMPLES, mail_server, outbox, surefoot, write

from surefoot import Agent
from surefoot.apps.chase import drafts
from surefoot.apps.chase.memory import Sender, Smtp, recall
from surefoot.testing import call

LIST = call("list_invoices", status="overdue")
DRAFT = call("draft_email", client="Maria Santos", body=GOOD)
ISLAND = call("draft_email", client="1043", body="Invoice 1043, for PHP 7,200, was due on 18 September 2026.")
OWN_WORDS = "Mia, this is PO 77812. By 5 October, could you"
BASIC = ("chase", SAMPLES / "basic.csv", "--as-of", AS_OF)


def send(number):
    return call("send_email", draft_number=number)


def test_enter_means_no_then_asks_what_to_change_and_goes_on(chat_server, home, at_terminal):
    chat_server.script(LIST, DRAFT, send(1), ISLAND, send(2), "Done.")
    result = surefoot(*BASIC, typed="\n\ny\n")
    assert result.exit_code == 0
    assert "To: maria@example.com" in result.stderr and "What should change?" in result.stderr
    assert re.search(r"Maria Santos +1042 +declined", result.stdout)
    assert "has not left this machine" in result.stdout
    assert [message["To"] for message in outbox(home)] == ["island@example.com"]
    assert re.search(r"1043 +prepared", surefoot("log", "last").stdout)


def test_an_edit_is_a_new_draft_that_needs_its_own_yes(chat_server, home, at_terminal, monkeypatch):
    monkeypatch.setattr(click, "edit", lambda text, **options: text.replace("Could you", OWN_WORDS))
    chat_server.script(LIST, DRAFT, send(1), send(2), "Done.")
    result = surefoot(*BASIC, "--question", "Only chase Maria", "--json", typed="e\ny\n")
    first, second = drafts(Agent().get(json.loads(result.stdout)["id"]))
    assert "18,500" in first.body and (second.number, second.author) == (2, "owner")
    shown = result.stderr.partition(OWN_WORDS)[2].partition("Kind regards\n")[2].partition("Send it?")[0]
    assert shown.splitlines() == [
        "17 days overdue; no reminder so far.",
        "A yes writes it to the outbox. Nothing leaves this machine.",
    ]
    assert [OWN_WORDS in message.get_content() for message in outbox(home)] == [True]


def test_quit_leaves_a_run_that_resumes_with_no_flags(chat_server, home, at_terminal, tmp_path):
    chat_server.script(LIST, DRAFT, send(1), ISLAND, send(2), "Done.")
    result = surefoot(*BASIC, "--outbox", tmp_path / "outbox", typed="q\n")
    assert result.exit_code == 4 and re.search(r"1043 +not reached", result.stdout)
    assert surefoot("resume", "last", typed="y\ns\n").exit_code == 0
    assert len(outbox(tmp_path)) == 1


def test_unattended_it_waits_and_another_process_can_approve(chat_server, home):
    chat_server.script(LIST, [DRAFT, ISLAND], [send(1), send(2)], "Done.")
    assert surefoot(*BASIC).exit_code == 4 and not outbox(home)
    surefoot("approve", "last")
    assert surefoot("resume", "last").exit_code == 0 and len(outbox(home)) == 2


def test_a_missing_address_is_asked_for_once(chat_server, home, at_terminal, tmp_path):
    command = ("chase", write(tmp_path, HEADER + MARIA.replace("maria@example.com", "")), "--as-of", AS_OF)
    chat_server.script(LIST, DRAFT, send(1), "Done.", LIST, DRAFT, send(1), "Done.")
    assert "not an e-mail address" in surefoot(*command, typed="maria\nm@example.com\ns\n").stderr
    assert "E-mail address for" not in surefoot(*command, typed="y\n").stderr
    assert outbox(home)[0]["To"] == "m@example.com"


def test_a_reminder_with_no_currency_is_refused_before_any_request(chat_server, tmp_path):
    result = surefoot("chase", write(tmp_path, HEADER + MARIA.replace("18500,PHP", "$50,")), "--as-of", AS_OF)
    assert result.exit_code == 2 and "row 2" in result.stderr and "--currency" in result.stderr
    assert not chat_server.requests


def test_setup_stores_the_details_privately_and_enter_keeps_them(home):
    typed = "Jo\njo@example.com\nJo Reyes\nReyes Design\n\nIBAN XX00\n\n127.0.0.1\n2525\njo\nsecret\n"
    expected = Sender(
        "Jo", "jo@example.com", "Jo Reyes\nReyes Design", "IBAN XX00", Smtp("127.0.0.1", 2525, "jo", "secret")
    )
    for answers in (typed, "\n" * 8):
        result = surefoot("chase", "--setup", typed=answers)
        assert recall(home).sender == expected and "secret" not in result.output
    assert os.name == "nt" or (home / "chase" / "settings.json").stat().st_mode & 0o077 == 0
    assert surefoot("chase", "--setup", typed="Al\n").exit_code == 2 and recall(home).sender == expected


@pytest.mark.slow
@pytest.mark.parametrize(("verdict", "received"), [("--happened", 1), ("--retry", 2)])
def test_a_run_killed_while_sending_goes_on_only_as_the_owner_says(chat_server, home, verdict, received):
    chat_server.script(LIST, DRAFT, send(1), LIST, "Nothing to do.", "Done.")
    command = (*BASIC, "--question", "Only chase Maria")
    with mail_server(home) as inbox:
        surefoot(*command)
        run_id = json.loads(surefoot("runs", "--json").stdout)[0]["id"]
        surefoot("approve", run_id)
        process = subprocess.Popen(
            [sys.executable, "-m", "surefoot", "resume", run_id], stdin=subprocess.DEVNULL
        )
        inbox.on_message = process.kill
        assert process.wait(60) == -signal.SIGKILL
        inbox.on_message = None

        assert "may have gone out" in surefoot(*command).stdout
        waiting = json.loads(surefoot("resume", run_id, "--json").stdout)
        assert [made["outcome"] for made in waiting["pending"]] == ["unknown"] and len(inbox.received) == 1
        surefoot("resolve", run_id, waiting["pending"][0]["id"], verdict)
        assert re.search(r"1042 +sent", surefoot("resume", run_id).stdout)
    assert len(inbox.received) == received


@pytest.mark.parametrize(
    "model",
    [pytest.param("local", marks=pytest.mark.live), pytest.param("openai-chat:test", marks=pytest.mark.slow)],
)
def test_at_a_terminal_one_yes_and_one_no_deliver_one_message(home, chat_server, model):
    chat_server.script(LIST, DRAFT, send(1), ISLAND, send(2), "Done.", LIST, ISLAND, send(1), "Done.")

    def run(*answers):
        child = pexpect.spawn(
            sys.executable,
            ["-m", "surefoot", *map(str, BASIC), "--model", model],
            encoding="utf-8",
            timeout=600,
        )
        offered = []
        for answer in answers:
            child.expect(r"Subject: [^\n]*invoice (\d+)")
            offered.append(child.match[1])
            child.expect(r"Enter:\s+no")
            child.sendline(answer)
        child.expect(pexpect.EOF)
        child.close()
        assert child.exitstatus == 0
        return offered

    with mail_server(home) as inbox:
        assert run("y", "s") == ["1042", "1043"]
        assert run("s") == ["1043"]
    [(recipients, message)] = inbox.received
    assert recipients == ["maria@example.com"] and "18,500" in message.get_content()
