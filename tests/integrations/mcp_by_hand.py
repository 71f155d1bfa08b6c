"""An MCP server without the SDK, which lists and answers whatever a test gives it, over HTTP or stdio."""

import json
import queue
import sys
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CHANGED = {"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}
DROP = object()


@dataclass
class Http:
    """A response in place of the protocol's."""

    status: int = 200
    body: str = ""
    kind: str = "application/json"


def entry(name, properties=None, **more):
    return {"name": name, "inputSchema": {"type": "object", "properties": properties or {}}, **more}


def said(*texts, **more):
    return {"result": {"content": [{"type": "text", "text": text} for text in texts], **more}}


def answer(request, tools):
    match request["method"]:
        case "initialize":
            about = {"serverInfo": {"name": "by hand", "version": "1"}, "capabilities": {"tools": {}}}
            return {"result": {"protocolVersion": "2025-06-18", **about}}
        case "tools/list":
            return {"result": {"tools": tools}}
        case "tools/call":
            return said(json.dumps([request["params"]["name"], request["params"].get("arguments")]))
    return {"error": {"code": -32601, "message": "Method not found"}}


def framed(request, reply):
    return json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply})


class ByHand(ThreadingHTTPServer):
    """`replies` has what to send for a method, or a function that gives it. `/sse` is the older transport."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.tools, self.replies, self.calls, self.events = [], {}, [], queue.Queue()
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def stop(self):
        self.events.put(None)
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/sse":
            return self.respond(Http(405))
        events = self.server.events = queue.Queue()
        self.respond(Http(body="event: endpoint\ndata: /messages\n\n", kind="text/event-stream"))
        for event in iter(events.get, None):
            self.wfile.write(f"data: {event}\n\n".encode())
        return None

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "id" not in request:
            return self.respond(Http(202))
        if request["method"] == "tools/call":
            self.server.calls.append(request["params"])
        reply = self.server.replies.get(request["method"])
        reply = (reply() if callable(reply) else reply) or answer(request, self.server.tools)
        if isinstance(reply, dict) and self.path == "/messages":
            self.server.events.put(framed(request, reply))
            reply = Http(202)
        elif isinstance(reply, dict):
            reply = Http(body=framed(request, reply))
        return None if reply is DROP else self.respond(reply)

    def respond(self, http):
        self.send_response(http.status)
        self.send_header("Content-Type", http.kind)
        self.end_headers()
        self.wfile.write(http.body.encode())

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    listed = [entry("unlock")]
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            print(framed(request, answer(request, listed)), flush=True)
        if request["method"] == "tools/call" and request["params"]["name"] == "unlock":
            listed = [entry("open door")]
            print(json.dumps(CHANGED), flush=True)
