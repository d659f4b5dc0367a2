"""A web server for one site that is held in memory. Its pages reload when the site is replaced."""

import errno
import html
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
from ..core.terminal import TerminalMessages, terminal_language
from .addresses import media_type

message = TerminalMessages(__file__)

LOOPBACK = "127.0.0.1"
# Windows reserves ports for Hyper-V and WSL in runs of a hundred.
PORTS_TRIED = 500
WINDOWS_RESERVED_PORT = 10013
VERSION_PATH = ".kaiki-version"
TEXT = "text/plain; charset=utf-8"
HTML = "text/html; charset=utf-8"
# A broken draft's page is too short for the author's place, so that is carried on until the author scrolls.
RELOAD = """<script>
addEventListener("load", () => {
  const key = `kaiki-place:${location.pathname}`;
  const place = Number(sessionStorage.getItem(key) ?? scrollY);
  if (sessionStorage.getItem(key)) scrollTo({ top: place, behavior: "instant" });
  sessionStorage.removeItem(key);
  const reached = scrollY;
  const polling = setInterval(async () => {
    history.scrollRestoration = "auto";
    const answer = await fetch("/%s").catch(() => null);
    if (!answer?.ok || await answer.text() === "%s") return;
    clearInterval(polling);
    sessionStorage.setItem(key, scrollY === reached ? place : scrollY);
    history.scrollRestoration = "manual";
    location.reload();
  }, 400);
});
</script>"""
BLANK_PAGE = b'<!doctype html><meta name="viewport" content="width=device-width"><title>Kaiki</title>'
# It covers the page rather than replacing it, so the page keeps its length and its place.
ERROR_NOTICE = """<div id="kaiki-error" role="alert" lang="{language}">
<style>
#kaiki-error {{ position: fixed; inset: 0; z-index: 1000; padding: 12vh max(1.25rem, 50vw - 26rem); overflow: auto;
  overscroll-behavior: contain; background: Canvas; color: CanvasText; font: 1rem/1.6 system-ui, sans-serif }}
#kaiki-error pre {{ padding: 1rem; border-left: 4px solid #d55e00; background: #8882; white-space: pre-wrap }}
</style>
<h1>{title}</h1><pre>{problem}</pre><p>{reloads}</p>
</div>"""


@dataclass(frozen=True)
class Snapshot:
    """The outcome of one build. After an error, the files are those of the last build that worked."""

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
    """Listen on this port or, if it is busy or reserved, on the next free one."""
    for candidate in range(port, min(port + PORTS_TRIED, 2**16)):
        try:
            return PreviewServer((LOOPBACK, candidate), _Handler)
        except OSError as error:
            if error.errno != errno.EADDRINUSE and getattr(error, "winerror", None) != WINDOWS_RESERVED_PORT:
                raise InputError(message("bad_port", port=str(candidate), reason=error.strerror)) from None
    raise InputError(message("ports_in_use", port=str(port)))


def _error_notice(problem: str) -> bytes:
    words = {"title": message("build_failed"), "problem": html.escape(problem), "reloads": message("reloads")}
    return ERROR_NOTICE.format(language=terminal_language(), **words).encode(errors="replace")


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer

    def do_GET(self) -> None:
        snapshot = self.server.snapshot
        path = unquote(self.path.partition("?")[0]).lstrip("/")
        name = f"{path}index.html" if not path or path.endswith("/") else path
        # Otherwise a web page could point its own domain at this computer and read the drafts.
        if self.headers.get("Host", "").partition(":")[0].lower() not in (LOOPBACK, "localhost"):
            self._send(HTTPStatus.FORBIDDEN, message("other_host", url=self.server.url).encode())
        elif name == VERSION_PATH:
            self._send(HTTPStatus.OK, snapshot.version.encode())
        elif name in snapshot.files and name.endswith(".html"):
            self._send_page(HTTPStatus.OK, snapshot.files[name], snapshot)
        elif name in snapshot.files:
            self._send(HTTPStatus.OK, snapshot.files[name], media_type(name))
        elif f"{name}/index.html" in snapshot.files:
            self._send(HTTPStatus.FOUND, b"", location=f"/{quote(name)}/")
        else:
            page = snapshot.files.get("404.html") or BLANK_PAGE
            self._send_page(HTTPStatus.NOT_FOUND, page, snapshot)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is for the builds."""

    def _send_page(self, status: HTTPStatus, page: bytes, snapshot: Snapshot) -> None:
        if snapshot.error:
            status, page = HTTPStatus.INTERNAL_SERVER_ERROR, page + _error_notice(snapshot.error)
        self._send(status, page + (RELOAD % (VERSION_PATH, snapshot.version)).encode(), HTML)

    def _send(self, status: HTTPStatus, body: bytes, kind: str = TEXT, location: str = "") -> None:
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
