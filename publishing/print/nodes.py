"""Raw LaTeX in a doctree."""

from docutils import nodes


def tex(text: str) -> nodes.inline:
    """LaTeX as it stands, without the line breaks that would end a paragraph."""
    return nodes.inline("", "", nodes.raw("", text, format="latex"))
