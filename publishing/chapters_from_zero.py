"""Number the chapters from 0 if the first one's file is named so, and else from 1."""

import re
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.environment.collectors.toctree import TocTreeCollector
from sphinx.util.typing import ExtensionMetadata
from sphinx_external_toc.collectors import disable_builtin_toctree_collector


class ChaptersFromZero(TocTreeCollector):
    def assign_section_numbers(self, env: BuildEnvironment) -> list[str]:
        """Lower each chapter number by one; return the pages whose numbers changed."""
        before = env.toc_secnumbers
        super().assign_section_numbers(env)
        first = Path(next(iter(env.toc_secnumbers), "")).name
        from_zero = re.match(r"0+\b", first)
        for page, numbers in env.toc_secnumbers.items() if from_zero else ():
            for entry in env.tocs[page].findall(nodes.reference):
                if number := entry.get("secnumber"):
                    number[0] -= 1  # in place: the page's title shares this list
                    numbers[entry["anchorname"]] = tuple(number)
        return [
            page for page, now in env.toc_secnumbers.items() if now != before.get(page)
        ]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("sphinx_external_toc")
    disable_builtin_toctree_collector(app)
    app.add_env_collector(ChaptersFromZero)
    return {"parallel_read_safe": True}
