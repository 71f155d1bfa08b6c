"""Seeded damage to streams and to calls in text. The parsers are driven directly, for thousands of cases."""

import asyncio
import itertools
import json
import random
import time

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_text_calls import DIALECTS
from wire_formats import CHAT, FORMATS, MESSAGES, OLLAMA, RESPONSES, Turn, add
from wire_server import Raw

from surefoot import Agent
from surefoot.core.events import plain
from surefoot.models.anthropic_messages import MessagesReader
from surefoot.models.ollama import OllamaReader
from surefoot.models.openai_chat import ChatReader
from surefoot.models.openai_responses import ResponsesReader
from surefoot.models.text_calls import recover
from surefoot.models.wire.failures import BadStream, ServerError
from surefoot.models.wire.names import ToolNames
from surefoot.models.wire.reader import read_reply
from surefoot.models.wire.stream import Decoder

READERS = {CHAT: ChatReader, OLLAMA: OllamaReader, RESPONSES: ResponsesReader, MESSAGES: MessagesReader}
TURN = Turn("Sûre 🙂", [("add", {"a": 1, "note": "é\n}"}), ("add", {})], thought="Hm, yes.", cached=5)
ODD_VALUES = [None, True, -1, 1.5, 1e999, 10**30, "", "x", "\ud83d", "{", [], [None], [[]], {}, {"type": 1}]
rounds = pytest.mark.parametrize("rounds", [100, pytest.param(3_000, marks=pytest.mark.slow)])
wires = pytest.mark.parametrize("wire", FORMATS, ids=repr)


def read_all(wire, bodies):
    """The reply in each body, or None where it was refused in an orderly way."""

    async def arriving(chunks):
        for chunk in chunks:
            yield chunk

    async def read(chunks):
        reader = READERS[wire]("origin", ToolNames(["add"]), lambda event: event.text.encode())
        try:
            return await read_reply(httpx2.Response(200, content=arriving(chunks)), reader, Decoder())
        except (BadStream, ServerError):
            return None

    async def each():
        return [await read(chunks) for chunks in bodies]

    return asyncio.run(each())


def body_of(wire, events):
    return "".join(wire.frame(*events)).encode(errors="surrogatepass")


def with_odd_value(value, chance):
    if not isinstance(value, dict | list) or not value or chance.random() < 0.15:
        return chance.choice(ODD_VALUES)
    changed = value.copy()
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    changed[key] = with_odd_value(value[key], chance)
    if chance.random() < 0.1:
        del changed[key]
    return changed


def spliced(text, other, chance):
    start, borrowed = chance.randrange(len(text)), chance.randrange(len(other))
    patch = other[borrowed : borrowed + chance.randrange(12)]
    return text[:start] + patch + text[start + chance.randrange(6) :]


@wires
@rounds
def test_where_the_bytes_are_split_makes_no_difference(wire, rounds):
    body, chance = body_of(wire, wire.events(TURN)), random.Random(1)
    cuts = ([0, *sorted(chance.sample(range(len(body)), 12)), len(body)] for _ in range(rounds // 4))
    whole, *split = read_all(wire, [[body], *([body[a:b] for a, b in itertools.pairwise(at)] for at in cuts)])

    assert (whole.text, len(whole.calls)) == (TURN.text, 2)
    assert all(reply == whole for reply in split)


@wires
@rounds
def test_stream_cut_anywhere_gives_all_its_calls_or_no_reply(wire, rounds):
    body = body_of(wire, wire.events(TURN))
    whole, *cut = read_all(wire, [[body[:end]] for end in range(len(body), 0, -max(len(body) // rounds, 1))])

    assert all(reply is None or (reply.text, reply.calls) == (whole.text, whole.calls) for reply in cut)


@wires
@rounds
def test_damaged_stream_gives_a_well_formed_reply_or_none(wire, rounds):
    events, chance = wire.events(TURN), random.Random(2)
    body, bodies = body_of(wire, events), []
    for _ in range(rounds):
        odd, at = list(events), chance.randrange(len(events))
        odd[at] = with_odd_value(odd[at], chance)
        whole = json.dumps(with_odd_value(wire.whole(TURN), chance)).encode()
        bodies += [[body_of(wire, odd)], [whole], [spliced(body, body, chance)]]

    for reply in filter(None, read_all(wire, bodies)):
        assert reply.text.encode() is not None
        assert all(type(tokens) is int and tokens >= 0 for tokens in plain(reply.usage).values())
        assert all(isinstance(c.name, str) and isinstance(c.arguments, dict | str) for c in reply.calls)


@rounds
def test_damaged_call_in_text_gives_well_formed_calls_or_none(rounds):
    samples, chance = list(DIALECTS.values()), random.Random(3)
    for _ in range(rounds * 10):
        text = spliced(chance.choice(samples), chance.choice(samples), chance)
        for call in recover(text, ["look"]):
            assert isinstance(call.name, str) and isinstance(
                json.loads(json.dumps(call.arguments)), dict | str
            )


@pytest.mark.parametrize("dialect", DIALECTS)
def test_no_dialect_is_run_from_inside_a_sentence(dialect):
    assert recover(f"The file has {DIALECTS[dialect]} in its first line.", ["look"]) == ()


PIECES = [
    *("<tool_call>", "</tool_call>", "<function=look>", "<parameter=a>", "</parameter>", "</function>"),
    *('<invoke name="look">', '<parameter name="a">', "<arg_key>a</arg_key>", "<arg_value>", "[TOOL_CALLS]"),
    *("call:look{", "<escape>", "<|channel|>", "to=functions.look", "Action: look\n", "Action Input:", "```"),
    *('{"name": "look", "arguments": ', '{"a": ', '{"function": ', "look(", "look(a=", "print(", "look()"),
    *("a", "a.", "a-", "1", "-", "1+", "not ", "lambda:", " ", "\n", "\\", "\0", "\ud83d", "Let me. "),
    *"{}[]()<>\"',",
]
LEADS = [
    "",
    "<tool_call>",
    "look(a=",
    "<function=look><parameter=a>",
    "call:look{",
    '{"name": "look", "args": ',
]
NESTS = [("[", "]"), ('{"a": ', "}"), ("(", ")"), ("print(", ")"), ('{"function": ', "}")]
DEPTHS = [40, 190, 600, 950, 30_000]
SECONDS = 3  # Of this process's own time. Work that grows with the square of the input takes far longer.

values = st.recursive(
    st.sampled_from(ODD_VALUES), lambda inner: st.lists(inner) | st.dictionaries(st.just("a"), inner)
)
fragments = st.fixed_dictionaries(
    {
        "function": st.fixed_dictionaries(
            {},
            optional={
                "name": st.sampled_from(["add", "ad", "d", "", None]),
                "arguments": st.sampled_from(["{", "}", "{}", '{"a": 1}', '"a": ', "1", ""]) | values,
            },
        )
    },
    optional={
        "index": st.sampled_from([0, 1, None, -1, "0"]),
        "id": st.sampled_from(["x", "y", "", None, 3]),
    },
)


def within_time(work, *arguments):
    began = time.process_time()
    result = work(*arguments)
    assert time.process_time() - began < SECONDS, repr(arguments)[:120]
    return result


def chat_body(deltas):
    choices = [{"delta": {"tool_calls": [fragment]}} for fragment in deltas] + [{"finish_reason": "stop"}]
    return body_of(CHAT, [{"choices": [choice]} for choice in choices])


def assert_well_formed(calls):
    assert all(isinstance(call.name, str) and isinstance(call.arguments, dict | str) for call in calls)


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_any_mixture_of_markers_gives_well_formed_calls_or_none(text):
    assert_well_formed(recover(text, ["look"]))


@given(st.lists(fragments, max_size=12))
def test_any_sequence_of_fragments_gives_well_formed_calls_or_no_reply(deltas):
    (reply,) = read_all(CHAT, [[chat_body(deltas)]])

    assert_well_formed(reply.calls if reply else ())


@pytest.mark.slow
@pytest.mark.parametrize("lead", LEADS)
def test_long_repetition_in_text_is_read_in_time(lead):
    for piece, end in itertools.product(PIECES, ["<", ")"]):
        assert_well_formed(within_time(recover, lead + piece * (100_000 // len(piece)) + end, ["look"]))


@pytest.mark.slow
@pytest.mark.parametrize("dialect", DIALECTS)
def test_call_that_is_written_again_and_again_is_read_in_time(dialect):
    whole = DIALECTS[dialect]
    for piece in (whole + "\n", whole[:-1], whole[: len(whole) // 2]):
        assert_well_formed(within_time(recover, piece * (500_000 // len(piece)), ["look"]))


@pytest.mark.slow
@pytest.mark.parametrize("piece", ["{", "}", "{}", '{"a": {}', '"', "a", {"a": 1}], ids=str)
@pytest.mark.parametrize("labels", [{}, {"index": 0, "id": "x"}], ids=["bare", "labelled"])
def test_long_run_of_fragments_is_read_in_time(piece, labels):
    body = chat_body([labels | {"function": {"name": "add", "arguments": piece}}] * 30_000)

    within_time(read_all, CHAT, [[body]])


@pytest.mark.slow
@pytest.mark.parametrize("depth", DEPTHS)
def test_deep_nesting_in_a_written_call_ends_in_an_answer(server, depth):
    forms = ['<tool_call>{"name": "add", "arguments": {"a": %s}}</tool_call>', "[add(a=%s)]", "%s"]
    forms += ["<function=add><parameter=a>%s</parameter></function>", "call:add{a:%s}"]
    for form, (opener, closer) in itertools.product(forms, NESTS):
        server.script(
            CHAT.stream(Turn(form % f"{opener * depth}1{closer * depth}")), CHAT.stream(Turn("No."))
        )
        run = Agent(CHAT.model(server.url, context_window=10**6), [add], grounding="off").run("Go")

        assert run.status == "answered", form


@wires
@pytest.mark.parametrize("depth", [DEPTHS[2], *(pytest.param(d, marks=pytest.mark.slow) for d in DEPTHS[3:])])
@pytest.mark.parametrize("place", ["arguments", "thinking", "error"])
def test_deep_nesting_in_a_reply_ends_in_an_answer_or_a_clear_failure(wire, server, depth, place):
    turn = Turn(calls=[("add", {"a": "NEST" if place == "arguments" else 1})], thought="Hm.")
    text = json.dumps({"error": {"details": "NEST"}} if place == "error" else wire.whole(turn))
    text = text.replace('"signature"', '"more": "NEST", "signature"').replace("[], ", '"NEST", ')
    if place == "thinking":
        text = text.replace('"tool_calls"', '"extra_content": "NEST", "tool_calls"')
    nest = "[" * depth + "]" * depth
    body = text.replace('\\"NEST\\"', nest).replace('"NEST"', nest)
    server.script(Raw([body], 400 if place == "error" else 200), wire.stream(Turn("No.")))
    run = Agent(wire.model(server.url, context_window=10**6), [add]).run("Go")

    assert run.answer == "No." or (run.status == "failed" and run.reason.startswith(wire.provider))


@wires
def test_half_a_character_anywhere_in_a_reply_does_not_spoil_the_next_request(wire, server):
    turn = Turn("So \ud83d", [("add", {"a": "\ud83d"})], thought="Hm \ud83d", call_id="\ud83d{}")
    server.script(wire.stream(turn), wire.stream(Turn("No.")))

    assert Agent(wire.model(server.url), [add]).run("Go").answer == "No."
