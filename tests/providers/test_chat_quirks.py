"""The ways in which compatible servers bend Chat Completions."""

import itertools
import json

import pytest
from wire_formats import ADDING, CHAT, Turn, add
from wire_server import Raw, plain, sse

from surefoot import Agent, Model, Usage

ONE, TWO = '{"a": 1}', '{"a": 2}'
FINISH = {"choices": [{"delta": {}, "finish_reason": "stop"}]}


def delta(**fields):
    return {"choices": [{"delta": fields}]}


def part(arguments=None, name=None, **labels):
    return delta(tool_calls=[{**labels, "function": {"name": name, "arguments": arguments}}])


def first_turn(server, chunks):
    server.script(Raw(chunks))
    events = list(Agent(CHAT.model(server.url), [add], max_steps=1).stream("Go"))
    shown = "".join(event.text for event in events if event.type == "text_delta")
    return next((event for event in events if event.type == "model_replied"), events[-1]), shown


ONE_CALL = {
    "name and id in every piece": [
        part('{"a"', "add", id="x", index=0),
        part(": 1}", "add", id="x", index=0),
    ],
    "a new id for every piece": [part('{"a"', "add", id="x", index=0), part(": 1}", id="y", index=0)],
    "a new index for every piece": [part('{"a"', "add", id="x", index=0), part(": 1}", index=1)],
    "id late": [part('{"a"', "add", index=0), part(": 1}", "add", id="x", index=0)],
    "name late": [part('{"a"', id="x", index=0), part(": 1}", "add", index=0)],
    "name in pieces": [part(name="ad", id="x", index=0), part(name="d", index=0), part(ONE, index=0)],
    "everything so far each time": [part('{"a', "add", index=0), part('{"a": ', index=0), part(ONE, index=0)],
    "whole call again": [part('{"a"', "add", index=0), part(": 1}", index=0), part(ONE, "add", index=0)],
    "empty object first": [part("{}", "add", index=0), part('{"a"', index=0), part(": 1}", index=0)],
    "empty object last": [part(ONE, "add", index=0), part("{}", index=0)],
    "arguments as an object": [part({"a": 1}, "add", index=0)],
    "arguments encoded twice": [part(json.dumps(ONE), "add", index=0)],
    "namespace in the name": [part(ONE, "functions.add<|channel|>commentary", index=0)],
    "legacy function_call": [delta(function_call={"name": "add"}), delta(function_call={"arguments": ONE})],
    "blank entry after": [part(ONE, "add", index=0), part("", "", id="", index=1)],
    "whole message at the end": [
        part(ONE, "add", index=0),
        {"choices": [{"message": part(ONE, "add")["choices"][0]["delta"], "finish_reason": "tool_calls"}]},
    ],
}
TWO_CALLS = {
    "no index": [part(ONE, "add", id="x"), part('{"a"', "add", id="y"), part(": 2}")],
    "index always 0": [part(ONE, "add", id="x", index=0), part(TWO, "add", id="y", index=0)],
    "index from 1": [part(ONE, "add", index=1), part(TWO, "add", index=2)],
    "no index and no id": [part(ONE, "add"), part(TWO, "add")],
    "no id, index always 0, name first": [
        *(part(name="add", index=0), part(ONE, index=0)),
        *(part(name="add", index=0), part(TWO, index=0)),
    ],
    "one id for both": [part(ONE, "add", id="x", index=0), part(TWO, "add", id="x", index=1)],
    "interleaved": [
        *(part('{"a"', "add", id="x", index=0), part('{"a"', "add", id="y", index=1)),
        *(part(": 2}", index=1), part(": 1}", index=0)),
    ],
    "interleaved by id alone": [
        *(part('{"a"', "add", id="x"), part('{"a"', "add", id="y")),
        *(part(": 1}", id="x"), part(": 2}", id="y")),
    ],
}


@pytest.mark.parametrize("quirk", ONE_CALL | TWO_CALLS)
def test_calls_are_put_together(server, quirk):
    turn, _ = first_turn(server, sse(*(ONE_CALL | TWO_CALLS)[quirk], "[DONE]"))

    expected = [("add", {"a": 1}), ("add", {"a": 2})][: 1 if quirk in ONE_CALL else 2]
    assert [(call.name, call.arguments) for call in turn.calls] == expected


HELLO = json.dumps(delta(content="Hi\u2028é🙂"), ensure_ascii=False)
STOP = json.dumps(FINISH)
FRAMINGS = {
    "no end marker": sse(HELLO, FINISH),
    "no finish reason": sse(HELLO, "[DONE]"),
    "no space, no blank lines, no last line end": [f"data:{HELLO}\ndata:[DONE]"],
    "CRLF and a byte order mark": [f"\ufeffdata: {HELLO}\r\n\r\ndata: [DONE]\r\n\r\n"],
    "comments, names and keep-alives": [
        ": wait\n\nevent: chunk\nid: 1\ndata:\n\n",
        *sse("ping", HELLO, FINISH),
    ],
    "data on several lines": [f"data: {HELLO[:12]}\ndata: {HELLO[12:]}\n\n", *sse(FINISH)],
    "JSON lines": [f"{HELLO}\n{STOP}\n"],
    "a byte at a time": [bytes([byte]) for byte in "".join(sse(HELLO, FINISH)).encode()],
    "blank lines before plain JSON": ["\n \n\n", json.dumps(CHAT.whole(Turn("Hi\u2028é🙂")))],
    "null choices": sse({"choices": None}, {"choices": [], "prompt_filter_results": []}, HELLO, FINISH),
    "a second choice": sse(HELLO, {"choices": [{"index": 1, "delta": {"content": "No"}}]}, FINISH),
    "content in parts": sse(
        delta(content=[{"type": "thinking"}, {"type": "text", "text": "Hi\u2028é🙂"}]), FINISH
    ),
    "an emoji in halves": sse(delta(content="Hi\u2028é\ud83d"), delta(content="\ude42"), FINISH),
    "garbage after the end": sse(HELLO, "[DONE]", "{oops"),
}


@pytest.mark.parametrize("framing", FRAMINGS)
def test_framing_does_not_change_the_text(server, framing):
    turn, _ = first_turn(server, FRAMINGS[framing])

    assert turn.text == "Hi\u2028é🙂"


def test_connection_left_open_after_the_end_marker_does_not_hold_the_run(server):
    server.script(Raw(sse(HELLO, "[DONE]"), then="stall"))

    assert Agent(CHAT.model(server.url), timeout=10).run("Hi").status == "answered"


@pytest.mark.parametrize(
    "ending",
    [
        sse({"choices": [{"delta": {}, "finish_reason": "error"}]}, "[DONE]"),
        sse({"object": "error", "message": "Engine died", "code": 500}, "[DONE]"),
        ['error: {"code": 500, "message": "Slot failed"}\n\n', *sse("[DONE]")],
        sse('{"choices": [{"delta": {"cont', "[DONE]"),
    ],
    ids=["finish reason", "vLLM", "llama.cpp", "damaged event"],
)
def test_text_before_a_failure_is_no_answer(server, ending):
    stopped, _ = first_turn(server, [*sse(HELLO), *ending])

    assert (stopped.status, len(server.seen)) == ("failed", 4)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("\n<think>Plan.</think>\n\nHi.", "Hi."),
        ("[THINK]Plan.[/THINK]Hi.", "Hi."),
        ("<|channel|>analysis<|message|>Plan.<|end|><|start|>assistant<|channel|>final<|message|>Hi.", "Hi."),
        ("<b>Hi</b>", "<b>Hi</b>"),
        ("[", "["),
        ("Use <think>\n</think>\ntags.", "Use <think>\n</think>\ntags."),
        ("It ends at `</think>`.", "It ends at `</think>`."),
    ],
)
def test_inline_thinking_is_neither_shown_nor_kept(server, written, meant):
    turn, shown = first_turn(server, sse(*(delta(content=letter) for letter in written), FINISH))

    assert turn.text == shown == meant


def test_thinking_opened_by_the_template_is_not_kept(server):
    turn, _ = first_turn(server, sse(delta(content="Plan.\n</think>\n\nHi."), FINISH))

    assert turn.text == "Hi."


def test_signatures_and_reasoning_details_go_back_whole(server):
    detail = {"type": "reasoning.text", "index": 0}
    signed = {"google": {"thought_signature": "abc"}}
    pieces = [detail | {"text": "Ad"}, detail | {"text": "d."}, detail | {"signature": "sig"}]
    calling = part(ONE, "add", index=0, extra_content=signed)
    server.script(
        Raw(sse(*(delta(reasoning_details=[p]) for p in pieces), calling, FINISH)), CHAT.stream(Turn("1."))
    )
    Agent(CHAT.model(server.url), [add]).run("Go")

    sent = server.bodies[1]["messages"][2]
    assert sent["reasoning_details"] == [detail | {"text": "Add.", "signature": "sig"}]
    assert sent["tool_calls"][0]["extra_content"] == signed


def test_usage_is_the_last_one_sent_wherever_it_is(server):
    counts = {"prompt_tokens": 9, "completion_tokens": 1, "prompt_tokens_details": None}
    last = FINISH | {"x_groq": {"usage": counts | {"completion_tokens": 2}}}

    assert first_turn(server, sse(delta(content="Hi") | {"usage": counts}, last))[0].usage == Usage(9, 2)


def test_usage_is_estimated_when_the_server_counts_nothing(server):
    turn, _ = first_turn(server, sse(delta(content="word " * 80), FINISH))

    assert turn.usage.output_tokens == 100 and turn.usage.input_tokens > 20


@pytest.mark.parametrize(
    ("field", "complaint"),
    [
        ("stream_options", "Unrecognized request argument supplied: stream_options"),
        ("max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        ("reasoning_content", "property 'reasoning_content' is unsupported"),
    ],
)
def test_field_that_the_server_refuses_is_left_out_from_then_on(server, field, complaint):
    turns = iter([Turn(calls=ADDING.calls, thought="Hm."), Turn(calls=[("add", {"a": 1})]), Turn("5.")])
    server.script(
        lambda body: CHAT.failure(400, complaint) if field in str(body) else CHAT.stream(next(turns))
    )
    run = Agent(CHAT.model(server.url, max_output_tokens=50), [add]).run("Go")

    last = server.bodies[-1]
    assert (run.answer, len(server.seen)) == ("5.", 4)
    assert last.get("max_tokens", last.get("max_completion_tokens")) == 50


def test_key_in_the_environment_goes_only_to_the_address_in_the_environment(server, monkeypatch):
    server.script(plain(CHAT.whole(Turn("Hi."))))
    monkeypatch.setenv("OPENAI_API_KEY", "sk-hosted-key\n")
    Agent(Model("openai-chat:test", base_url=server.url)).run("Hi")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    Agent("openai-chat:test").run("Hi")

    assert [seen.headers.get("authorization") for seen in server.seen] == [None, "Bearer sk-hosted-key"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "event",
    [
        part("{}", "add", id="x", index=0),
        part('{"a": {}', "add", id="x", index=0),
        delta(tool_calls=[{"function": {"name": "ab"}}, {"function": {"name": "cd"}}]),
        delta(reasoning_details=[{"type": "reasoning.text", "text": "word " * 10}]),
    ],
    ids=["empty objects", "open objects", "names", "reasoning"],
)
def test_endless_pieces_reach_the_size_limit_long_before_the_time_limit(server, event):
    server.script(Raw(itertools.repeat(sse(event)[0] * 500)))

    assert "no end" in Agent(CHAT.model(server.url), [add], timeout=60).run("Go").reason
