"""A server on loopback that sends exactly the bytes it is given, and keeps what it was sent."""

import json
import socket
import threading
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from surefoot.decide import routing


@dataclass
class Raw:
    """A response. After its chunks, it will `end` properly, `drop` the connection, or `stall`."""

    chunks: Iterable[str | bytes]
    status: int = 200
    headers: dict = field(default_factory=dict)
    then: str = "end"


@dataclass
class Seen:
    path: str
    headers: dict
    body: dict
    port: int


def sse(*events):
    return [f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n" for event in events]


def plain(body, status=200, **headers):
    return Raw([json.dumps(body)], status, {name.replace("_", "-"): value for name, value in headers.items()})


class WireServer(ThreadingHTTPServer):
    """`facts` answers look-ups by path. Other requests follow the script, whose last response repeats."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.responses = deque()
        self.facts = {}
        self.seen = []
        self.hung_up = threading.Event()

    def script(self, *responses):
        self.responses = deque(responses)

    @property
    def bodies(self):
        return [seen.body for seen in self.seen]

    def handle_error(self, request, client_address):
        self.hung_up.set()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        found = self.server.facts.get(self.path)
        self.respond(plain({"error": "no"}, 404) if found is None else plain(found))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            self.path += "?verbose" * body.get("verbose", False)
            self.do_GET()
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.seen.append(Seen(self.path, headers, body, self.client_address[1]))
        responses = self.server.responses
        response = responses.popleft() if len(responses) > 1 else responses[0]
        self.respond(response(body) if callable(response) else response)

    def respond(self, raw):
        self.send_response(raw.status)
        for name, value in (raw.headers | {"Transfer-Encoding": "chunked"}).items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in filter(None, raw.chunks):
            data = chunk.encode() if isinstance(chunk, str) else chunk
            self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))
        if raw.then == "end":
            self.wfile.write(b"0\r\n\r\n")
            return
        if raw.then == "stall":
            self.connection.recv(1)
            self.server.hung_up.set()
        self.close_connection = True

    def log_message(self, *args):
        pass


@pytest.fixture
def server():
    with WireServer() as running:
        threading.Thread(target=running.serve_forever, args=(0.001,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def dead_url():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses that the loop chose before its retries, which are noted and not slept."""
    chosen, choose = [], routing.retry_delay

    def noted(*arguments):
        if (delay := choose(*arguments)) is None:
            return None
        chosen.append(delay)
        return 0.0

    monkeypatch.setattr(routing, "retry_delay", noted)
    return chosen
