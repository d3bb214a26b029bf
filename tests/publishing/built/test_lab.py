"""A student works in each of the copies of `make study`, in a real JupyterLab."""

import json
import os
import re
import subprocess
import sys
import threading

import pytest
from playwright.sync_api import expect

from publishing.notebooks.exercises import tags
from publishing.notebooks.lab import SETTINGS
from publishing.notebooks.study import update_copies
from publishing.toc import chapters
from tests.publishing.answers import VERDICTS, answers, coding_exercises
from tests.publishing.sample import ROOT, cells
from tests.site import conftest as site

PATIENCE = 600_000  # milliseconds, for a busy machine
PANEL = "jupyterapp.shell.currentWidget"
browser = site.browser


@pytest.fixture(scope="module")
def study(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    update_copies(built / "html/handouts", folder)
    return folder


@pytest.fixture(scope="module")
def address(study, tmp_path_factory):
    """Where to open the notebook `{}`. The server has settings of its own."""
    home = tmp_path_factory.mktemp("jupyter")
    settings = home / "lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    whole = json.dumps({"windowingMode": "none"})  # draw the cells that are out of view
    (settings / "tracker.jupyterlab-settings").write_text(whole)
    options = ["--no-browser", "--allow-root", "--port=0", "--ip=127.0.0.1"]
    options += ["--expose-app-in-browser", "--LabApp.news_url=None"]
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", study, *options],
        env=os.environ | SETTINGS | {"JUPYTER_CONFIG_DIR": str(home)},
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as server:
        pattern = r"(http://127.0.0.1:[1-9]\d*/lab)\?(token=\w+)"
        found = next(filter(None, (re.search(pattern, line) for line in server.stderr)))
        threading.Thread(target=server.stderr.read, daemon=True).start()
        yield f"{found[1]}/tree/{{}}?reset&{found[2]}"
        server.terminate()
        server.wait()


def command(page, name):
    page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)


def cell(page, index):
    return page.locator(".jp-Notebook .jp-Cell").nth(index)


def verdict(page, index):
    return cell(page, index).locator(".jp-OutputArea-output")


def move_the_explorables(page, copy):
    outputs = (output for each in copy for output in each.get("outputs", []))
    stored = (output.get("data", {}).get("text/html", "") for output in outputs)
    live = page.locator(".explorable.ready")
    expect(live).to_have_count(
        sum('class="explorable' in html for html in stored), timeout=PATIENCE
    )
    for explorable in live.all():
        picture = explorable.locator(".explorable-panels")
        for control in explorable.locator("label > :is(input, select)").all():
            control.press("Home")
            first = control.input_value()
            control.press("ArrowUp" if control.get_attribute("type") else "ArrowDown")
            expect(control).not_to_have_value(first)
            before = picture.inner_html()
            control.press("Home")
            assert picture.inner_html() != before


@pytest.mark.parametrize("chapter", chapters(ROOT), ids=lambda path: path.stem)
def test_run_all_hides_the_solutions_and_each_answer_gets_its_verdict(
    browser, study, address, chapter
):
    copy = cells(study / chapter.name)
    with browser.new_page() as page:
        page.set_default_timeout(PATIENCE)
        page.goto(address.format(chapter.name))
        kernel = f"window.{PANEL.replace('.', '?.')}?.sessionContext?.session?.kernel"
        page.wait_for_function(f"{kernel}?.status == 'idle'")
        command(page, "notebook:run-all-cells")
        ran = page.evaluate(f"{PANEL}.model.toJSON().cells")
        assert all(c["execution_count"] for c in ran if c["cell_type"] == "code")
        for index in (i for i, c in enumerate(copy) if "solution" in tags(c)):
            expect(cell(page, index).locator("summary")).to_have_count(1)
            assert re.fullmatch(
                r"Solution to Exercise [\d.]+",
                cell(page, index).locator("details").inner_text().strip(),
            )
        expect(page.locator(".myst")).to_have_count(
            0
        )  # it would number equations twice
        move_the_explorables(page, copy)
        for exercise, check in coding_exercises(chapter):
            own = [
                i
                for i, c in enumerate(copy)
                if c.metadata.get("exercise") == exercise.label
            ]
            (starter,) = (i for i in own if "starter" in tags(copy[i]))
            (checker,) = (i for i in own if copy[i].source == check.cell.source)
            expect(verdict(page, checker)).to_have_text(VERDICTS["untouched"])
            for student in "constant", "right":
                editor = cell(page, starter).locator(".cm-content")
                editor.click()
                page.keyboard.press("ControlOrMeta+A")
                page.keyboard.insert_text(answers(exercise, check)[student])
                for _ in range(starter, checker + 1):
                    page.keyboard.press("Shift+Enter")
                expect(verdict(page, checker)).to_contain_text(
                    VERDICTS[student], timeout=PATIENCE
                )
        page.evaluate(f"{PANEL}.sessionContext.shutdown()")
