"""The command line behind the Makefile. Run it in the folder of ``_config.yml``."""

import argparse
import os
import sys
from pathlib import Path

from publishing import KERNEL_ENVIRONMENT, PublishingError
from publishing.notebooks.homework import formgrader, submissions

EDITIONS = {
    "book": "run every chapter and build the site",
    "handouts": "build plain notebooks, with solutions",
    "student": "build the site and handouts without solutions",
    "pdf": "typeset the book",
    "slides": "build a deck for each chapter",
    "editions": "build all of these, with the PDF and slides linked from both sites",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m publishing", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, description in EDITIONS.items():
        commands.add_parser(name, help=description)
    preview = commands.add_parser("serve", help="preview the site, rebuilding on save")
    preview.add_argument("--port", type=int, default=8000)
    refresh = commands.add_parser("refresh", help="re-run notebooks, store outputs")
    refresh.add_argument("notebooks", nargs="*", type=Path, help="default: all")
    study = commands.add_parser("study", help="open a student's own copies")
    study.add_argument("--no-lab", action="store_true", help="only put them in study/")
    homework = commands.add_parser("homework", help="set a sheet of exercises")
    homework.add_argument("name")
    homework.add_argument("--chapters", nargs="*", default=[], help="by number")
    homework.add_argument("--exercises", nargs="*", default=[], help="by label")
    mark = commands.add_parser("mark", help="mark a sheet: RUNS THE STUDENTS' CODE")
    mark.add_argument("name")
    mark.add_argument("folder", help="holds a STUDENT.ipynb for each student")
    mark.add_argument("--timeout", type=int, default=30, help="seconds for each cell")
    commands.add_parser("formgrader", help="mark by hand").add_argument("folder")
    return parser.parse_args()


def run(arguments: argparse.Namespace) -> None:
    """Each command imports only what it uses, since Sphinx is slow to load."""
    match arguments.command:
        case "refresh":
            from publishing.refresh import refresh_all

            refresh_all(arguments.notebooks)
        case "serve":
            from publishing.serve import serve

            serve(arguments.port)
        case "study":
            from publishing.notebooks.study import study

            study(and_open=not arguments.no_lab)
        case "homework":
            from publishing.notebooks.homework.sheet import set_homework

            set_homework(arguments.name, arguments.chapters, arguments.exercises)
        case "mark":
            from publishing.notebooks.homework.marking import mark

            mark(arguments.name, submissions(arguments.folder), arguments.timeout)
        case "formgrader":
            formgrader(submissions(arguments.folder))
        case edition:
            from publishing import editions

            getattr(editions, edition)()


def main() -> None:
    arguments = parse_arguments()
    os.environ.update(KERNEL_ENVIRONMENT)
    if arguments.command != "refresh" and not Path("_config.yml").exists():
        sys.exit(f"There is no _config.yml in {Path.cwd()}: go to the book's folder.")
    try:
        run(arguments)
    except PublishingError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
