"""Search a built edition for anything that the chapters hold only in solutions.

This finds the solutions for itself, so that it shares no mistake with the build.
"""

import base64
import hashlib
import io
import json
import re
import subprocess
import tempfile
import zipfile
from pathlib import Path

import nbformat
import yaml
from bs4 import BeautifulSoup
from PIL import Image

from publishing.toc import chapters

PHRASE = 8  # words in a row that count as the same text
EMBEDDED_PNG = re.compile(r"iVBORw0KGgo[A-Za-z0-9+/=]+")


def words(text):
    return re.findall(r"[a-z0-9]+", EMBEDDED_PNG.sub("", text).lower())


def runs(text_words):
    return set(zip(*(text_words[i:] for i in range(PHRASE)), strict=False))


def pixels(png):
    with Image.open(io.BytesIO(png)) as image:
        return hashlib.sha256(image.convert("RGB").tobytes()).hexdigest()


def embedded_images(text):
    return {pixels(base64.b64decode(png)) for png in EMBEDDED_PNG.findall(text)}


def cell_texts(cell):
    yield cell.source
    yield from json.dumps(cell.metadata.get("mystnb", ""), ensure_ascii=False).split(
        '"'
    )
    for output in cell.get("outputs", []):
        yield output.get("text", "")
        for kind, data in output.get("data", {}).items():
            if kind == "text/html":
                yield BeautifulSoup(data, "html.parser").get_text(" ")
            elif isinstance(data, str):
                yield data


def sort_texts(root):
    """The texts inside withheld solutions, and all others, with the latest outputs."""
    secret, public = [], []
    settings = yaml.safe_load((root / "_config.yml").read_bytes())
    released = {Path(name).stem for name in settings.get("released_solutions") or []}
    for path in chapters(root):
        run = root / "_build/work/full/jupyter_execute" / path.relative_to(root)
        executed = (c for c in nbformat.read(run, 4).cells if c.cell_type == "code")
        inside = False
        for cell in nbformat.read(path, 4).cells:
            if cell.cell_type == "code":
                cell.outputs = next(executed).outputs
            inside = inside or "{solution-start}" in cell.source
            is_secret = inside and path.stem not in released
            (secret if is_secret else public).extend(cell_texts(cell))
            inside = inside and "{solution-end}" not in cell.source
    for pattern in "book/*.md", "lectures_lib/**/*.py", "lectures_lib/**/*.csv", "*.md":
        public += [path.read_text(encoding="utf-8") for path in root.glob(pattern)]
    return secret, public


def read(path):
    """The text and the images of a file of any kind."""
    content = path.read_bytes()
    if path.suffix == ".png":
        return "", {pixels(content)}
    if path.suffix == ".pdf":
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["pdfimages", "-png", path, f"{folder}/image"], check=True)
            images = {pixels(png.read_bytes()) for png in Path(folder).iterdir()}
        return subprocess.check_output(["pdftotext", path, "-"]).decode(), images
    if path.suffix == ".whl":
        with zipfile.ZipFile(path) as wheel:
            content = b"\n".join(map(wheel.read, wheel.namelist()))
    text = content.decode(errors="ignore")
    if path.suffix == ".ipynb":
        cells = nbformat.reads(text, 4).cells
        text = "\n".join(text for cell in cells for text in cell_texts(cell))
    images = embedded_images(text)
    is_data = path.suffix in {".js", ".json"} and "_static" not in path.parts
    if is_data:  # the search index and the previews, whose text is in quoted strings
        text = text.replace("\\n", " ")
    if is_data or path.suffix == ".html":  # as a reader sees it, and as it is written
        text += BeautifulSoup(text, "html.parser").get_text(" ")
    return text, images


class Secrets:
    """What only the solutions hold. Needs the full site, for their outputs."""

    def __init__(self, root):
        secret, public = sort_texts(root)
        public_words = words("\n".join(public))
        passages = list(map(words, secret))
        self.runs = set().union(*map(runs, passages)) - runs(public_words)
        self.short = {f" {' '.join(p)} " for p in passages if 3 < len(p) < PHRASE}
        public_text = f" {' '.join(public_words)} "
        self.short = {short for short in self.short if short not in public_text}
        self.images = embedded_images("\n".join(secret))
        self.images -= embedded_images("\n".join(public))

    def found_in(self, folder):
        """For each file that leaks, what it gives away."""
        leaks = {}
        for path in filter(Path.is_file, folder.rglob("*")):
            text, images = read(path)
            text_words = words(text)
            joined = f" {' '.join(text_words)} "
            found = [" ".join(run) for run in self.runs & runs(text_words)]
            found += [short.strip() for short in self.short if short in joined]
            found += ["an image" for _ in self.images & images]
            if found:
                leaks[path.relative_to(folder).as_posix()] = sorted(found)
        return leaks
