"""Rearrange the resolved doctree into a printed book, styled by book.sty."""

from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util.texescape import escape
from sphinx_exercise.nodes import solution_node

from lectures_lib.exercises import NOT_ATTEMPTED
from publishing.numbering import box_title, number_of
from publishing.print.index import index_the_glossary
from publishing.print.nodes import tex
from publishing.print.tables import html_to_latex

# The first of a box's classes that is listed here picks its style in book.sty.
BOX_STYLES = ("solution", "exercise", "self-check-answer", "self-check", "warning")
FIGURE_WIDTH = "82%"  # at which the labels are about the size of the text
LONG_TABLE = 15  # rows, beyond which a table may run on to the next page


def configure(app: Sphinx, config: Config) -> None:
    config.latex_engine = "xelatex"
    config.latex_use_xindy = False
    config.latex_domain_indices = False
    config.latex_toplevel_sectioning = "chapter"
    config.latex_table_style = ["booktabs"]
    config.latex_additional_files = [str(Path(__file__).with_name("book.sty"))]
    config.nb_mime_priority_overrides = [
        *config.nb_mime_priority_overrides,
        ("latex", "text/html", 55),  # after images, before plain text
    ]
    config.latex_elements = {
        "papersize": "a4paper",
        "pointsize": "11pt",
        "extraclassoptions": "oneside,openany",
        "fontenc": r"\usepackage{mathpazo}\usepackage[no-math]{fontspec}",
        "fontpkg": "",
        "fncychap": "",
        "fvset": r"\fvset{fontsize=\fontsize{9.6}{11}\selectfont}",
        "figure_align": "H",  # the prose speaks of "the figure above"
        "tableofcontents": r"\def\contentsname{Contents}\sphinxtableofcontents",
        "makeindex": "",
        "printindex": "",
        "preamble": r"\usepackage{book}",
    }


def arrange_for_print(app: Sphinx, book: nodes.document, root_page: str) -> None:
    if app.builder.name != "latex":
        return
    index_the_glossary(book)
    chapters = list(book.findall(addnodes.start_of_file))
    for chapter in chapters:
        chapter.parent.remove(chapter)
    front = next(book.findall(nodes.section))
    title, *rest = front.children
    preface = nodes.section("", nodes.title("", "Preface"), *rest)
    front[:] = [title, tex(r"\unnumbered"), preface]
    _arrange_page(preface, app.env, root_page)
    parts = {
        part["includefiles"][0]: part["caption"]
        for part in app.env.get_doctree(root_page).findall(addnodes.toctree)
        if part["caption"] and part["includefiles"]
    }
    for chapter in chapters:
        page = chapter["docname"]
        if page in parts:
            front += tex(rf"\bookpart{{{escape(parts[page])}}}")
        number = app.env.toc_secnumbers.get(page, {}).get("")
        front += tex(rf"\numberedfrom{{{number[0]}}}" if number else r"\unnumbered")
        front += chapter
        _arrange_page(chapter, app.env, page)


def _arrange_page(root: nodes.Element, env: BuildEnvironment, page: str) -> None:
    for cell in list(root.findall(nodes.container)):
        if cell.get("nb_element") == "cell_code":
            _arrange_cell(cell)
    _move_answers_to_end(next(root.findall(nodes.section)))
    for node in list(root.findall(nodes.Element)):
        if isinstance(node, nodes.Admonition) and node.tagname != "desc":
            _arrange_box(node, env, page)
        elif isinstance(node, nodes.figure | nodes.math_block):
            _pin_number(node, number_of(node, env, page))
        elif isinstance(node, nodes.table):
            _let_long_table_break(node)
        elif isinstance(node, nodes.entry) and not node.astext():
            node.clear()  # its empty paragraph would take two lines
        elif isinstance(node, addnodes.number_reference):
            # LaTeX has no counter for these, and the text already holds the number.
            link = {key: node[key] for key in ("refid", "refuri") if key in node}
            node.replace_self(nodes.reference("", node.astext(), **link))


def _move_answers_to_end(chapter: nodes.section) -> None:
    """Paper cannot fold an answer away."""
    answers = []
    question = ""
    for box in list(chapter.findall(nodes.Element)):
        if "self-check" in box["classes"]:
            question = box[0].astext()
        elif "self-check-answer" in box["classes"]:
            box[0] = nodes.title("", f"Answer to {question}")
            answers.append(box)
        elif isinstance(box, solution_node):
            answers.append(box)
    for box in answers:
        box.parent.remove(box)
    if answers:
        chapter += [tex(r"\answersheading"), *answers]


def _arrange_cell(cell: nodes.container) -> None:
    """Leave out the code that the site folds; typeset tables as tables."""
    if cell.get("hide_mode") == "input":
        del cell[0]
    if cell.astext().strip() == NOT_ATTEMPTED:  # paper cannot check an answer
        cell.clear()
    cell["classes"] = []
    for image in cell.findall(nodes.image):
        image.attributes.pop("height", None)
        image["width"] = FIGURE_WIDTH
    for raw in list(cell.findall(nodes.raw)):
        if raw["format"] == "html":
            raw.parent.replace(raw, tex(html_to_latex(raw.astext())))


def _arrange_box(box: nodes.Element, env: BuildEnvironment, page: str) -> None:
    title = box_title(box, env, page)
    classes = [*box["classes"], box.tagname]
    style = next((name for name in BOX_STYLES if name in classes), "note")
    if "proof" in classes:
        style = "result"
    body = []
    for child in box.children:
        if isinstance(child, nodes.section):  # these extensions' wrapper of a body
            body.extend(child.children)
        elif not isinstance(child, nodes.title):
            body.append(child)
    labels = [f"{page}:{label}" for label in box["ids"] if title]
    if style == "exercise":
        labels.append(f"exercise:{box['label']}")
    anchors = "".join(rf"\label{{\detokenize{{{label}}}}}" for label in labels)
    opening = [tex(rf"\begin{{bookbox}}{{{style}}}{{{anchors}}}{{"), *title, tex("}")]
    box.parent.replace(box, [*opening, *body, tex("\\end{bookbox}\n")])


def _let_long_table_break(table: nodes.table) -> None:
    """LaTeX cannot size the columns of such a table, so go by their amount of text."""
    rows = [row.children for row in table.findall(nodes.row)]
    if len(rows) > LONG_TABLE:
        sizes = [
            10 + sum(len(entry.astext()) for entry in column) / len(rows)
            for column in zip(*rows, strict=True)
        ]
        ragged = r">{\raggedright\arraybackslash}"
        spec = "".join(rf"{ragged}\Y{{{size / sum(sizes):.3f}}}" for size in sizes)
        table["classes"].append("longtable")
        position = table.parent.index(table)
        table.parent.insert(position, addnodes.tabular_col_spec(spec=spec))


def _pin_number(node: nodes.Element, number: str) -> None:
    """Keep the site's number, although solutions have moved."""
    if number:
        counter = "figure" if isinstance(node, nodes.figure) else "equation"
        previous = int(number.rpartition(".")[2]) - 1
        setting = tex(rf"\setcounter{{{counter}}}{{{previous}}}")
        node.parent.insert(node.parent.index(node), setting)
