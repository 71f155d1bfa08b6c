"""A Chat Completions server that costs next to nothing.

The model's name is its script: `steps-3-delay-200` calls `add` twice and then answers, 200 ms a reply.
"""

import asyncio
import json
import re

USAGE = {"prompt_tokens": 50, "completion_tokens": 10, "total_tokens": 60}


def reply(done: int, steps: int) -> tuple[dict, str]:
    if done >= steps - 1:
        return {"role": "assistant", "content": "Done."}, "stop"
    function = {"name": "add", "arguments": json.dumps({"a": done, "b": 1})}
    call = {"index": 0, "id": f"call_{done}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"


def render(message: dict, finish: str, streamed: bool) -> tuple[str, str]:
    head = {"id": "chatcmpl-1", "created": 1, "model": "bench"}
    if not streamed:
        choices = [{"index": 0, "message": message, "finish_reason": finish}]
        whole = head | {"object": "chat.completion", "choices": choices, "usage": USAGE}
        return "application/json", json.dumps(whole)
    chunks = [
        {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]},
        {"choices": [], "usage": USAGE},
    ]
    events = [json.dumps(head | {"object": "chat.completion.chunk"} | chunk) for chunk in chunks]
    return "text/event-stream", "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"])


async def answer(body: bytes) -> tuple[str, str]:
    # The request is searched, not parsed, so that the server's time does not grow with the history.
    script = re.search(rb"steps-(\d+)-delay-(\d+)", body[:200] + body[-1000:])
    if script is None:
        return "application/json", '{"object": "list", "data": []}'
    if delay := int(script[2]):
        await asyncio.sleep(delay / 1000)
    streamed = b'"stream":true' in body or b'"stream": true' in body
    return render(*reply(body.count(b'"tool_call_id"'), int(script[1])), streamed)


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        while True:
            length = re.search(rb"(?i)content-length: (\d+)", await reader.readuntil(b"\r\n\r\n"))
            kind, text = await answer(await reader.readexactly(int(length[1]) if length else 0))
            head = f"HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\nContent-Length: {len(text)}"
            writer.write(f"{head}\r\n\r\n{text}".encode())
    except (asyncio.IncompleteReadError, ConnectionError):
        writer.close()


async def main() -> None:
    server = await asyncio.start_server(serve, "127.0.0.1", 0, backlog=2048)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
