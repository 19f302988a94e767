"""Serves the site on loopback. The files are held in memory, so no request can name anything on disk."""

from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import unquote

from topaz.manual.site import site_files
from topaz.manual.web import web_files
from topaz.manual.web.addresses import HOME

_LOOPBACK = "127.0.0.1"
_MEDIA_TYPES = {
    "md": "text/markdown",
    "txt": "text/plain",
    "json": "application/json",
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
}


class SiteServer(ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True

    def __init__(self, port: int) -> None:
        super().__init__((_LOOPBACK, port), _Handler)
        self.url = f"http://{_LOOPBACK}:{self.server_address[1]}/"
        self.files = {**site_files(self.url), **web_files()}

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A client that hangs up early is no reason for a traceback."""


class _Handler(BaseHTTPRequestHandler):
    server: SiteServer
    # Seconds that a silent client may hold a thread.
    timeout = 30

    def do_GET(self) -> None:
        self.wfile.write(self._send_headers())

    def do_HEAD(self) -> None:
        self._send_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged."""

    def _send_headers(self) -> bytes:
        """Gives the body that the headers describe."""
        # At the root, a browser gets the home page and any other client the list for assistants.
        front = HOME if "text/html" in self.headers.get("Accept", "") else "llms.txt"
        name = unquote(self.path.partition("?")[0]).removeprefix("/") or front
        found = self.server.files.get(name)
        body = (found or "Not found. /index.html and /llms.txt list the pages.\n").encode()
        media_type = _MEDIA_TYPES[name.rpartition(".")[2] if found else "txt"]
        self.send_response(HTTPStatus.OK if found else HTTPStatus.NOT_FOUND)
        self.send_header("Content-Type", f"{media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Vary", "Accept")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        return body
