"""An OpenAI-compatible server on loopback, which behaves as badly as a test tells it to."""

import json
import select
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Exchange(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.facts = json.loads(self.body["messages"][-1]["content"])
        self.server.requests.append(self)
        with suppress(ConnectionError):
            self.server.behaviour(self)

    def send(self, status, body, length=None, **headers):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(length or len(body.encode())))
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def say(self, content):
        text = content if isinstance(content, str | None) else json.dumps(content)
        self.send(200, json.dumps({"choices": [{"message": {"content": text}}]}))

    def log_message(self, *_):
        pass


@contextmanager
def llm_server(behaviour):
    with ThreadingHTTPServer(("127.0.0.1", 0), Exchange) as server:
        server.behaviour, server.requests, server.closing = behaviour, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


def says(*contents):
    """Each in turn, and then the last for ever."""
    return lambda ex: ex.say(contents[min(len(ex.server.requests), len(contents)) - 1])


def fails(status, message="No."):
    return lambda ex: ex.send(status, json.dumps({"error": {"message": message}}))


def refuses(option, then, message=None):
    refusal = fails(400, message or f"Unsupported parameter: {option}")
    return lambda ex: refusal(ex) if option in ex.body else then(ex)


def hangs(exchange):
    exchange.server.closing.wait()


def trickles(exchange):
    exchange.send(200, "", length=100_000)
    while not exchange.server.closing.wait(0.02):
        exchange.wfile.write(b" ")


def thinks(exchange):
    message = {"content": "", "reasoning": "Okay, the user wants"}
    exchange.send(200, json.dumps({"choices": [{"message": message, "finish_reason": "length"}]}))


class LikeOllama:
    """Thinks unless told not to, and loads its model only for an asker who stays until it has."""

    def __init__(self, content):
        self._content, self._loaded = content, False
        self.load_ends = threading.Event()

    def __call__(self, exchange):
        while not self._loaded:
            ended = self.load_ends.wait(0.01)
            if (
                select.select([exchange.connection], [], [], 0)[0]
                or exchange.server.closing.is_set()
            ):
                return
            self._loaded = ended
        if exchange.body.get("reasoning_effort") == "none":
            exchange.say(self._content)
        else:
            thinks(exchange)
