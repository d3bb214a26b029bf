"""Edit a book while it is served, and read what the preview shows."""

import socket
import subprocess
import sys
import time
from urllib.request import ProxyHandler, build_opener

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_output

from tests.publishing import sample
from tests.publishing.killing import kill_once
from tests.publishing.sample import code, save, text

UP_TO_DATE = "The preview is up to date"
FAULTY = "The last save did not build"
# A cell that runs for as long as the test holds it.
WAIT = """\
import pathlib, time
pathlib.Path("../started").touch()
while pathlib.Path("../hold").exists():
    time.sleep(0.05)"""


class Preview:
    def __init__(self, folder, process):
        self.folder, self.process = folder, process
        self.address = process.stdout.readline().split()[2]

    def save(self, *cells):
        """Replace the file in one step, as an editor does."""
        save([text("# Second"), *cells], self.folder / "draft")
        (self.folder / "draft").replace(self.folder / "book/01-second.ipynb")

    def verdict(self):
        return next(
            s for s in self.process.stdout if s.startswith((UP_TO_DATE, FAULTY))
        )

    def read(self, name="01-second"):
        """The notice at the top of a page, and the page's text."""
        with build_opener(ProxyHandler({})).open(
            f"{self.address}/book/{name}.html"
        ) as reply:
            page = BeautifulSoup(reply.read(), "html.parser")
        return page.find(id="preview-notice").get_text(), page.article.get_text()


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = sample.write_book(tmp_path_factory.mktemp("served"))
    (folder / "book/gap.csv").write_text("25")
    save([text("# First")], folder / "book/00-first.ipynb")
    save([text("# Second")], folder / "book/01-second.ipynb")
    command = [sys.executable, "-m", "publishing", "serve", "--port", "0"]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        try:
            preview = Preview(folder, process)
            assert preview.verdict().startswith(UP_TO_DATE)
            yield preview
        finally:
            process.terminate()


def test_it_ends_on_the_last_of_two_saves_made_during_a_rebuild(served):
    (served.folder / "hold").touch()
    served.save(code(WAIT), code("print('version', 1)"))
    while not (served.folder / "started").exists():
        assert served.process.poll() is None
        time.sleep(0.05)
    assert served.read()[0].startswith("Rebuilding")
    served.save(code("print('version', 2)"))
    served.save(code("print('version', 3)"))
    (served.folder / "hold").unlink()
    assert served.verdict().startswith(UP_TO_DATE)
    notice, shown = served.read()
    assert notice == "" and "version 3" in shown


def test_a_chapter_that_stopped_says_so_until_it_is_mended(served):
    old = code("print('new')")
    old.outputs = [new_output("stream", text="stale")]
    served.save(
        code("gap = int(open('gap.csv').read())"),
        text("So the two <fits> agree to within one per cent. See {numref}`fig-a`."),
        code(
            "assert gap < 1, 'agree to within'", tags=["remove-input", "remove-output"]
        ),
        old,
        code("import matplotlib.pyplot as plt\n\nlater = 2"),
        sample.figure("fig-a", [1, 2]),
        text("It is {eval}`later`."),
    )
    assert served.verdict().startswith(FAULTY)
    notice, shown = served.read()
    assert notice.splitlines()[2:] == [
        "book/01-second.ipynb, cell 4: the chapter stopped here. "
        "AssertionError: agree to within",
        "    assert gap < 1, 'agree to within'",
        "Found: gap = 25",
        "It guards: “So the two <fits> agree to within one per cent.”",
    ]
    assert "stale" not in shown

    (served.folder / "book/a.md").write_text("# Another page\n")
    assert served.verdict().startswith(FAULTY)
    assert served.read()[0] == notice

    (served.folder / "book/gap.csv").write_text("0")
    assert served.verdict().startswith(UP_TO_DATE)
    notice, shown = served.read()
    assert notice == "" and "It is 2." in shown


def test_a_busy_port_is_refused_before_the_build(tmp_path):
    (tmp_path / "_config.yml").touch()
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        run = sample.publish(tmp_path, "serve", "--port", str(port))
    assert run.returncode and run.stdout.startswith(f"Port {port} cannot be used")
    assert not (tmp_path / "_build").exists()


@pytest.mark.parametrize("command", [["serve", "--port", "0"], ["refresh"]])
def test_killing_a_command_ends_its_workers_and_kernels(tmp_path, command):
    folder = sample.write_book(tmp_path)
    save([text("# First"), code(WAIT)], folder / "book/00-first.ipynb")
    save([text("# Second")], folder / "book/01-second.ipynb")
    (folder / "hold").touch()
    kill_once(folder / "started", folder, *command)
