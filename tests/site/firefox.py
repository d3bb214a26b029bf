"""A stock Firefox, which Playwright cannot drive, through WebDriver BiDi."""

import json
import re
import shutil
import subprocess
from contextlib import closing, contextmanager

import pytest
from websocket import create_connection

# Firefox would call on its makers' servers at each start.
STAY_LOCAL = """
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("app.normandy.enabled", false);
"""


class Tab:
    def __init__(self, socket):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 0, "method": method, "params": params}))
        reply = json.loads(self.socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url, viewport):
        self.send(
            "browsingContext.setViewport", context=self.context, viewport=viewport
        )
        self.send(
            "browsingContext.navigate", context=self.context, url=url, wait="complete"
        )
        self.evaluate("(await document.fonts.ready).status")

    def evaluate(self, expression):
        """The value of a JavaScript expression, in which $ finds an element."""
        script = f"""(async ($) => JSON.stringify({expression}))(
            (selector) => document.querySelector(selector))"""
        target = {"context": self.context}
        reply = self.send(
            "script.evaluate", expression=script, target=target, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"].get("value", "null"))


@contextmanager
def firefox(profile):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not installed")
    (profile / "user.js").write_text(STAY_LOCAL)
    options = ["--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(
        [program, *options], stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            found = (re.search(r"ws://\S+", line) for line in run.stderr)
            address = next(filter(None, found))[0]
            socket = create_connection(f"{address}/session", 120, suppress_origin=True)
            with closing(socket):
                yield Tab(socket)
        finally:
            run.terminate()
