"""What each chapter costs a phone before any scrolling, beside the first release.

Without --released, that release is taken from git and built, once.
"""

import argparse
import gzip
import io
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from threading import Thread
from typing import Any, NamedTuple

from playwright.sync_api import Browser, sync_playwright

from publishing.toc import chapters

RELEASE = "fc87d1a"
MOST_KILOBYTES, MOST_SHIFT = 550, 0.02
WATCH = """
window.cost = { blocking: 0, shift: 0 };
const watch = (type, note) =>
  new PerformanceObserver((list) => list.getEntries().forEach(note))
    .observe({ type, buffered: true });
watch("longtask", (task) => (cost.blocking += task.duration - 50));
watch("layout-shift", (shift) => (cost.shift += shift.value));
"""
SETTLE = """async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  await new Promise((done) => setTimeout(done, 500));
  await new Promise(requestIdleCallback);
  return cost;
}"""


class Cost(NamedTuple):
    kilobytes: float  # gzipped
    blocking: float  # milliseconds past the first 50 of each long task
    shift: float  # the sum of all layout shifts


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        """The browser reports what fails."""


@contextmanager
def serving(folder: Path, kind: type[QuietHandler] = QuietHandler) -> Iterator[str]:
    handler = partial(kind, directory=str(folder))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@contextmanager
def chromium() -> Iterator[Browser]:
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        sys.exit(f"Install Chromium: none of {names} is on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@cache
def gzipped_size(content: bytes) -> int:
    return len(gzip.compress(content, compresslevel=6))


def first_visit(browser: Browser, url: str) -> Cost:
    with browser.new_context(
        viewport={"width": 375, "height": 667}, is_mobile=True, has_touch=True
    ) as context:
        page = context.new_page()
        page.add_init_script(WATCH)
        page.goto(url, wait_until="networkidle", timeout=120_000)
        cost = page.evaluate(SETTLE)
        fetched = page.evaluate(
            "performance.getEntriesByType('resource').map(e => e.name)"
        )
        size = sum(gzipped_size(page.request.get(u).body()) for u in {url, *fetched})
    return Cost(size / 1000, cost["blocking"], cost["shift"])


def build_release() -> Path:
    folder = Path("_build/work", RELEASE)
    site = folder / "_build/html"
    if not site.exists():
        archive = ["git", "archive", "--format=zip", RELEASE]
        files = subprocess.run(archive, check=True, stdout=subprocess.PIPE).stdout
        zipfile.ZipFile(io.BytesIO(files)).extractall(folder)
        make = ["make", "book", f"PYTHON={sys.executable}"]  # with its own packages
        subprocess.run(make, cwd=folder, check=True, stdout=sys.stderr)
    return site


def print_costs(site: Path, released: Path, repeats: int) -> None:
    costs = ("kB", "Blocking, ms", "Layout shift")
    print("| Chapter |", *(f"{cost} | Released |" for cost in costs), "Goals |")
    print("|---|--:|--:|--:|--:|--:|--:|---|")
    pages = [path.with_suffix(".html").as_posix() for path in chapters()]
    with chromium() as browser, serving(site) as new, serving(released) as old:
        for page in (page for page in pages if (released / page).exists()):
            pairs = [
                (first_visit(browser, new + page), first_visit(browser, old + page))
                for _ in range(repeats)
            ]
            now, then = map(typical, zip(*pairs, strict=True))
            met = (
                now.kilobytes <= MOST_KILOBYTES
                and now.blocking <= then.blocking / 4
                and now.shift < MOST_SHIFT
            )
            print(
                f"| {Path(page).stem} | {now.kilobytes:,.0f} | {then.kilobytes:,.0f} "
                f"| {now.blocking:,.0f} | {then.blocking:,.0f} | {now.shift:.3f} "
                f"| {then.shift:.3f} | {'met' if met else '**missed**'} |",
                flush=True,
            )


def typical(costs: tuple[Cost, ...]) -> Cost:
    return Cost(*map(median, zip(*costs, strict=True)))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, default=Path("_build/html"))
    parser.add_argument("--released", type=Path, help=f"a site built from {RELEASE}")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args(arguments)
    for site in filter(None, (options.site, options.released)):
        if not (site / "index.html").exists():
            sys.exit(f"There is no site in {site}: run `make book` first.")
    print_costs(options.site, options.released or build_release(), options.repeats)


if __name__ == "__main__":
    main()
