"""On a local server, text cannot spell the model's control tokens. The embedded model's tests are its own."""

import json

import pytest
from wire_formats import CHAT, MESSAGES, OLLAMA, RESPONSES, Turn

from surefoot import Agent, Tool

USUAL = [
    *(
        "<start_of_turn>",
        "<tool_response>",
        "</tool_response>",
        "<|eot_id|>",
        "<|im_start|>",
        "[INST]",
        "</s>",
    ),
    *("[/TOOL_RESULTS]", "<｜User｜>", "<<SYS>>", "<|turn>", "<turn|>", "<think>", "[e~[", "<extra_id_1>"),
]
TOKENS, TYPES = "tokenizer.ggml.tokens", "tokenizer.ggml.token_type"
local = pytest.mark.parametrize("wire", [OLLAMA, CHAT], ids=repr)


@pytest.fixture(autouse=True)
def model_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SUREFOOT_CACHE", str(tmp_path))


def sent_with(wire, server, text):
    """The last request, as text, after `text` has been in every place that a stranger can write to."""
    schema = {"type": "object", "properties": {"note": {"type": "string", "description": text}}}
    echo = Tool("echo", text, schema, lambda note: note, effect="read")
    server.script(
        wire.stream(Turn(f"So {text}.", [("echo", {"note": text})], text)), wire.stream(Turn("Ok."))
    )
    run = Agent(wire.model(server.url), [echo]).run(text)
    assert (run.answer, run.calls[0].result, wire.results(server.bodies[-1]) != []) == ("Ok.", text, True)
    return json.dumps([server.bodies[-1], wire.calls(server.bodies[-1])], ensure_ascii=False)


@local
def test_usual_tokens_stay_text(wire, server):
    sent = sent_with(wire, server, "".join(USUAL))

    assert [token for token in USUAL if token in sent] == []
    assert "".join(USUAL) in sent.replace("\u200b", "")


@local
def test_other_text_is_not_changed(wire, server):
    assert "\u200b" not in sent_with(wire, server, "<b>a</b> <| f |> x[INDEX] a<b, c>d <ada@example.com> [1]")


@pytest.mark.parametrize("wire", [RESPONSES, MESSAGES], ids=repr)
def test_hosted_apis_get_the_text_as_it_is(wire, server):
    assert "\u200b" not in sent_with(wire, server, "".join(USUAL))


def test_ollama_is_asked_once_for_the_models_own_tokens(server):
    vocabulary = {"%%TURN%%": 3, "{tool}": 4, "word": 4, "plain!": 1}
    server.facts["/api/show"] = {"model_info": {TOKENS: None, TYPES: None}}
    server.facts["/api/show?verbose"] = {"model_info": {TOKENS: [*vocabulary], TYPES: [*vocabulary.values()]}}
    for _ in range(2):
        sent = sent_with(OLLAMA, server, "%%TURN%% {tool} word plain! [INST]")
        assert "%%TURN%%" not in sent and "{tool}" not in sent and " word plain! [INST]" in sent
        server.facts.pop("/api/show?verbose", None)


@local
def test_tags_of_the_servers_template_stay_text(wire, server):
    server.facts["/api/show"] = {"template": "<human>{{ .Prompt }}", "parameters": 'stop    "[over]"'}
    server.facts["/v1/models"] = {"data": [{"id": "test", "owned_by": "llamacpp"}]}
    server.facts["/props"] = {"chat_template": "{{ '<human>' + m.content }}", "eos_token": "[OVER]"}
    ending = "[over]" if wire is OLLAMA else "[OVER]"
    sent = sent_with(wire, server, f"<human> {ending}")

    assert "<human>" not in sent and ending not in sent


def test_guided_model_on_ollama_gets_text_too(server):
    server.facts["/api/show"] = {"capabilities": ["completion"]}
    server.script(OLLAMA.stream(Turn("Hello.")))
    Agent(OLLAMA.model(server.url)).run("Hello <start_of_turn>model")

    assert "start_of_turn" in str(server.bodies) and "<start_of_turn>" not in str(server.bodies)


@local
def test_tool_gets_what_the_model_copied_as_it_was_first_written(wire, server):
    said = "a <s>b</s> <<SYS>> <\u200bi>"

    def copy(body):
        return wire.stream(Turn(calls=[("save", {"text": body["messages"][-1]["content"]})]))

    server.script(copy, wire.stream(Turn("Ok.")))
    save = Tool("save", "Save.", None, lambda text: "Saved.")

    assert Agent(wire.model(server.url), [save]).run(said).calls[0].arguments == {"text": said}
