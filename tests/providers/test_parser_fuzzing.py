"""Seeded damage to streams and to calls in text. The parsers are driven directly, for thousands of cases."""

import asyncio
import itertools
import json
import random

import httpx2
import pytest
from test_text_calls import DIALECTS
from wire_formats import CHAT, FORMATS, MESSAGES, OLLAMA, RESPONSES, Turn

from surefoot.core.events import plain
from surefoot.models.anthropic_messages import MessagesReader
from surefoot.models.ollama import OllamaReader
from surefoot.models.openai_chat import ChatReader
from surefoot.models.openai_responses import ResponsesReader
from surefoot.models.text_calls import recover
from surefoot.models.wire.failures import BadStream, ServerError
from surefoot.models.wire.names import ToolNames
from surefoot.models.wire.reader import read_reply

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
            return await read_reply(httpx2.Response(200, content=arriving(chunks)), reader)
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
