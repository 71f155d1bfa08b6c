"""What becomes of a call that fails: with real clients, against a server that misbehaves on loopback."""

import asyncio
import logging
import socket
import sqlite3
import struct
import sys
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest
import requests

from surefoot import Agent, ToolError, tool
from surefoot.testing import ScriptedModel, call


class Bank(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.payments.append(self.path)
        if self.path == "/slow":
            self.server.over.wait(5)
        elif self.path == "/reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
        elif self.path != "/hang-up":
            self.send_response(int(self.path[1:]) if self.path[1:].isdigit() else 200)
            self.send_header("Content-Length", "99" if self.path == "/cut" else "6")
            self.end_headers()
            self.wfile.write(b"<html>")

    def log_message(self, *_):
        pass


@pytest.fixture
def bank():
    with ThreadingHTTPServer(("127.0.0.1", 0), Bank) as server:
        server.payments, server.over, server.url = (
            [],
            threading.Event(),
            f"http://127.0.0.1:{server.server_port}",
        )
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.over.set()
        server.shutdown()


def with_requests(url, timeout):
    response = requests.post(url, timeout=timeout)
    response.raise_for_status()
    return response.json()


def with_httpx(url, timeout):
    return httpx2.post(url, timeout=timeout, verify=False).raise_for_status().json()


def with_urllib(url, timeout):
    import json

    with urllib.request.urlopen(url, b"", timeout) as response:
        return json.load(response)


clients = pytest.mark.parametrize("post", [with_requests, with_httpx, with_urllib])


def attempt(function, **options):
    """The model tries once more after an error, as real ones do."""
    model = ScriptedModel(
        lambda request: (
            call("pay") if [one.outcome for one in request.calls] in ([], ["error"]) else "That is all."
        )
    )
    return Agent(model, [tool(function, name="pay", **options)]).run("Pay")


def raising(error, cause=None):
    def pay():
        raise error from cause

    return pay


@clients
@pytest.mark.parametrize("path", ["/slow", "/reset", "/hang-up", "/cut", "/not-json", "/502", "/504"])
def test_a_payment_whose_answer_is_lost_is_not_made_again(bank, post, path):
    run = attempt(lambda: post(bank.url + path, 0.3 if path == "/slow" else 5))
    assert (run.status, [one.outcome for one in run.pending], bank.payments) == (
        "waiting",
        ["unknown"],
        [path],
    )


@clients
def test_a_connection_that_was_never_made_did_not_act(post):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        run = attempt(lambda: post(f"http://127.0.0.1:{closed.getsockname()[1]}", 5))
    assert (run.status, run.calls[0].outcome) == ("answered", "error")
    assert "did not act" in run.calls[0].result


@clients
def test_a_refused_retry_does_not_hide_the_try_that_was_lost(bank, post):
    def pay():
        try:
            post(bank.url + "/hang-up", 5)
        except Exception:
            with socket.socket() as closed:
                closed.bind(("127.0.0.1", 0))
                post(f"http://127.0.0.1:{closed.getsockname()[1]}", 5)

    assert attempt(pay).calls[0].outcome == "unknown"


@clients
def test_a_plain_refusal_is_an_error_that_may_have_partly_run(bank, post):
    first = attempt(lambda: post(bank.url + "/400", 5)).calls[0]
    assert (first.outcome, "may have partly run" in first.result) == ("error", True)


OperationalError = type("OperationalError", (Exception,), {"__module__": "psycopg"})


@pytest.mark.parametrize(
    ("error", "cause", "outcome"),
    [
        (RuntimeError("The payment failed."), TimeoutError(), "unknown"),
        (ExceptionGroup("", [ValueError(), ConnectionResetError()]), None, "unknown"),
        (OperationalError("server closed the connection unexpectedly"), None, "unknown"),
        (OperationalError(2013, "Lost connection to MySQL server during query"), None, "unknown"),
        (OperationalError("connection failed: Connection timed out"), None, "error"),
        (sqlite3.OperationalError("database is locked"), None, "error"),
        (httpx2.ConnectTimeout("timed out"), TimeoutError(), "error"),
        (ConnectionRefusedError(), httpx2.ReadTimeout(""), "unknown"),
        (httpx2.ReadTimeout(""), ConnectionRefusedError(), "unknown"),
        (ToolError("The bank confirms that nothing was paid."), TimeoutError(), "miss"),
        (ValueError("timeout must be positive"), None, "error"),
    ],
)
def test_an_exception_is_judged_with_its_causes(error, cause, outcome):
    assert attempt(raising(error, cause)).calls[0].outcome == outcome


@pytest.mark.parametrize("effect", ["read", "idempotent"])
def test_a_call_that_is_safe_to_repeat_never_waits_for_a_person(effect):
    assert [one.outcome for one in attempt(raising(TimeoutError()), effect=effect).calls] == ["error"] * 2


class Unprintable(Exception):
    def __str__(self):
        raise RuntimeError

    __repr__ = __str__


class Falsy(Exception):
    def __len__(self):
        return 0


def test_a_result_that_cannot_be_printed_has_one_effect():
    paid = []
    run = attempt(lambda: paid.append(1) or [Unprintable()])
    assert (paid, run.status, run.calls[0].outcome) == ([1], "waiting", "unknown")


async def exits_in_a_subtask():
    async def leave():
        sys.exit(3)

    await asyncio.gather(asyncio.create_task(leave()))


async def exits_in_a_task_group():
    async with asyncio.TaskGroup() as group:
        group.create_task(exits_in_a_subtask())


@pytest.mark.parametrize("is_blocking", [True, False])
@pytest.mark.parametrize(
    "function", [exits_in_a_subtask, exits_in_a_task_group, raising(Falsy()), raising(Unprintable())]
)
def test_an_odd_exception_is_an_error_and_the_run_goes_on(function, is_blocking):
    agent = Agent(ScriptedModel([call("odd"), "Sorry."]), [tool(function, name="odd")])
    run = agent.run("Go") if is_blocking else asyncio.run(agent.arun("Go"))
    assert (run.status, run.calls[0].outcome) == ("answered", "error")


def test_a_tools_traceback_goes_to_logging_without_secrets(caplog, monkeypatch):
    monkeypatch.setenv("BANK_TOKEN", token := "tok-" + "4711abcd")
    attempt(raising(KeyError("town")))
    assert (caplog.records[0].levelno, caplog.records[0].exc_info[0]) == (logging.ERROR, KeyError)
    attempt(raising(KeyError(token)))
    assert ("KeyError: '[secret]'" in caplog.text, token in caplog.text) == (True, False)
