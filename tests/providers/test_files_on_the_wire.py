"""Images and PDFs in each API's own form, which is checked against the vendor's types where it has them."""

import json

import pytest
from pydantic import TypeAdapter
from sample_files import PDF, PDF64, PNG, PNG64
from wire_formats import AZURE, BEDROCK, CHAT, GEMINI, MESSAGES, OLLAMA, RESPONSES, VERTEX, Turn

from surefoot import Agent, File, tool

PICTURE, PAPER = File(PNG, "image/png"), File(PDF, "application/pdf", "bill.pdf")
PNG_URL, PDF_URL = f"data:image/png;base64,{PNG64}", f"data:application/pdf;base64,{PDF64}"
SCANNING = Turn(calls=[("scan", {}), ("scan", {})])


def sent(wire, server, returned=PAPER, name="test"):
    server.script(wire.stream(SCANNING), wire.stream(Turn("Seen.")))
    agent = Agent(wire.model(server.url, name), [tool(lambda: returned, name="scan")])
    assert agent.run("Look", files=[PICTURE]).answer == "Seen."
    return wire.history(server.bodies[-1])


@pytest.mark.parametrize("wire", [MESSAGES, BEDROCK, VERTEX], ids=repr)
def test_messages_api(wire, server):
    from anthropic.types import DocumentBlockParam, ImageBlockParam

    asked, _, results = sent(wire, server)
    image, document = asked["content"][0], results["content"][0]["content"][0]
    assert TypeAdapter(ImageBlockParam).validate_python(image)["source"]["data"] == PNG64
    assert TypeAdapter(DocumentBlockParam).validate_python(document)["source"]["data"] == PDF64


@pytest.mark.parametrize("wire", [RESPONSES, AZURE], ids=repr)
def test_responses_api(wire, server):
    from openai.types.responses import ResponseInputFileContentParam, ResponseInputImageParam

    asked, *_, result = sent(wire, server)
    assert TypeAdapter(ResponseInputImageParam).validate_python(asked["content"][1])["image_url"] == PNG_URL
    assert (
        TypeAdapter(ResponseInputFileContentParam).validate_python(result["output"][1])["file_data"]
        == PDF_URL
    )


def test_chat_completions_sends_a_tools_files_after_all_the_results(server):
    _, asked, *step, files = sent(CHAT, server)
    assert asked["content"][1] == {"type": "image_url", "image_url": {"url": PNG_URL}}
    assert [message["role"] for message in (*step, files)] == ["assistant", "tool", "tool", "user"]
    assert (
        files["content"][1::2]
        == [{"type": "file", "file": {"filename": "bill.pdf", "file_data": PDF_URL}}] * 2
    )


@pytest.mark.parametrize("name", ["gemini-2.5-flash", "gemini-3.5-flash"])
def test_gemini(server, name):
    from google.genai.types import Content

    asked, _, results = (
        Content.model_validate_json(json.dumps(one)) for one in sent(GEMINI, server, name=name)
    )
    parts = (
        results.parts[2:] if "2.5" in name else [part.function_response.parts[0] for part in results.parts]
    )
    assert [part.inline_data.data for part in (asked.parts[1], *parts)] == [PNG, PDF, PDF]


def test_ollama_sends_images_only_to_a_model_with_vision(server):
    server.facts["/api/show"] = {"capabilities": ["completion", "tools"]}
    assert "cannot see image/png" in Agent(OLLAMA.model(server.url)).run("Look", files=[PICTURE]).reason
    server.facts["/api/show"]["capabilities"].append("vision")
    assert "cannot see bill.pdf" in Agent(OLLAMA.model(server.url)).run("Look", files=[PAPER]).reason
    assert not server.seen
    _, asked, *_, result = sent(OLLAMA, server, PICTURE)
    assert asked["images"] == result["images"] == [PNG64]


def test_server_that_takes_no_images_refuses_the_persons_and_goes_on_without_a_tools(server, waits):
    def reply(body):
        if PNG64 in json.dumps(body):
            return CHAT.failure(
                500, "image input is not supported - hint: you may need to provide the mmproj"
            )
        return CHAT.stream(Turn(body["messages"][-1]["content"]) if CHAT.calls(body) else SCANNING)

    server.script(reply)
    agent = Agent(CHAT.model(server.url), [tool(lambda: PICTURE, name="scan")])
    assert "a file was refused (image input is not" in agent.run("Look", files=[PICTURE]).reason
    assert ("You cannot see image/png" in agent.run("Scan").answer, waits) == (True, [])


def test_messages_api_gets_no_file_in_a_result_that_is_marked_as_an_error(server):
    server.script(MESSAGES.stream(SCANNING), MESSAGES.stream(Turn("Seen.")))
    scan = tool(lambda: 1 / 0, name="scan")
    Agent(MESSAGES.model(server.url), [scan], after_call=lambda call, ctx: [call.result, PICTURE]).run("Go")
    result = MESSAGES.history(server.bodies[-1])[-1]["content"][0]
    assert (result["content"][0]["type"], result["is_error"]) == ("image", False)
