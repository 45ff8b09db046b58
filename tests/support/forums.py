"""Helpers for the tests of forum adapters."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import pytest

from forumwatch.forums.base import ForumError


def trouble(call, *arguments):
    """The code of the `ForumError` that a call raises."""
    with pytest.raises(ForumError) as raised:
        call(*arguments)
    return raised.value.code


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes

    @property
    def form(self):
        return parse_qs(self.body.decode(), keep_blank_values=True)


@contextmanager
def scripted_site(answer):
    """A server on loopback, with `.url` and the `.requests` that it got.

    `answer(request)` gives a body, or (status, body), or (status, body, headers). None drops the connection, and
    an iterator of bytes is written raw, piece by piece.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            site.requests.append(request := Request(self.command, self.path, dict(self.headers), body))
            with suppress(ConnectionError):
                self.send(answer(request))

        do_POST = do_GET

        def send(self, given):
            if given is None or isinstance(given, Iterator):
                self.wfile.writelines(given or ())
                return
            status, body, *headers = given if isinstance(given, tuple) else (200, given)
            body = body.encode() if isinstance(body, str) else body
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **dict(*headers)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        site.url, site.requests = f"http://127.0.0.1:{site.server_port}/", []
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
