"""What is particular to Gemini, Azure, Bedrock and Vertex. They share the contract and fault tests."""

import json
import sys

import pytest
from wire_formats import ADDING, AZURE, BEDROCK, GEMINI, KEY, VERTEX, Turn, add
from wire_server import Raw, plain, sse

from surefoot import Agent, InputError, Model, tool

HI = Turn("Hi.")


@pytest.mark.parametrize(
    ("wire", "module"), [(GEMINI, "google.genai"), (BEDROCK, "boto3"), (VERTEX, "google.auth")]
)
def test_missing_extra_names_the_install_command(wire, module, server, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    assert f'pip install ".[{wire.provider}]"' in Agent(wire.model(server.url)).run("Hi").reason


@pytest.mark.parametrize(
    ("name", "settings", "told"),
    [
        ("gemini:g", {}, "Set GEMINI_API_KEY"),
        ("azure:d", {"base_url": None}, "Set AZURE_OPENAI_ENDPOINT"),
        ("azure:d", {}, "Set AZURE_OPENAI_API_KEY"),
        ("bedrock:c", {}, "Set AWS_REGION"),
        ("bedrock:c", {"options": {"region": "r"}}, "cannot sign in"),
        ("vertex:c", {}, "Set CLOUD_ML_REGION"),
        ("vertex:c", {"options": {"region": "r"}}, "gcloud auth"),
        ("vertex:c", {"options": {"region": "r"}, "api_key": KEY}, "Set ANTHROPIC_VERTEX_PROJECT_ID"),
    ],
)
def test_missing_setting_is_named(name, settings, told, server):
    run = Agent(Model(name, **{"base_url": server.url} | settings)).run("Hi")
    assert (told in run.reason, server.seen) == (True, [])


def test_region_cannot_change_the_address():
    with pytest.raises(InputError, match="cannot be the region"):
        Agent(Model("bedrock:c", options={"region": "a/b"})).run("Hi")


@pytest.mark.parametrize(
    ("wire", "name"),
    [
        (GEMINI, "gemini-3.5-flash"),
        (AZURE, "gpt-5.5"),
        (BEDROCK, "global.anthropic.claude-haiku-5-5"),
        (VERTEX, "claude-haiku-5-5"),
    ],
)
def test_listed_model_is_priced(wire, name, server):
    server.script(wire.stream(HI))
    assert Agent(wire.model(server.url, name)).run("Hi").cost_usd > 0


@pytest.mark.parametrize(
    "pasted", ["/", "/openai/v1/", "/openai/deployments/d/chat/completions?api-version=2024-10-21"]
)
def test_azure_takes_any_address_that_the_portal_shows(pasted, server, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", server.url + pasted)
    monkeypatch.setenv("AZURE_OPENAI_AD_TOKEN", KEY)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-openai-alone")
    server.script(AZURE.stream(HI))
    assert Agent("azure:d").run("Hi").answer == "Hi."
    assert (server.seen[0].path, *AZURE.asks(server.seen[0])) == (AZURE.path, "d", KEY, True)


def test_bedrock_signs_with_aws_credentials_and_reads_frames_in_any_pieces(server, monkeypatch):
    given = {"AWS_ACCESS_KEY_ID": "AKIATEST", "AWS_SECRET_ACCESS_KEY": KEY, "AWS_REGION": "eu-west-1"}
    for name, value in (given | {"ANTHROPIC_BEDROCK_BASE_URL": server.url}).items():
        monkeypatch.setenv(name, value)
    whole = b"".join(BEDROCK.stream(HI).chunks)
    server.script(Raw([whole[at : at + 7] for at in range(0, len(whole), 7)]))
    assert Agent("bedrock:claude").run("Hi").answer == "Hi."
    signature = server.seen[0].headers["authorization"]
    assert (
        signature.startswith("AWS4-HMAC-SHA256 Credential=AKIATEST/") and "/eu-west-1/bedrock/" in signature
    )


def test_bedrock_retries_a_damaged_frame_or_throttling_but_not_a_refusal_inside_the_stream(server):
    damaged = BEDROCK.stream(HI).chunks[0][:-1] + b"?"
    errors = [
        BEDROCK.binary({"message": "No."}, kind) for kind in ("throttlingException", "validationException")
    ]
    server.script(*(Raw([frame]) for frame in (damaged, *errors)))
    assert ("request was refused" in Agent(BEDROCK.model(server.url)).run("Hi").reason, len(server.seen)) == (
        True,
        3,
    )


def test_gemini_request_fits_the_sdks_types_and_keeps_the_arguments_own_names(server):
    from google.genai import types

    look = tool(lambda order_id: "Found.", name="look")
    server.script(GEMINI.stream(Turn(calls=[("look", {"order_id": "A"})])), GEMINI.stream(HI))
    options = {"thinkingConfig": {"thinkingLevel": "LOW"}, "safetySettings": []}
    Agent(GEMINI.model(server.url, options=options), [look]).run("Go")

    body = server.bodies[1]
    assert (
        GEMINI.calls(body)[0][2] == {"order_id": "A"}
        and "order_id" in GEMINI.tools(body)["look"]["properties"]
    )
    assert body["contents"][1]["parts"][0]["thoughtSignature"] == "skip_thought_signature_validator"
    assert types.Tool.model_validate(body["tools"][0]).function_declarations[0].name == "look"
    assert (
        types.GenerationConfig.model_validate(body["generationConfig"]).thinking_config.thinking_level
        == "LOW"
    )
    assert [types.Content.model_validate_json(json.dumps(one)).role for one in body["contents"]] == [
        "user",
        "model",
        "user",
    ]


@pytest.mark.parametrize(
    "event", [{"promptFeedback": {"blockReason": "SAFETY"}}, {"candidates": [{"finishReason": "SAFETY"}]}]
)
def test_geminis_block_is_a_refusal_that_no_fallback_dodges(event, server):
    server.script(Raw([*GEMINI.stream(ADDING).chunks[:-1], *sse(event)]))
    run = Agent(GEMINI.model(server.url), [add], fallback=GEMINI.model(server.url, "big")).run("Go")
    assert (run.status, run.calls, "SAFETY" in run.reason, len(server.seen)) == ("failed", [], True, 1)


def test_gemini_is_told_of_a_malformed_call_and_waits_as_its_error_asks(server, waits):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "21s"}]
    server.script(
        plain({"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "details": details}}, 429),
        Raw(sse({"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]})),
        GEMINI.stream(HI),
    )
    assert (Agent(GEMINI.model(server.url), [add]).run("Go").answer, waits) == ("Hi.", [21])
    assert "could not be read" in json.dumps(server.bodies[-1])
