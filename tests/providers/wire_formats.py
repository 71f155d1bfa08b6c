"""Each API's way of writing a turn and a history, from its documentation and not from our adapters."""

import base64
import json
import struct
import zlib
from dataclasses import dataclass

from wire_server import Raw, plain, sse

from surefoot import Model, tool

KEY = "sk-planted-0123456789"


@tool(effect="read")
def add(a: int, b: int = 0) -> int:
    """Add two numbers."""
    return a + b


@dataclass
class Turn:
    """Calls are pairs of a name and arguments. `prompt` includes the `cached` tokens."""

    text: str = ""
    calls: tuple = ()
    thought: str = ""
    cut: bool = False
    prompt: int = 100
    cached: int = 0
    output: int = 10
    call_id: str = "srv_{}"

    def numbered(self):
        return [
            (i, self.call_id.format(i), name, arguments) for i, (name, arguments) in enumerate(self.calls)
        ]


ADDING = Turn(calls=[("add", {"a": 2, "b": 3})])


def halves(text):
    return [text[: len(text) // 2], text[len(text) // 2 :]] if text else []


class Format:
    base = ""
    overflow = "This model's maximum context length is 8192 tokens."

    def model(self, url, name="test", **settings):
        return Model(f"{self.provider}:{name}", **{"base_url": url + self.base, "api_key": KEY} | settings)

    def asks(self, seen):
        """The model that a request is for, its key, and whether it is to be streamed."""
        return seen.body["model"], seen.headers["authorization"].removeprefix("Bearer "), seen.body["stream"]

    def history(self, body):
        return body["messages"]

    def forbids_calls(self, body):
        return body["tool_choice"] in ("none", {"type": "none"})

    def stream(self, turn):
        return Raw(self.frame(*self.events(turn)))

    def frame(self, *events):
        return sse(*events)

    def error(self, message):
        return {"error": {"message": message}}

    def failure(self, status, message, **headers):
        return plain(self.error(message), status, **headers)

    def tools(self, body):
        return {each["function"]["name"]: each["function"]["parameters"] for each in body.get("tools", ())}

    def calls(self, body):
        """The id, name and arguments of each call in a request's history."""
        made = [call for message in body["messages"] for call in message.get("tool_calls", ())]
        return [
            (c.get("id"), c["function"]["name"], self.arguments(c["function"]["arguments"])) for c in made
        ]

    def results(self, body):
        return [(m["tool_call_id"], m["content"]) for m in body["messages"] if m["role"] == "tool"]

    def arguments(self, sent):
        return json.loads(sent)

    def __repr__(self):
        return self.provider


class Chat(Format):
    provider, base, path = "openai-chat", "/v1", "/v1/chat/completions"

    def cap(self, body):
        return body["max_tokens"]

    def usage(self, turn):
        details = {"cached_tokens": turn.cached}
        return {
            "prompt_tokens": turn.prompt,
            "completion_tokens": turn.output,
            "prompt_tokens_details": details,
        }

    def events(self, turn):
        deltas = [{"reasoning_content": piece} for piece in halves(turn.thought)]
        deltas += [{"content": piece} for piece in halves(turn.text)]
        for index, call_id, name, arguments in turn.numbered():
            deltas.append({"tool_calls": [{"index": index, "id": call_id, "function": {"name": name}}]})
            for piece in halves(json.dumps(arguments)):
                deltas.append({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
        finish = {"delta": {}, "finish_reason": "length" if turn.cut else "stop"}
        choices = [*({"delta": delta} for delta in deltas), finish]
        return [*({"choices": [c]} for c in choices), {"choices": [], "usage": self.usage(turn)}, "[DONE]"]

    def whole(self, turn):
        calls = [
            {"id": call_id, "function": {"name": name, "arguments": json.dumps(arguments)}}
            for _, call_id, name, arguments in turn.numbered()
        ]
        choice = {"message": {"content": turn.text, "tool_calls": calls}, "finish_reason": "stop"}
        return {"choices": [choice], "usage": self.usage(turn)}


class Ollama(Format):
    provider, path = "ollama", "/api/chat"
    overflow = "the input length exceeds the context length"

    def cap(self, body):
        return body["options"]["num_predict"]

    def forbids_calls(self, body):
        return "tools" not in body

    def frame(self, *events):
        return [json.dumps(event) + "\n" for event in events]

    def error(self, message):
        return {"error": message}

    def arguments(self, sent):
        return sent

    def events(self, turn):
        whole = self.whole(turn)
        messages = [{"thinking": piece} for piece in halves(turn.thought)]
        messages += [{"content": piece} for piece in halves(turn.text)]
        messages += [{"tool_calls": [call]} for call in whole["message"]["tool_calls"]]
        return [*({"message": m, "done": False} for m in messages), whole | {"message": {"content": ""}}]

    def whole(self, turn):
        calls = [{"id": i, "function": {"name": name, "arguments": a}} for _, i, name, a in turn.numbered()]
        return {
            "message": {"content": turn.text, "tool_calls": calls},
            "done": True,
            "done_reason": "length" if turn.cut else "stop",
            "prompt_eval_count": turn.prompt,
            "eval_count": turn.output,
        }


class Responses(Format):
    provider, base, path = "openai", "/v1", "/v1/responses"
    overflow = "Your input exceeds the context window of this model."

    def cap(self, body):
        return body["max_output_tokens"]

    def history(self, body):
        return body["input"]

    def error(self, message):
        return {"type": "error", "error": {"message": message}}

    def tools(self, body):
        return {each["name"]: each["parameters"] for each in body.get("tools", ())}

    def calls(self, body):
        made = [item for item in body["input"] if item.get("type") == "function_call"]
        return [(item["call_id"], item["name"], json.loads(item["arguments"])) for item in made]

    def results(self, body):
        return [(i["call_id"], i["output"]) for i in body["input"] if i.get("type") == "function_call_output"]

    def events(self, turn):
        whole = self.whole(turn)
        return [
            *({"type": "response.output_text.delta", "delta": piece} for piece in halves(turn.text)),
            *({"type": "response.output_item.done", "item": item} for item in whole["output"]),
            {"type": f"response.{whole['status']}", "response": whole},
        ]

    def whole(self, turn):
        items = []
        if turn.thought:
            items.append(
                {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": turn.thought}
            )
        if turn.text:
            content = [{"type": "output_text", "text": turn.text}]
            items.append({"type": "message", "role": "assistant", "content": content})
        for _, call_id, name, arguments in turn.numbered():
            items.append(
                {
                    "type": "function_call",
                    "call_id": call_id,
                    "name": name,
                    "arguments": json.dumps(arguments),
                }
            )
        cache = {"cached_tokens": turn.cached}
        return {
            "status": "incomplete" if turn.cut else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if turn.cut else None,
            "output": items,
            "usage": {
                "input_tokens": turn.prompt,
                "output_tokens": turn.output,
                "input_tokens_details": cache,
            },
        }


class Messages(Format):
    provider, path = "anthropic", "/v1/messages"
    overflow = "prompt is too long: 250000 tokens > 200000 maximum"

    def cap(self, body):
        return body["max_tokens"]

    def error(self, message):
        return {"type": "error", "error": {"type": "api_error", "message": message}}

    def tools(self, body):
        return {each["name"]: each["input_schema"] for each in body.get("tools", ())}

    def blocks(self, body, kind):
        return [
            block for message in body["messages"] for block in message["content"] if block["type"] == kind
        ]

    def calls(self, body):
        return [(block["id"], block["name"], block["input"]) for block in self.blocks(body, "tool_use")]

    def results(self, body):
        return [(block["tool_use_id"], block["content"]) for block in self.blocks(body, "tool_result")]

    def events(self, turn):
        whole = self.whole(turn)
        events = [{"type": "message_start", "message": {"usage": whole["usage"] | {"output_tokens": 1}}}]
        for index, block in enumerate(whole["content"]):
            streamed = {key: block[key] for key in ("text", "thinking", "signature") if key in block}
            empty = block | dict.fromkeys(streamed, "")
            if "input" in block:
                streamed, empty = {"partial_json": json.dumps(block["input"])}, block | {"input": {}}
            events += [
                {"type": "content_block_start", "index": index, "content_block": empty},
                {"type": "ping"},
            ]
            for key, value in streamed.items():
                events += [
                    {"type": "content_block_delta", "index": index, "delta": {key: p}} for p in halves(value)
                ]
        ending = {"delta": {"stop_reason": whole["stop_reason"]}, "usage": {"output_tokens": turn.output}}
        return [*events, {"type": "message_delta", **ending}, {"type": "message_stop"}]

    def whole(self, turn):
        blocks = [{"type": "thinking", "thinking": "Hm.", "signature": turn.thought}] if turn.thought else []
        blocks += [{"type": "text", "text": turn.text}] if turn.text else []
        blocks += [
            {"type": "tool_use", "id": i, "name": name, "input": a} for _, i, name, a in turn.numbered()
        ]
        usage = {"input_tokens": turn.prompt - turn.cached, "cache_read_input_tokens": turn.cached}
        return {
            "type": "message",
            "content": blocks,
            "stop_reason": "max_tokens" if turn.cut else "tool_use" if turn.calls else "end_turn",
            "usage": usage | {"output_tokens": turn.output},
        }


class Azure(Responses):
    provider, base, path = "azure", "", "/openai/v1/responses"


class Cloud(Messages):
    def model(self, url, name="test", **settings):
        options = {"region": "north-1", "project": "shop"} | settings.pop("options", {})
        return super().model(url, name, options=options, **settings)

    def asks(self, seen):
        assert "model" not in seen.body and "anthropic_version" in seen.body
        name = seen.path.rpartition("/model")[2].split("/")[1].partition(":")[0]
        streams = seen.path.endswith(("-stream", ":streamRawPredict"))
        return name, seen.headers["authorization"].removeprefix("Bearer "), streams

    def history(self, body):
        """The mark for the cache moves to the end of each request."""
        assert body["messages"][-1]["content"][-1]["cache_control"] == {"type": "ephemeral"}
        return json.loads(
            json.dumps(body["messages"]).replace(', "cache_control": {"type": "ephemeral"}', "")
        )


class Vertex(Cloud):
    provider, base = "vertex", "/v1"
    path = "/v1/projects/shop/locations/north-1/publishers/anthropic/models/test:streamRawPredict"


class Bedrock(Cloud):
    provider, path = "bedrock", "/model/test/invoke-with-response-stream"
    overflow = "Input is too long for requested model."

    def error(self, message):
        return {"message": message}

    def frame(self, *events):
        return [self.binary(event) for event in events]

    def binary(self, event, exception="modelStreamErrorException"):
        if "type" in event:
            names = {":message-type": "event", ":event-type": "chunk"}
            event = {"bytes": base64.b64encode(json.dumps(event).encode()).decode()}
        else:
            names = {":message-type": "exception", ":exception-type": exception}
        headers = b"".join(
            bytes([len(name)]) + name.encode() + struct.pack(">BH", 7, len(value)) + value.encode()
            for name, value in names.items()
        )
        payload = json.dumps(event).encode()
        data = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
        data += struct.pack(">I", zlib.crc32(data)) + headers + payload
        return data + struct.pack(">I", zlib.crc32(data))


class Gemini(Format):
    provider, path = "gemini", "/v1/models/test:streamGenerateContent?alt=sse"
    overflow = "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."

    def asks(self, seen):
        name, _, method = seen.path.rpartition("/")[2].partition(":")
        return name, seen.headers["x-goog-api-key"], method.startswith("stream")

    def history(self, body):
        return body["contents"]

    def forbids_calls(self, body):
        return body["toolConfig"]["functionCallingConfig"]["mode"] == "NONE"

    def cap(self, body):
        return body["generationConfig"]["maxOutputTokens"]

    def tools(self, body):
        declared = [each for tool in body.get("tools", ()) for each in tool["functionDeclarations"]]
        return {each["name"]: each["parametersJsonSchema"] for each in declared}

    def parts(self, body, kind):
        return [part[kind] for content in body["contents"] for part in content["parts"] if kind in part]

    def calls(self, body):
        return [(call["id"], call["name"], call["args"]) for call in self.parts(body, "functionCall")]

    def results(self, body):
        return [(one["id"], *one["response"].values()) for one in self.parts(body, "functionResponse")]

    def events(self, turn):
        whole = self.whole(turn)
        parts = whole["candidates"][0]["content"].pop("parts")
        return [*({"candidates": [{"content": {"role": "model", "parts": [part]}}]} for part in parts), whole]

    def whole(self, turn):
        calls = [{"functionCall": {"id": i, "name": name, "args": a}} for _, i, name, a in turn.numbered()]
        parts = [{"text": "Hm.", "thought": True}] * bool(turn.thought)
        parts += [*({"text": piece} for piece in halves(turn.text)), *calls]
        if turn.thought:
            (calls[0] if calls else parts[-1])["thoughtSignature"] = turn.thought
        content, reason = {"role": "model", "parts": parts}, "MAX_TOKENS" if turn.cut else "STOP"
        return {
            "candidates": [{"content": content, "finishReason": reason}],
            "usageMetadata": {
                "promptTokenCount": turn.prompt,
                "cachedContentTokenCount": turn.cached,
                "candidatesTokenCount": turn.output // 2,
                "thoughtsTokenCount": turn.output - turn.output // 2,
            },
        }


CHAT, OLLAMA, RESPONSES, MESSAGES = FORMATS = [Chat(), Ollama(), Responses(), Messages()]
GEMINI, AZURE, BEDROCK, VERTEX = CLOUDS = [Gemini(), Azure(), Bedrock(), Vertex()]
