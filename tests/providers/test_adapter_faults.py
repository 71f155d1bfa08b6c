"""How every HTTP adapter ends when its server does not do its part."""

import itertools
import time
from email.utils import formatdate

import pytest
from wire_formats import ADDING, CLOUDS, FORMATS, KEY, Turn, add
from wire_server import Raw

from surefoot import Agent, tool
from surefoot.models.wire import stream, text

pytestmark = pytest.mark.parametrize("wire", FORMATS + CLOUDS, ids=repr)


def failed(agent):
    run = agent.run("Go")
    assert (run.status, run.calls) == ("failed", [])
    assert "\n" not in run.reason and len(run.reason) < 700
    return run


def test_passing_faults_are_retried_as_the_server_asks(wire, server, waits):
    server.script(
        wire.failure(429, "Slow down", retry_after="7"),
        wire.failure(529, "Overloaded", retry_after_ms="1500"),
        wire.failure(503, "Busy", retry_after=formatdate(time.time() + 100, usegmt=True)),
        wire.stream(Turn("Hi.")),
    )
    run = Agent(wire.model(server.url)).run("Hi")

    assert (run.answer, len(server.seen)) == ("Hi.", 4)
    assert waits == [7, 1.5, pytest.approx(100, abs=30)]


def test_stream_that_breaks_is_retried_and_its_calls_are_not_run(wire, server):
    begun = wire.stream(ADDING).chunks[: -3 if wire.provider == "openai-chat" else -1]
    server.script(
        Raw(begun, then="drop"),
        Raw(begun),
        Raw([*begun, *wire.frame(wire.error("Overloaded"))]),
        wire.stream(Turn("Hi.")),
    )
    run = Agent(wire.model(server.url), [add]).run("Hi")

    assert (run.answer, run.calls, len(server.seen)) == ("Hi.", [], 4)


@pytest.mark.parametrize(
    ("status", "said", "told"),
    [
        (401, f"Incorrect API key provided: {KEY}", "key was refused"),
        (404, "model 'test' not found", "unknown to the server, or retired"),
        (400, "The model `test` has been decommissioned", "unknown to the server, or retired"),
        (429, "insufficient_quota", "out of credit"),
        (307, "Elsewhere", "does not serve this API"),
        (400, "Odd\n\x1b[31mrequest" + "!" * 5_000, "request was refused"),
    ],
    ids=["key", "unknown", "retired", "credit", "redirect", "other"],
)
def test_lasting_fault_is_one_line_with_no_retry_and_can_be_resumed(wire, server, home, status, said, told):
    server.script(wire.failure(status, said, location=server.url), wire.stream(Turn("Hi.")))
    agent = Agent(wire.model(server.url))
    run = failed(agent)

    assert told in run.reason and "\x1b" not in run.reason
    assert len(server.seen) == 1
    assert KEY not in (home / "runs" / f"{run.id}.jsonl").read_text()
    assert agent.resume(run.id).answer == "Hi."


def test_server_that_is_down_is_named_without_its_password(wire, dead_url):
    run = failed(Agent(wire.model(dead_url.replace("//", "//me:hunter22@"))))

    assert f"cannot connect to {dead_url}" in run.reason
    assert "base_url" in run.reason and "hunter22" not in run.reason


def test_server_that_is_down_hands_over_to_the_fallback(wire, server, dead_url):
    server.script(wire.stream(Turn("Hi.")))

    assert Agent(wire.model(dead_url), fallback=wire.model(server.url, "big")).run("Hi").answer == "Hi."


def test_call_that_the_server_cannot_parse_is_the_models_failure(wire, server, waits):
    server.script(wire.failure(500, "error parsing tool call: raw='{'"))
    failed(Agent(wire.model(server.url), [add]))

    assert (waits, len(server.seen)) == ([], 3)


def test_prompt_past_the_window_is_trimmed_and_sent_again(wire, server):
    wordy = tool(name="add", effect="read", description="Ramble.")(lambda a, b: "word " * 1_000)
    server.script(wire.stream(ADDING), wire.failure(400, wire.overflow), wire.stream(Turn("Done.")))
    run = Agent(wire.model(server.url), [wordy]).run("Go")

    long, short = (wire.results(body)[0][1] for body in server.bodies[1:])
    assert run.status == "answered" and len(short) < len(long)


def test_garbage_ends_the_run(wire, server):
    nested = '{"a":' * 100_000
    server.script(
        Raw(["<html>Sign in</html>"]), Raw([bytes(range(256))]), Raw([nested]), Raw(["data: [1]\n\n"])
    )

    assert "not a model's reply" in failed(Agent(wire.model(server.url))).reason


def test_stalled_stream_is_given_up(wire, server):
    server.script(Raw(wire.stream(Turn("Hello")).chunks[:1], then="stall"))

    assert "stalled" in failed(Agent(wire.model(server.url, options={"timeout": 0.01}))).reason


def test_time_limit_hangs_up_on_the_server(wire, server):
    server.script(Raw([], then="stall"))
    run = Agent(wire.model(server.url), timeout=0.05).run("Hi")

    assert run.status == "limit"
    assert not server.seen or server.hung_up.wait(5)


@pytest.mark.parametrize("limits", ["lowered", pytest.param("real", marks=pytest.mark.slow)])
@pytest.mark.parametrize("flood", ["words", "comments", "one line", "error"])
def test_reply_that_never_stops_is_cut_short(wire, server, monkeypatch, flood, limits):
    if limits == "lowered":
        monkeypatch.setattr(text, "MAX_CHARACTERS", 10_000)
        monkeypatch.setattr(stream, "MAX_LINES", 10_000)
        monkeypatch.setattr(stream, "MAX_EVENT_BYTES", 100_000)
    chunks = wire.stream(Turn("again " * 10)).chunks
    at = next(index for index, event in enumerate(wire.events(Turn("again " * 10))) if "again" in str(event))
    floods = {"words": chunks[at], "comments": ": still here\n\n"}
    if isinstance(chunks[at], bytes):  # Frames have no comments, and say their length first.
        floods["comments"] = wire.frame({"type": "ping"})[0]
        chunks[at : at + 1] = [wire.frame({"type": "x" * 10_000_000})[0][:100]] * (flood == "one line")
        at += flood == "one line"
    piece = floods.get(flood, "x" * 100) * 500
    server.script(
        Raw(itertools.chain(chunks[:at], itertools.repeat(piece)), 400 if flood == "error" else 200)
    )
    run = failed(Agent(wire.model(server.url)))

    assert ("request was refused" if flood == "error" else "no end") in run.reason
    assert server.hung_up.wait(5)


@pytest.mark.parametrize(
    ("settings", "told"),
    [({"base_url": "ftp://localhost"}, "not an HTTP address"), ({"api_key": "sk-one\ntwo"}, "no key has")],
)
def test_unusable_setting_is_named(wire, server, settings, told):
    assert told in failed(Agent(wire.model(server.url, **settings))).reason
    assert not server.seen
