"""What holds for every HTTP adapter, seen from the Agent on one side and the wire on the other."""

import json
import re
from dataclasses import replace

import pytest
from pydantic import BaseModel
from wire_formats import ADDING, CHAT, CLOUDS, FORMATS, KEY, MESSAGES, OLLAMA, Turn, add
from wire_server import Raw, plain

from surefoot import Agent, Price, Tool, Usage, tool

pytestmark = pytest.mark.parametrize("wire", FORMATS + CLOUDS, ids=repr)


def agent_for(wire, server, *turns, tools=(add,), settings=(), **options):
    server.script(*(wire.stream(turn) if isinstance(turn, Turn) else turn for turn in turns))
    return Agent(wire.model(server.url, **dict(settings)), tools, **options)


def test_parallel_calls_go_out_and_come_back_paired_on_one_connection(wire, server):
    both = Turn("Adding.", [("add", {"a": 2, "b": 3}), ("add", {"a": 7})])
    run = agent_for(wire, server, both, Turn("5 and 7, naïvely ✓"), instructions="Be brief.").run("Sums?")

    assert (run.status, run.answer, run.usage) == ("answered", "5 and 7, naïvely ✓", Usage(200, 20))
    first, second = server.seen
    assert (first.path, *wire.asks(first)) == (wire.path, "test", KEY, True)
    assert "Be brief." in json.dumps(first.body)
    assert wire.tools(first.body)["add"]["required"] == ["a"]
    (one, *made_one), (two, *made_two) = wire.calls(second.body)
    assert [tuple(made_one), tuple(made_two)] == both.calls
    assert wire.results(second.body) == [(one, "5"), (two, "7")]
    assert first.port == second.port


def test_text_is_streamed_and_thinking_is_not(wire, server):
    events = list(agent_for(wire, server, Turn("Hello there", thought="secret-plan")).stream("Hi"))

    assert [event.text for event in events if event.type == "text_delta"] == ["Hello", " there"]


def test_server_that_ignores_stream_works(wire, server):
    pretty = Raw([json.dumps(wire.whole(Turn("It is 5.")), indent=2).replace("\n", "\r\n")])
    run = agent_for(wire, server, plain(wire.whole(ADDING)), pretty).run("2 + 3?")

    assert (run.answer, run.calls[0].result, run.usage) == ("It is 5.", "5", Usage(200, 20))


@pytest.mark.parametrize("thought", ["", "signed"])
@pytest.mark.parametrize("call_id", ["", "same"])
def test_missing_or_repeated_ids_are_made_distinct(wire, server, call_id, thought):
    turn = Turn(calls=[("add", {"a": 1}), ("add", {"a": 2})], call_id=call_id, thought=thought)
    agent_for(wire, server, turn, replace(turn, calls=[("add", {"a": 3})]), Turn("Done.")).run("Go")

    ids = [made[0] for made in wire.calls(server.bodies[-1])]
    assert len(set(ids)) == 3
    assert all(re.fullmatch(r"[\w-]{1,40}", each) for each in ids)
    assert wire.results(server.bodies[-1]) == list(zip(ids, "123", strict=True))


def test_thinking_goes_back_after_a_resume_and_each_request_extends_the_last(wire, server):
    agent = agent_for(wire, server, replace(ADDING, thought="signed-thought"), Turn("5."), Turn("Yes."))
    agent.resume(agent.run("2 + 3?").id, "Sure?")

    _, second, third = map(wire.history, server.bodies)
    assert "signed-thought" in json.dumps(second)
    assert third[: len(second)] == second
    assert wire.calls(server.bodies[-1])[0][0] == "srv_0"


def test_thinking_is_withheld_from_another_provider(wire, server):
    other = CHAT if wire is MESSAGES else MESSAGES
    bad = Turn(calls=[("add", {"a": "many"})], thought="signed-thought")
    run = agent_for(wire, server, bad, other.stream(Turn("Done.")), fallback=other.model(server.url)).run(
        "Go"
    )

    assert (run.status, server.seen[1].path) == ("answered", other.path)
    assert "signed-thought" not in json.dumps(server.bodies[1])
    assert other.calls(server.bodies[1])[0][0] == other.results(server.bodies[1])[0][0]


def test_call_written_as_text_is_run_and_goes_back_as_a_call(wire, server):
    written = Turn('<think>Add them.</think>\n{"name": "add", "arguments": {"a": 1}}', thought="signed")
    run = agent_for(wire, server, written, Turn("1.")).run("Go")

    assert [(call.result, call.recovered) for call in run.calls] == [("1", True)]
    ((call_id, name, _),) = wire.calls(server.bodies[1])
    assert (name, wire.results(server.bodies[1])) == ("add", [(call_id, "1")])


def test_forbidden_tool_names_are_mapped_and_mapped_back(wire, server):
    names = ["files.read", "files_read", "x" * 70 + "1", "x" * 70 + "2"]
    schema = {"type": "object", "properties": {}}
    tools = [
        Tool(name=n, description="A tool.", parameters=schema, function=lambda: "ok", effect="read")
        for n in names
    ]

    def call_all(body):
        return wire.stream(Turn(calls=[(name, {}) for name in wire.tools(body)]))

    run = agent_for(wire, server, call_all, Turn("Done."), tools=tools).run("Go")

    sent = list(wire.tools(server.bodies[0]))
    assert all(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name) for name in sent)
    assert [(call.name, call.outcome) for call in run.calls] == [(name, "ok") for name in names]
    assert [name for _, name, _ in wire.calls(server.bodies[1])] == sent


def test_call_cut_off_by_the_cap_is_not_run(wire, server):
    cap = {"max_output_tokens": 50}
    run = agent_for(wire, server, replace(ADDING, cut=True), Turn("Sorry."), settings=cap).run("Go")

    assert wire.cap(server.bodies[0]) == 50
    assert (run.status, [call.outcome for call in run.calls if call.outcome == "ok"]) == ("answered", [])
    assert len(wire.calls(server.bodies[1])) == len(wire.results(server.bodies[1]))


def test_answer_cut_off_by_the_cap_is_marked(wire, server):
    run = agent_for(wire, server, Turn("It was a dark and", cut=True)).run("A story?")

    assert (run.answer, run.incomplete) == ("It was a dark and", True)


def test_reply_of_only_thinking_is_nudged_once_and_then_fails(wire, server):
    run = agent_for(wire, server, Turn("<think>Hmm.", thought="signed")).run("Go")

    assert (run.status, len(server.seen)) == ("failed", 2)


def test_empty_result_is_never_sent_as_empty_content(wire, server):
    silent = tool(name="add", effect="read", description="Say nothing.")(lambda a, b: "")
    agent_for(wire, server, ADDING, Turn("Done."), tools=[silent]).run("Go")

    assert wire.results(server.bodies[1])[0][1].strip()


def test_structured_output_is_asked_for_corrected_and_parsed(wire, server):
    class Sum(BaseModel):
        total: int

    run = agent_for(wire, server, ADDING, Turn("Five."), Turn('{"total": 5}'), output=Sum).run("2 + 3?")

    assert run.output == Sum(total=5)
    assert all("total" in json.dumps(body) for body in server.bodies)
    formats = '"(response_format|responseJsonSchema)"'
    assert not any("format" in b or re.search(formats, json.dumps(b)) for b in server.bodies if "tools" in b)


def test_list_is_an_output_though_some_servers_take_only_an_objects_schema(wire, server):
    run = agent_for(wire, server, Turn("[2, 3]"), tools=(), output=list[int]).run("Two primes?")

    assert run.output == [2, 3]
    assert not server.bodies[0].keys() & {"text", "response_format"}


def test_given_history_reaches_the_server_with_its_calls_paired(wire, server):
    first = agent_for(wire, server, ADDING, Turn("5.")).run("2 + 3?")
    run = agent_for(wire, server, ADDING, Turn("Still 5.")).run("Again?", history=first.history)

    ids = [made[0] for made in wire.calls(server.bodies[-1])]
    assert (run.status, len(set(ids))) == ("answered", 2)
    assert wire.results(server.bodies[-1]) == [(each, "5") for each in ids]


def test_main_model_cannot_call_when_it_only_writes_the_answer(wire, server):
    small = wire.model(server.url, "small")
    run = agent_for(wire, server, ADDING, Turn("Enough."), Turn("It is 5."), tool_model=small).run("2 + 3?")

    assert ([wire.asks(seen)[0] for seen in server.seen], run.answer) == (
        ["small", "small", "test"],
        "It is 5.",
    )
    assert wire.forbids_calls(server.bodies[-1])


def test_options_and_headers_reach_the_server(wire, server):
    options = {"seed": 7, "extra_headers": {"X-Team": "blue"}, "timeout": 30}
    agent_for(wire, server, Turn("Hi."), settings={"options": options}).run("Hi")

    (seen,) = server.seen
    fields = seen.body.get("options") or seen.body.get("generationConfig") or seen.body
    assert (fields["seed"], seen.headers["x-team"]) == (7, "blue")
    assert not re.search("extra_headers|timeout|region|project", json.dumps(seen.body))


def test_cached_tokens_are_priced_alike_from_inclusive_and_exclusive_counts(wire, server):
    turn = Turn("Hi.", prompt=1_000, cached=900, output=0)
    run = agent_for(wire, server, turn, settings={"price": Price(1, 5, cache_read=0.1)}).run("Hi")

    assert run.cost_usd == pytest.approx(0.001 if wire is OLLAMA else 0.00019)  # Ollama reports no cache.
