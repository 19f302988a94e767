"""An embedding endpoint of the tests' own, on a free loopback port, which can be made to misbehave."""

import json
import re
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

WITNESS = "Which model is this?"


def stated_vector(text):
    """A text says what its vector is, as in `v(1, 0.3, 0, 1)`."""
    found = re.search(r"v\(([-\d., ]+)\)", text)
    return [float(number) for number in found[1].split(",")] if found else [0.1, 0.2, 0.3, 1.0]


def closed_url():
    """An address that is ours, and where nothing listens for as long as the socket is kept."""
    holder = socket.socket()
    holder.bind(("127.0.0.1", 0))
    return f"http://127.0.0.1:{holder.getsockname()[1]}/v1", holder


class Seen(NamedTuple):
    path: str
    body: dict
    authorization: str | None

    @property
    def texts(self):
        given = self.body.get("input", self.body.get("prompt"))
        return [given] if isinstance(given, str) else given


class Endpoint:
    def __init__(self):
        self.reset()
        endpoint = self

        class Handler(BaseHTTPRequestHandler):
            def log_message(self, *_):
                pass

            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                seen = Seen(self.path, body, self.headers["Authorization"])
                endpoint.requests.append(seen)
                status, reply = endpoint.interfere(seen) or (200, _answer(seen))
                data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
                with suppress(OSError):
                    self.send_response(status)
                    self.send_header("Content-Length", str(len(data)))
                    self.send_header("Location", endpoint.url + "/elsewhere")
                    self.send_header("Retry-After", endpoint.retry_after)
                    self.end_headers()
                    self.wfile.write(data)

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def reset(self):
        self.requests = []
        self.retry_after = ""
        self.interfere = lambda seen: None

    def refuse_everything(self):
        self.interfere = lambda seen: (401, {"error": "no"})

    @property
    def texts(self):
        """All that was sent, but for the text that asks which model is answering."""
        return [text for seen in self.requests for text in seen.texts if not text.startswith(WITNESS)]

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def _answer(seen):
    vectors = [stated_vector(text) for text in seen.texts]
    if seen.path == "/api/embeddings":
        return {"embedding": vectors[0]}
    if seen.path == "/api/embed":
        return {"embeddings": [[x / sum(y * y for y in vector) ** 0.5 for x in vector] for vector in vectors]}
    # The protocol orders rows by `index`, not by place.
    return {"data": [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)][::-1]}
