"""What a provider has decided against is not asked again, of it or of the fallback."""

from typing import get_args

import pytest
from openai.types.responses import ResponseError
from wire_formats import CHAT, MESSAGES, RESPONSES, Turn, add
from wire_server import Raw, plain, sse

from surefoot import Agent
from surefoot.testing import ScriptedModel

PASSING = ["server_error", "rate_limit_exceeded", "vector_store_timeout"]
LASTING = [code for code in get_args(ResponseError.model_fields["code"].annotation) if code not in PASSING]


def failed(code, message="No."):
    response = {"status": "failed", "error": {"code": code, "message": message}}
    return Raw(sse({"type": "response.failed", "response": response}))


def run_once(wire, server, response):
    server.script(response)
    fallback = ScriptedModel(["Done elsewhere."])
    run = Agent(wire.model(server.url), [add], fallback=fallback).run("Go")
    assert (len(server.seen), fallback.requests) == (1, [])
    return run


@pytest.mark.parametrize("code", [*LASTING, "cyber_policy"])
def test_failed_response_is_final(server, code):
    run = run_once(RESPONSES, server, failed(code, "Blocked: an invalid tool call."))

    assert run.status == "failed" and "Blocked" in run.reason
    assert ("policy stopped" in run.reason) == ("policy" in code or "residency" in code)


@pytest.mark.parametrize("code", [*PASSING, "server_is_overloaded"])
def test_passing_failure_is_still_retried(server, code):
    server.script(failed(code, "See our fair usage policy."), RESPONSES.stream(Turn("Hi.")))

    assert Agent(RESPONSES.model(server.url)).run("Go").answer == "Hi."


STOPS = {
    "an error event": (RESPONSES, Raw(sse({"type": "error", "code": "bio_policy", "message": "No."}))),
    "words of a retry": (RESPONSES, plain({"error": {"code": "bio_policy", "message": "'reasoning'"}}, 400)),
    "a gateway's status": (CHAT, plain({"error": {"code": "data_residency_mismatch"}}, 503)),
    "Azure": (CHAT, Raw(sse({"error": {"code": "content_filter", "message": "Filtered."}}))),
    "Alibaba": (CHAT, Raw(sse({"error": {"code": "data_inspection_failed", "message": "No."}}))),
    "OpenRouter": (CHAT, plain({"error": {"code": 502, "metadata": {"raw": "PROHIBITED_CONTENT"}}}, 502)),
    "Anthropic": (MESSAGES, Raw(sse(MESSAGES.error("Output blocked by content filtering policy")))),
}


@pytest.mark.parametrize("stop", STOPS)
def test_policy_stop_is_final_however_it_comes(server, stop):
    wire, response = STOPS[stop]

    assert "policy stopped" in run_once(wire, server, response).reason


@pytest.mark.parametrize(
    "ending",
    [
        {"finish_reason": "content_filter: PROHIBITED_CONTENT"},
        {"finish_reason": "RECITATION"},
        {"finish_reason": "sensitive"},
        {"finish_reason": "error", "native_finish_reason": "SAFETY"},
    ],
    ids=str,
)
def test_blocked_reply_is_a_refusal_and_not_an_empty_one(server, ending):
    run_once(CHAT, server, Raw(sse({"choices": [{"delta": {}} | ending]})))


def test_a_models_own_words_about_policy_are_no_stop(server):
    error = {"code": "tool_use_failed", "failed_generation": "add(a=content policy)"}
    server.script(plain({"error": error}, 400), CHAT.stream(Turn("Hi.")))

    assert Agent(CHAT.model(server.url), [add]).run("Go").answer == "Hi."
