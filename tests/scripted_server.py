"""A Chat Completions server on loopback that replies from a script."""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ChatServer(ThreadingHTTPServer):
    """Each turn is an answer, a `call(...)`, a list of calls, an HTTP status, or a function of the request's
    JSON body that returns one of those. When the script runs out, `default` is used.
    """

    model = "openai-chat:test"
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.turns = deque()
        self.default = 400
        self.requests = []

    def script(self, *turns):
        self.turns.extend(turns)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Tests kill their clients, so a broken connection is no news."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(404, "application/json", "{}")

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        turn = self.server.turns.popleft() if self.server.turns else self.server.default
        if callable(turn):
            turn = turn(body)
        if isinstance(turn, int):
            self.reply(
                turn, "application/json", json.dumps({"error": {"message": "The script has no reply."}})
            )
            return
        chunks = [
            {"choices": [{"index": 0, "delta": delta_of(turn)}]},
            {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]},
            {"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 10}},
        ]
        events = [*map(json.dumps, chunks), "[DONE]"]
        self.reply(200, "text/event-stream", "".join(f"data: {event}\n\n" for event in events))

    def reply(self, status, content_type, text):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *args):
        pass


def delta_of(turn):
    if isinstance(turn, str):
        return {"content": turn}
    calls = turn if isinstance(turn, list) else [turn]
    functions = [{"name": call.name, "arguments": json.dumps(call.arguments)} for call in calls]
    return {"tool_calls": [{"index": i, "id": f"id{i}", "function": f} for i, f in enumerate(functions)]}
