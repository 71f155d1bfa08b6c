"""Real exchanges with each API, replayed. The expected values were read from the recordings themselves."""

import json

import pytest
from wire_formats import CHAT, MESSAGES, OLLAMA, RESPONSES, add
from wire_server import Raw

from surefoot import Agent, Usage

FORMATS = {
    "anthropic": MESSAGES,
    "ollama": OLLAMA,
    "openai-chat": CHAT,
    "openai-compatible": CHAT,
    "openai-responses": RESPONSES,
}
LABELS = "lookup_harbor_label lookup_orchard_label"
LIMITED, TOO_LONG = "rate limit", "too long"

# For each exchange: the calls' names, the stop reason, and uncached input, output, cache read and cache
# write tokens. Or else words of the error.
EXPECTED = {
    "anthropic/cache_read_and_write": [("", "end", 3, 406, 1111), ("", "end", 3, 33, 1111, 418)],
    "anthropic/empty_end_turn_after_tool": [("notify", "tool_calls", 628, 53), ("", "end", 697, 2)],
    "anthropic/error_400_prompt_too_long": [TOO_LONG],
    "anthropic/parallel_tools": [("retrieve_entity_info " * 4, "tool_calls", 423, 202), ("", "end", 771, 77)],
    "anthropic/stream_max_tokens_mid_tool_call": [("make_file", "length", 450, 124)],
    "anthropic/stream_thinking_tool": [("fixed_version", "tool_calls", 598, 92), ("", "end", 707, 89)],
    "ollama/done_reason_length": [("", "length", 42, 24)],
    "ollama/format_with_tools_skips_the_call": [("", "end", 172, 32)],
    "ollama/stream_parallel_tools": [(LABELS, "tool_calls", 262, 473)],
    "ollama/stream_thinking_tool": [("lookup_harbor_label", "tool_calls", 195, 575)],
    "ollama/thinking_tool": [("get_weather", "tool_calls", 234, 535), ("", "end", 810, 245)],
    "openai-chat/cached_tokens_tool_loop": [
        ("lookup_cache_policy " * 2, "tool_calls", 4466 - 4352, 47, 4352),
        ("", "end", 4556 - 4480, 4, 4480),
    ],
    "openai-chat/error_400_unsupported_role": ["does not support 'system'"],
    "openai-chat/length_mid_tool_call": [("file_report", "length", 101, 32)],
    "openai-chat/stream_parallel_tools": [(LABELS, "tool_calls", 157, 45)],
    "openai-chat/stream_refusal": [("", "refusal", 49, 13)],
    "openai-chat/two_sequential_tools": [
        ("lookup_population", "tool_calls", 92, 17),
        ("can_have_dragons", "tool_calls", 118, 18),
        ("", "end", 146, 3),
    ],
    "openai-compatible/deepseek_reasoning_content_tool": [
        ("get_weather", "tool_calls", 381, 82),
        ("", "end", 116, 189, 384),
    ],
    "openai-compatible/gemini_empty_tool_call_id": [
        ("get_current_time", "tool_calls", 35, 109 - 35),
        ("", "end", 66, 100 - 66),
    ],
    "openai-compatible/groq_400_tool_use_failed": [
        "could not parse",
        ("get_something_by_name", "tool_calls", 301, 52),
        ("", "end", 80, 96, 256),
    ],
    "openai-compatible/llamacpp_400_context_overflow": [TOO_LONG],
    "openai-compatible/openrouter_429": [LIMITED] * 3,
    "openai-compatible/openrouter_stream_repeated_name_no_finish_reason": [
        ("llm_version", "tool_calls", 57, 17),
        ("", "end", 107, 15),
    ],
    "openai-responses/encrypted_reasoning_tools": [
        ("lookup_population", "tool_calls", 94, 85),
        ("can_have_dragons", "tool_calls", 192, 21),
        ("", "end", 227, 24),
    ],
    "openai-responses/error_400_context_exceeded": [TOO_LONG],
    "openai-responses/parallel_tools": [
        ("weather best_language_to_learn", "tool_calls", 112, 284),
        ("", "end", 426, 385),
    ],
    "openai-responses/refusal": [("", "refusal", 43, 11)],
    "openai-responses/stream_incomplete_mid_tool_call": [("add", "length", 83, 16)],
    "openai-responses/stream_reasoning_commentary_tool": [
        ("get_capital", "tool_calls", 63, 69),
        ("", "end", 147, 16),
    ],
}


def exchanges(shared, name):
    return json.loads((shared / "providers" / f"{name}.json").read_text(encoding="utf-8"))["exchanges"]


def replay(exchange):
    return Raw([exchange["body"]], exchange["status"], {"Content-Type": exchange["content_type"]})


def test_every_recording_is_listed(shared):
    found = {f"{path.parent.name}/{path.stem}" for path in (shared / "providers").glob("*/*.json")}

    assert found == EXPECTED.keys()


@pytest.mark.parametrize("name", EXPECTED)
def test_recording_gives_the_right_turn_or_error(shared, server, name):
    agent = Agent(FORMATS[name.partition("/")[0]].model(server.url), [add], max_steps=1)
    for exchange, expected in zip(exchanges(shared, name), EXPECTED[name], strict=True):
        server.script(replay(exchange))
        events = list(agent.stream("Go"))

        if isinstance(expected, str):
            assert events[-1].status == "failed" and expected in events[-1].reason
            continue
        turn = next(event for event in events if event.type == "model_replied")
        names, stop, *tokens = expected
        assert [call.name for call in turn.calls] == names.split()
        assert (turn.stop_reason, turn.usage) == (stop, Usage(*tokens))
        assert stop == "length" or all(isinstance(call.arguments, dict) for call in turn.calls)
        assert "</think>" not in turn.text


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("anthropic/stream_thinking_tool", ["thinking", "signature"]),
        ("openai-responses/stream_reasoning_commentary_tool", ["encrypted_content", "phase"]),
        ("openai-compatible/deepseek_reasoning_content_tool", ["reasoning_content"]),
        ("ollama/thinking_tool", ["thinking"]),
    ],
)
def test_second_request_holds_what_the_recorded_client_sent_back(shared, server, name, kept):
    wire, recorded = FORMATS[name.partition("/")[0]], exchanges(shared, name)
    server.script(*map(replay, recorded))
    Agent(wire.model(server.url), [add]).run("Go")

    theirs, ours = recorded[1]["request"]["body"], server.bodies[1]
    assert [made[1:] for made in wire.calls(ours)] == [made[1:] for made in wire.calls(theirs)]
    for key in kept:
        assert texts_under(key, ours) == texts_under(key, theirs) != []


def texts_under(key, body):
    found = []
    json.loads(json.dumps(body), object_hook=lambda each: found.append(each.get(key)))
    return [value for value in found if isinstance(value, str)]
