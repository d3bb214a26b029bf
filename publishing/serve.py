"""Preview the site on localhost. A page that is faulty or out of date says so."""

import json
import os
import re
import time
from contextlib import suppress
from functools import partial
from html import escape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

from publishing import PublishingError
from publishing.changes import snapshot
from publishing.editions import Workspace

HOST = "127.0.0.1"
PREVIEW = Workspace("preview")
SITE = PREVIEW.folder / "html"
PAUSE = 0.3  # seconds between looks at the sources
REBUILDING = "Rebuilding. This page may be out of date."
BODY = re.compile(r"<body[^>]*>|\Z")
NOTICE = Path(__file__).with_name("preview.html").read_text(encoding="utf-8")


class Server(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # where it would share a port in use
    # How many builds have ended, and what each page must say at its top.
    status = (0, REBUILDING)


class Handler(SimpleHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        builds, notice = status = self.server.status
        path = Path(self.translate_path(self.path))
        page = path / "index.html" if path.is_dir() else path
        if self.path == "/preview-status":
            self.reply(json.dumps(status), "application/json")
        elif page.suffix == ".html" and (page.is_file() or notice):
            html = page.read_text(encoding="utf-8") if page.is_file() else ""
            top = NOTICE.replace("BUILDS", str(builds)).replace("TEXT", escape(notice))
            self.reply(BODY.sub(lambda tag: tag[0] + top, html, count=1), "text/html")
        else:
            super().do_GET()

    def reply(self, text: str, kind: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.end_headers()
        self.wfile.write(text.encode())

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def handle(self) -> None:
        with suppress(ConnectionError):  # the reader has moved on
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is for the build's messages."""


def rebuild() -> str:
    """What is wrong with the book, if anything."""
    try:
        PREVIEW.write("html")
    except PublishingError as error:
        return f"The last save did not build, so pages may be wrong.\n\n{error}"
    return ""


def serve(port: int) -> None:
    try:
        server = Server((HOST, port), partial(Handler, directory=str(SITE)))
    except (OSError, OverflowError) as error:
        raise PublishingError(
            f"Port {port} cannot be used ({error}). Pick another: make serve PORT=8001"
        ) from None
    Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://{HOST}:{server.server_port}"
    print(f"Serving on {address} (Ctrl+C stops it)", flush=True)
    built, builds = None, 0
    with suppress(KeyboardInterrupt):
        while True:
            if (sources := snapshot()) == built:
                time.sleep(PAUSE)
                continue
            server.status = builds, REBUILDING
            faults = rebuild()
            built = sources if snapshot() == sources else None
            if built:
                builds += 1
                server.status = builds, faults
                print(faults or f"The preview is up to date: {address}", flush=True)
