"""Servers that hold a request to their vendor's own rules, and refuse it in the vendor's words."""

import itertools
import re

import jsonschema
import pytest
from wire_formats import ADDING, CHAT, FORMATS, Turn, add
from wire_server import Raw, sse

from surefoot import Agent, Tool, tool
from surefoot.testing import Reply, ScriptedModel, call


def serve(server, wire, rules, *turns, status=400):
    """Returns the list that gets each complaint."""
    complaints, left = [], iter(turns)

    def respond(body):
        if complaint := next(rules(body), None):
            complaints.append(complaint)
            return wire.failure(status, complaint)
        return turn if isinstance(turn := next(left), Raw) else wire.stream(turn)

    server.script(respond)
    return complaints


def mistral(body):
    for sent in [made[0] for made in CHAT.calls(body) + CHAT.results(body)]:
        if not re.fullmatch(r"[a-zA-Z0-9]{9}", sent):
            yield f"Tool call id was {sent} but must be a-z, A-Z, 0-9, with a length of 9."
    for before, after in itertools.pairwise(body["messages"]):
        if (before["role"], after["role"]) == ("tool", "user"):
            yield "Unexpected role 'user' after role 'tool'"


def old_mistral(body):
    yield from mistral(body)
    if any(message.get("tool_calls") and message["content"] for message in body["messages"]):
        yield "Assistant message must have either content or tool_calls, but not both."


def gemini(body):
    for message in body["messages"]:
        for made in message.get("tool_calls", ())[:1]:
            signature = made.get("extra_content", {}).get("google", {}).get("thought_signature")
            if signature is None:
                yield "Function call is missing a thought_signature in functionCall parts."
            elif signature not in ("signed", "skip_thought_signature_validator"):
                yield "Corrupted thought signature."


def deepseek(body):
    if any(m["role"] == "assistant" and not m.get("reasoning_content") for m in body["messages"]):
        yield "The `reasoning_content` in the thinking mode must be passed back to the API."


def kimi(body):
    if any(deepseek(body)):
        yield "thinking is enabled but reasoning_content is missing in assistant tool call message at index 2"


def signed(signature):
    made = {"function": {"name": "add", "arguments": '{"a": 7}'}}
    made["extra_content"] = {"google": {"thought_signature": signature}}
    return Raw(sse({"choices": [{"delta": {"tool_calls": [made]}, "finish_reason": "stop"}]}))


def after_another_model(server, name):
    """A history of foreign calls, in which the person speaks straight after a result."""
    first = ScriptedModel([Reply("Adding.", (call("add", a=1), call("add", a=2)))])
    run = Agent(first, [add], max_steps=1).run("Add.")
    return Agent(CHAT.model(server.url, name), [add]).resume(run.id, "Go on.")


KNOWN = [
    (mistral, "mistral-large-latest"),
    (mistral, "mistralai/Devstral-Small-2507"),
    (gemini, "gemini-3-pro-preview"),
    (gemini, "google/gemini-3.5-flash"),
    (deepseek, "deepseek-v4-pro"),
]


@pytest.mark.parametrize(("rules", "name"), KNOWN)
def test_known_model_takes_a_foreign_history_at_the_first_try(server, rules, name):
    complaints = serve(server, CHAT, rules, ADDING, Turn("5."))
    run = after_another_model(server, name)

    ids = [made[0] for made in CHAT.calls(server.bodies[1])]
    assert (run.answer, complaints) == ("5.", [])
    assert len(set(ids)) == 3 and ids == [result[0] for result in CHAT.results(server.bodies[1])]
    first, second = (body["messages"] for body in server.bodies)
    assert second[: len(first)] == first and first[-1] == {"role": "user", "content": "Go on."}


@pytest.mark.parametrize("status", [400, 500])
@pytest.mark.parametrize("rules", [mistral, old_mistral, gemini, deepseek, kimi])
def test_model_under_an_alias_is_learnt_from_its_complaints(server, waits, rules, status):
    complaints = serve(server, CHAT, rules, ADDING, Turn("5."), status=status)

    assert (after_another_model(server, "house-model").answer, waits) == ("5.", [])
    assert 0 < len(complaints) == len(set(complaints))


@pytest.mark.parametrize(("rules", "name"), KNOWN[::2])
def test_fallback_takes_over_in_the_middle_of_a_turn(server, rules, name):
    complaints = serve(server, CHAT, rules, Turn("5."))
    agent = Agent(ScriptedModel([call("add", a="many")]), [add], fallback=CHAT.model(server.url, name))

    assert (agent.run("Add.").answer, complaints) == ("5.", [])


@pytest.mark.parametrize(("rules", "name"), KNOWN[2::2])
def test_run_goes_on_after_a_trim_has_dropped_the_thinking(server, rules, name):
    @tool(effect="read")
    def add(a: int) -> str:
        return "long " * 1_000

    turn = signed("signed") if rules is gemini else Turn(calls=[("add", {"a": 1})], thought="Hm.")
    complaints = serve(server, CHAT, rules, turn, Turn("Long."))
    events = list(Agent(CHAT.model(server.url, name, context_window=1_000), [add]).stream("Go"))

    assert "trimmed" in [event.type for event in events]
    assert (events[-1].answer, complaints) == ("Long.", [])


@pytest.mark.parametrize(("given", "kept"), [("signed", True), ("of another key", False)])
def test_own_signature_goes_back_unless_it_is_refused(server, given, kept):
    serve(server, CHAT, gemini, signed(given), Turn("7."))

    assert Agent(CHAT.model(server.url, "gemini-3-flash"), [add]).run("Go").answer == "7."
    assert (given in str(server.bodies[-1])) == kept


@pytest.mark.parametrize(
    ("name", "field"), [("deepseek-r1", "reasoning_content"), ("gemini-3", "extra_content")]
)
def test_stand_in_is_dropped_for_a_host_that_refuses_it(server, name, field):
    def rules(body):
        if field in str(body):
            yield f"property '{field}' is unsupported"

    serve(server, CHAT, rules, Turn("5."))

    assert after_another_model(server, name).answer == "5."


@pytest.mark.parametrize("rules", [mistral, gemini, deepseek])
def test_complaint_that_never_ends_fails_the_run(server, rules):
    serve(server, CHAT, lambda body: rules(server.bodies[0]))

    assert after_another_model(server, "house-model").status == "failed" and len(server.seen) <= 3


def test_other_models_get_the_history_as_it_is(server):
    server.script(CHAT.stream(Turn("5.")))
    after_another_model(server, "qwen3")

    _, _, calling, *rest = server.bodies[0]["messages"]
    assert [message["role"] for message in rest] == ["tool", "tool", "user"]
    assert calling.keys() == {"role", "content", "tool_calls"} and "extra_content" not in str(calling)
    assert [made["id"] for made in calling["tool_calls"]] == ["call_1", "call_2"]


def having(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
BY_ID, BY_MAIL = having("id", id=NUMBER), having("mail", mail=TEXT)
KINDS = [having("kind", "id", kind={"const": "a"}, id=NUMBER), having("kind", kind={"const": "b"}, mail=TEXT)]
BOTH = {"id": 1, "mail": "a"}
# Each has arguments that fit, and others that only the original refuses.
SCHEMAS = {
    "anyOf": ({"anyOf": [BY_ID, BY_MAIL]}, {"mail": "a"}, {}),
    "oneOf": (having(id=NUMBER, mail=TEXT) | {"oneOf": [having("id"), having("mail")]}, {"id": 1}, BOTH),
    "allOf": ({"allOf": [BY_ID, BY_MAIL]}, BOTH, {"id": 1}),
    "tagged": ({"oneOf": KINDS}, {"kind": "b", "mail": "a"}, {"kind": "a"}),
    "nested": (
        {"allOf": [{"anyOf": [{"$ref": "#/$defs/i"}, BY_MAIL]}], "$defs": {"i": BY_ID}},
        {"id": 1},
        {},
    ),
    "not": (having(id=NUMBER, mail=TEXT) | {"not": {"required": ["id", "mail"]}}, {"id": 1}, BOTH),
}


@pytest.mark.parametrize("name", SCHEMAS)
@pytest.mark.parametrize("wire", FORMATS, ids=repr)
def test_alternatives_at_the_top_are_sent_flat_and_still_checked(wire, server, name):
    def rules(body):
        if wire.tools(body)["find"].keys() & {"anyOf", "oneOf", "allOf", "not"}:
            yield "input_schema does not support oneOf, allOf, or anyOf at the top level"

    schema, right, wrong = SCHEMAS[name]
    find = Tool("find", "Find a customer.", schema, lambda **_: "Ada", effect="read")
    complaints = serve(server, wire, rules, Turn(calls=[("find", wrong), ("find", right)]), Turn("Ada."))
    run = Agent(wire.model(server.url), [find]).run("Go")

    sent = wire.tools(server.bodies[-1])["find"]
    assert [made.outcome for made in run.calls] == ["invalid", "ok"] and len(complaints) == (wire is CHAT)
    assert sent["type"] == "object" and sent["properties"].keys() >= {"id", "mail"}
    assert "must also fit" in str(server.bodies[-1]["tools"])
    jsonschema.validate(right, sent)
