"""A web server for one site that is held in memory. Its pages reload when the site is replaced."""

import errno
import html
import mimetypes
import os
import secrets
import socketserver
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import quote, unquote

from ..core.errors import InputError

LOOPBACK = "127.0.0.1"
PORTS_TRIED = 20
VERSION_PATH = ".kaiki-version"
HTML = "text/html; charset=utf-8"
# Python's own table. The module's functions also read the Windows registry, which may call a script plain text.
TYPES = mimetypes.MimeTypes().types_map[True] | {".webp": "image/webp"}
RELOAD = """<script>
setInterval(async () => {
  const answer = await fetch("/%s").catch(() => null);
  if (answer?.ok && await answer.text() !== "%s") location.reload();
}, 400);
</script>"""
NOTICE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{title}</title>
<style>
html {{ color-scheme: light dark; font: 1rem/1.6 system-ui, sans-serif }}
body {{ max-width: 52rem; margin: 12vh auto; padding: 0 1.25rem }}
pre {{ padding: 1rem; border-left: 4px solid #d55e00; background: #8882; white-space: pre-wrap; overflow: auto }}
</style>
<body><main><h1>{title}</h1><pre>{message}</pre><p>This page reloads when you save a change.</p></main></body></html>"""


@dataclass(frozen=True)
class Snapshot:
    """The outcome of one build."""

    files: Mapping[str, bytes] = field(default_factory=dict)
    error: str = ""
    version: str = field(default_factory=secrets.token_hex)


class PreviewServer(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64
    # On Windows this option would let the server share a port that is in use.
    allow_reuse_address = os.name != "nt"
    snapshot = Snapshot()

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.server_address[1]}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A browser that reloads hangs up on whatever it was still fetching.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


def open_server(port: int) -> PreviewServer:
    """Listen on this port or, if it is busy, on the next free one."""
    for candidate in range(port, min(port + PORTS_TRIED, 2**16)):
        try:
            return PreviewServer((LOOPBACK, candidate), _Handler)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(f"Cannot use port {candidate}: {error.strerror}. Try another --port.") from None
    raise InputError(f"Port {port} and the ones after it are in use. Try another --port.")


def _notice(title: str, message: str) -> bytes:
    return NOTICE.format(title=title, message=html.escape(message)).encode(errors="replace")


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer

    def do_GET(self) -> None:
        snapshot = self.server.snapshot
        path = unquote(self.path.partition("?")[0]).lstrip("/")
        name = f"{path}index.html" if not path or path.endswith("/") else path
        # Otherwise a web page could point its own domain at this computer and read the drafts.
        if self.headers.get("Host", "").partition(":")[0].lower() not in (LOOPBACK, "localhost"):
            self._send(HTTPStatus.FORBIDDEN, f"Open {self.server.url} instead.".encode())
        elif name == VERSION_PATH:
            self._send(HTTPStatus.OK, snapshot.version.encode())
        elif snapshot.error:
            self._send_page(HTTPStatus.INTERNAL_SERVER_ERROR, _notice("The build failed", snapshot.error), snapshot)
        elif name in snapshot.files and name.endswith(".html"):
            self._send_page(HTTPStatus.OK, snapshot.files[name], snapshot)
        elif name in snapshot.files:
            kind = TYPES.get("." + name.rpartition(".")[2].lower(), "application/octet-stream")
            self._send(HTTPStatus.OK, snapshot.files[name], kind)
        elif f"{name}/index.html" in snapshot.files:
            self._send(HTTPStatus.FOUND, b"", location=f"/{quote(name)}/")
        else:
            page = snapshot.files.get("404.html") or _notice("Not found", f"/{path}")
            self._send_page(HTTPStatus.NOT_FOUND, page, snapshot)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is for the builds."""

    def _send_page(self, status: HTTPStatus, page: bytes, snapshot: Snapshot) -> None:
        self._send(status, page + (RELOAD % (VERSION_PATH, snapshot.version)).encode(), HTML)

    def _send(self, status: HTTPStatus, body: bytes, kind: str = "text/plain", location: str = "") -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        if location:
            self.send_header("Location", location)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)
