"""What is particular to one provider: its address, window, price and request."""

import json
import subprocess
import sys
from dataclasses import replace
from typing import Annotated

import pytest
from pydantic import Field
from wire_formats import ADDING, CHAT, MESSAGES, OLLAMA, RESPONSES, Turn, add
from wire_server import Raw, plain, sse

from surefoot import Agent, InputError, tool

HI = Turn("Hi.")


def test_total_is_each_models_own_tokens_at_its_own_listed_price(server):
    server.script(
        MESSAGES.stream(Turn(calls=[("subtract", {})], prompt=1_000, output=100)),
        RESPONSES.stream(Turn("Done.", prompt=2_000, cached=1_500, output=200)),
    )
    cheap, strong = MESSAGES.model(server.url, "claude-haiku-4-5"), RESPONSES.model(server.url, "gpt-5.5")
    run = Agent(cheap, [add], fallback=strong).run("Go")

    assert run.status == "answered"
    assert run.cost_usd == pytest.approx((1_000 * 1 + 100 * 5 + 500 * 5 + 1_500 * 0.5 + 200 * 30) / 1e6)


@pytest.mark.parametrize(
    ("wire", "name", "cost"),
    [
        (OLLAMA, "qwen3:8b", 0),
        (OLLAMA, "gpt-oss:120b-cloud", None),
        (CHAT, "gpt-5.5", None),
        (MESSAGES, "claude-unheard-of", None),
    ],
)
def test_local_model_is_free_and_an_unknown_price_is_not(server, wire, name, cost):
    server.script(wire.stream(HI))

    assert Agent(wire.model(server.url, name)).run("Hi").cost_usd == cost
    if cost is None:
        with pytest.raises(InputError, match="price"):
            Agent(wire.model(server.url, name), max_cost=1).run("Hi")


def test_run_on_loopback_loads_no_sdk_and_no_prices(server):
    server.script(CHAT.stream(HI))
    code = (
        "import sys; from surefoot import Agent, Model;"
        f"print(Agent(Model('openai-chat:test', base_url='{server.url}')).run('Hi').answer, *sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()

    assert printed[0] == "Hi."
    assert not {"openai", "anthropic", "genai_prices", "rich"} & set(printed)


@pytest.mark.parametrize("wire", [RESPONSES, MESSAGES], ids=repr)
def test_hosted_key_and_address_come_from_the_environment(wire, server, monkeypatch):
    server.script(wire.stream(HI))
    agent, prefix = Agent(f"{wire.provider}:test"), wire.provider.upper()
    monkeypatch.setenv(f"{prefix}_BASE_URL", server.url + wire.base)
    run = agent.run("Hi")
    assert run.status == "failed" and f"Set {prefix}_API_KEY" in run.reason

    monkeypatch.setenv(f"{prefix}_API_KEY", "sk-from-the-environment")
    assert agent.resume(run.id).answer == "Hi."
    assert [seen.headers["authorization"] for seen in server.seen] == ["Bearer sk-from-the-environment"]


@pytest.mark.parametrize(
    ("wire", "address", "path"),
    [
        (CHAT, " 127.0.0.1:{}/v1/ ", CHAT.path),
        (CHAT, "http://localhost:{}/v1/chat/completions?api-version=1", CHAT.path + "?api-version=1"),
        (RESPONSES, "http://127.0.0.1:{}/v1?api-version=1", RESPONSES.path + "?api-version=1"),
        (MESSAGES, "http://127.0.0.1:{}/gateway/v1/", "/gateway/v1/messages"),
        (OLLAMA, "0.0.0.0:{}", OLLAMA.path),
        (OLLAMA, ":{}", OLLAMA.path),
        (OLLAMA, "http://localhost:{}/v1", OLLAMA.path),
    ],
)
def test_address_is_read_as_people_type_it_and_passes_by_the_proxy(
    server, dead_url, monkeypatch, wire, address, path
):
    monkeypatch.setenv("HTTP_PROXY", dead_url)
    server.script(wire.stream(HI))
    Agent(wire.model("", base_url=address.format(server.server_port))).run("Hi")

    assert [seen.path for seen in server.seen] == [path]


@pytest.mark.parametrize(
    ("wire", "facts", "trimmed"),
    [
        (CHAT, {}, False),
        (CHAT, {"/v1/models": {"data": "nonsense"}}, False),
        (CHAT, {"/v1/models": {"data": [{"id": "other"}, {"id": "test", "max_model_len": 2048}]}}, True),
        (CHAT, {"/v1/models": {"data": [{"id": "any.gguf", "meta": {"n_ctx": 2048}}]}}, True),
        (CHAT, {"/v1/models": {"data": [{"id": "test:latest", "owned_by": "library"}]}}, True),
        (
            CHAT,
            {
                "/v1/models": {"data": [{"id": "test", "owned_by": "library"}]},
                "/api/ps": {"models": [{"name": "test", "context_length": 32_768}]},
            },
            False,
        ),
        (MESSAGES, {"/v1/models/test": {"max_input_tokens": 2048}}, True),
        (OLLAMA, {"/api/show": {"model_info": {"llama.context_length": 2048}}}, True),
        (OLLAMA, {"/api/show": {"model_info": 7}}, False),
    ],
)
def test_window_is_looked_up_or_else_a_default(server, wire, facts, trimmed):
    wordy = tool(name="add", effect="read", description="Ramble.")(lambda a, b: "word " * 3_000)
    server.facts = facts
    server.script(wire.stream(ADDING), wire.stream(HI))
    kinds = [event.type for event in Agent(wire.model(server.url), [wordy]).stream("Go")]

    assert (len(server.seen), "trimmed" in kinds) == (2, trimmed)


def test_next_run_is_spared_the_look_up_unless_it_failed(server):
    wordy = tool(name="add", effect="read", description="Ramble.")(lambda a, b: "word " * 3_000)
    agent, trimmed = Agent(CHAT.model(server.url), [wordy]), []
    for facts in ({}, {"/v1/models": {"data": [{"id": "test", "max_model_len": 2048}]}}, {}):
        server.facts = facts
        server.script(CHAT.stream(ADDING), CHAT.stream(HI))
        trimmed.append("trimmed" in [event.type for event in agent.stream("Go")])
    assert trimmed == [False, True, True]
    assert "word " * 3_000 not in server.bodies[-1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("settings", "shown", "context"),
    [
        ({}, {"model_info": {"qwen3.context_length": 262_144}}, 16_384),
        ({}, {"parameters": "top_k 20\nnum_ctx    65536"}, 65_536),
        ({"context_window": 9_000}, {"parameters": "num_ctx 65536"}, 9_000),
        ({"options": {"num_ctx": 9_000}}, {"model_info": {"llama.context_length": 8_192}}, 8_192),
    ],
)
def test_ollama_is_given_its_context_size_and_may_not_trim(server, settings, shown, context):
    server.facts["/api/show"] = shown
    server.script(OLLAMA.stream(HI))
    Agent(OLLAMA.model(server.url, **settings)).run("Hi")

    (body,) = server.bodies
    assert (body["options"]["num_ctx"], body["truncate"], body["shift"]) == (context, False, False)


def test_bounds_reach_an_ollama_model_in_the_description(server):
    def rate(
        stars: Annotated[int, Field(ge=1, le=5)], note: Annotated[str, Field(max_length=9)] | None = None
    ):
        """Rate it."""

    server.script(OLLAMA.stream(HI))
    Agent(OLLAMA.model(server.url), [rate]).run("Hi")

    stars, note = OLLAMA.tools(server.bodies[0])["rate"]["properties"].values()
    assert "minimum: 1" in stars["description"] and "maximum: 5" in stars["description"]
    assert "maxLength: 9" in note["description"]


def test_ollama_model_that_is_not_pulled_gets_the_command(server):
    server.script(OLLAMA.failure(404, "model 'qwen3:8b' not found"))

    assert "`ollama pull qwen3:8b`" in Agent(OLLAMA.model(server.url, "qwen3:8b")).run("Hi").reason


@pytest.mark.parametrize(
    "facts", [{}, {"/api/show": {"capabilities": ["completion"]}}], ids=["refused", "shown"]
)
def test_ollama_model_without_tool_support_is_guided(server, facts):
    steps = iter([[{"name": "add", "arguments": {"a": 2, "b": 3}}]])

    def guided(body):
        if "tools" in body:
            return OLLAMA.failure(400, "registry.ollama.ai/library/test does not support tools")
        return OLLAMA.stream(Turn(json.dumps({"calls": next(steps, [])}) if "format" in body else "It is 5."))

    server.facts = facts
    server.script(guided)
    run = Agent(OLLAMA.model(server.url), [add]).run("What is 2 plus 3?")

    assert (run.answer, [call.result for call in run.calls]) == ("It is 5.", ["5"])
    assert sum("tools" in body for body in server.bodies) == (0 if facts else 1)


def test_anthropic_request_caches_and_has_nothing_that_new_models_refuse(server):
    server.script(MESSAGES.stream(Turn(calls=[("add", {"a": "x"}), ("add", {"a": 1})])), MESSAGES.stream(HI))
    Agent(MESSAGES.model(server.url), [add]).run("Go")

    body = server.bodies[1]
    assert body["cache_control"] == {"type": "ephemeral"} and server.seen[1].headers["anthropic-version"]
    assert not body.keys() & {"temperature", "top_p", "top_k", "thinking", "tool_choice"}
    assert [block["is_error"] for block in body["messages"][-1]["content"]] == [True, False]


def test_responses_request_is_not_stored_not_strict_and_keyed_for_the_cache(server):
    server.script(RESPONSES.stream(ADDING), RESPONSES.stream(HI))
    Agent(RESPONSES.model(server.url), [add]).run("Go")

    first, second = server.bodies
    assert (first["store"], first["tools"][0]["strict"]) == (False, False)
    assert first["prompt_cache_key"] == second["prompt_cache_key"]


@pytest.mark.parametrize(
    ("wire", "complaint"),
    [
        (MESSAGES, "This thinking block is bound to a different conversation"),
        (RESPONSES, "The encrypted content for item rs_1 could not be verified"),
    ],
)
def test_thinking_that_the_provider_no_longer_takes_is_dropped(server, wire, complaint):
    server.script(
        wire.stream(replace(ADDING, thought="stale")), wire.failure(400, complaint), wire.stream(HI)
    )
    run = Agent(wire.model(server.url), [add]).run("Go")

    assert run.answer == "Hi."
    assert ["stale" in json.dumps(body) for body in server.bodies] == [False, True, False]


def test_commentary_is_not_the_answer(server):
    def saying(*phases):
        items = [RESPONSES.whole(Turn(phase))["output"][0] | {"phase": phase} for phase in phases]
        return plain(RESPONSES.whole(HI) | {"output": items})

    server.script(saying("commentary"), saying("commentary", "final_answer"))
    run = Agent(RESPONSES.model(server.url)).run("Hi")

    assert (run.answer, run.steps) == ("final_answer", 2)


def test_failed_response_is_retried(server):
    error = {"code": "server_error", "message": "Something broke"}
    server.script(Raw(sse({"type": "response.failed", "response": {"error": error}})), RESPONSES.stream(HI))

    assert Agent(RESPONSES.model(server.url)).run("Hi").answer == "Hi."


@pytest.mark.parametrize("reason", ["refusal", "schema_enforcement_failed"])
def test_calls_of_a_turn_that_anthropic_disowns_are_not_run(server, reason):
    server.script(plain(MESSAGES.whole(ADDING) | {"stop_reason": reason}))
    run = Agent(MESSAGES.model(server.url), [add]).run("Go")

    assert run.status == "failed"
    assert "ok" not in [call.outcome for call in run.calls]


@pytest.mark.parametrize(
    "options",
    [{"timeout": "long"}, {"extra_headers": {"X-Key": "hunter22\n"}}, {"extra_headers": 5}, {"stop": {1}}],
)
def test_unusable_option_is_named(server, options):
    with pytest.raises(InputError, match=next(iter(options))) as raised:
        Agent(CHAT.model(server.url, options=options)).run("Hi")

    assert "hunter22" not in str(raised.value)


def test_secrets_that_a_server_quotes_are_hidden(server):
    server.script(CHAT.failure(400, "Bad: in-the-header in-the-query in-the-password"))
    address = server.url.replace("//", "//me:in-the-password@") + "?key=in-the-query"
    model = CHAT.model("", base_url=address, options={"extra_headers": {"X-Key": "in-the-header"}})

    assert "in-the" not in Agent(model).run("Hi").reason
