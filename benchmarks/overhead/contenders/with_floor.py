"""The least that any loop must do: no validation, no streaming, no journal."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

from task import QUESTION, add

NUMBER = {"type": "integer"}
PARAMETERS = {"type": "object", "properties": {"a": NUMBER, "b": NUMBER}, "required": ["a", "b"]}
TOOLS = [{"type": "function", "function": {"name": "add", "parameters": PARAMETERS}}]


def build(url, model):
    def run():
        connection = HTTPConnection(urlsplit(url).netloc)
        messages = [{"role": "user", "content": QUESTION}]
        while True:
            body = json.dumps({"model": model, "messages": messages, "tools": TOOLS})
            connection.request("POST", "/v1/chat/completions", body.encode())
            message = json.load(connection.getresponse())["choices"][0]["message"]
            if not message.get("tool_calls"):
                connection.close()
                return message["content"]
            messages.append(message)
            for call in message["tool_calls"]:
                result = add(**json.loads(call["function"]["arguments"]))
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": str(result)})

    return run
