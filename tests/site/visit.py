"""One reader's visit to one page."""

import os
from functools import cache
from pathlib import Path

from bs4 import BeautifulSoup
from playwright.sync_api import expect

from publishing import toc

ROOT = Path(__file__).resolve().parents[2]
SITE = Path(os.environ.get("BOOK_SITE", ROOT / "_build/html"))
PAGES, CHAPTERS = (
    [path.relative_to(ROOT).with_suffix("").as_posix() for path in listed(ROOT)]
    for listed in (toc.pages, toc.chapters)
)
DESKTOP = {"width": 1366, "height": 900}
PHONE = {"width": 375, "height": 667}

expect.set_options(timeout=60_000)


@cache
def source(name):
    html = (SITE / f"{name}.html").read_text(encoding="utf-8")
    return BeautifulSoup(html, "html.parser")


def overflow(box):
    return box.evaluate("box => box.scrollWidth - box.clientWidth")


class Visit:
    def __init__(
        self, browser, site_url, name, *, phone=False, theme="light", scripts=True
    ):
        self.site_url, self.name = site_url, name
        self.errors, self.requests = [], []
        self.page = page = browser.new_page(
            viewport=PHONE if phone else DESKTOP,
            has_touch=phone,
            color_scheme=theme,
            reduced_motion="reduce",
            java_script_enabled=scripts,
        )
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note_message)
        page.on("request", lambda request: self.requests.append(request.url))
        page.route(
            lambda url: not url.startswith(site_url), lambda route: route.abort()
        )
        page.goto(f"{site_url}{name}.html")

    def _note_message(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} ({message.location['url']})")

    def unfold(self):
        """Open every answer, solution and hidden cell."""
        self.page.locator("article details").evaluate_all(
            "folds => folds.forEach((fold) => fold.open = true)"
        )

    def settle(self):
        """Let the page respond to the last change."""
        self.page.evaluate("""async () => {
            await document.fonts.ready;
            for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
            await Promise.allSettled(document.getAnimations().map((a) => a.finished));
        }""")

    def show(self, *, phone, theme):
        self.page.set_viewport_size(PHONE if phone else DESKTOP)
        self.page.emulate_media(color_scheme=theme)
        expect(self.page.locator("html")).to_have_attribute("data-theme", theme)
        self.settle()

    def close(self):
        self.page.close()
