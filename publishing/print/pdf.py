"""Typeset the LaTeX edition, and refuse a PDF with something missing or cut off."""

import re
import shutil
import subprocess
from pathlib import Path

from publishing import PublishingError

INSTALL_TEX = """\
The PDF needs XeLaTeX and latexmk. On Debian or Ubuntu:

  sudo apt-get install --no-install-recommends latexmk texlive-xetex \\
    texlive-latex-extra texlive-latex-recommended texlive-fonts-recommended \\
    fonts-texgyre fonts-dejavu-core

On macOS install MacTeX, and on Windows TeX Live: https://tug.org/texlive/"""
TOLERANCE = 5  # points by which a line may stand out into the margin


def require_tex() -> None:
    if not (shutil.which("xelatex") and shutil.which("latexmk")):
        raise PublishingError(INSTALL_TEX)


def typeset(source: Path) -> Path:
    """Run latexmk on a ``.tex`` file, and return the PDF."""
    options = ["-norc", "-xelatex", "-g", "-interaction=nonstopmode", "-halt-on-error"]
    run = subprocess.run(
        ["latexmk", *options, source.name], cwd=source.parent, capture_output=True
    )
    log_path = source.with_suffix(".log")
    if not log_path.exists():
        raise PublishingError(run.stderr.decode(errors="replace"))
    log = log_path.read_text(encoding="utf-8", errors="replace")
    if run.returncode:
        error = "\n".join(log[log.find("\n! ") :].splitlines()[:12])
        advice = f"\n\n{INSTALL_TEX}" * bool(re.search("not (be )?found", error))
        raise PublishingError(f"LaTeX stopped (see {log_path}):{error}{advice}")
    if found := faults(log, source.read_text(encoding="utf-8").splitlines()):
        heading = f"{source.with_suffix('.pdf')} was made, but has faults:"
        raise PublishingError("\n- ".join([heading, *found]))
    return source.with_suffix(".pdf")


def faults(log: str, source: list[str]) -> list[str]:
    """What LaTeX only warns of, but a reader would see."""
    found = re.findall(r"(?:Hyper r|R)eference `\S+' on page \d+ undefined", log)
    found += re.findall(r"Missing character: .*|Float too large for page", log)
    overfull = r"Overfull \\hbox \(([\d.]+)pt too wide\).*? lines? (?:\d+--)?(\d+)"
    for excess, line in re.findall(overfull, log):
        if float(excess) > TOLERANCE:
            text = " ".join(source[max(int(line) - 3, 0) : int(line)])
            found.append(f"{float(excess):.0f} pt too wide, line {line}: {text[:200]}")
    return list(dict.fromkeys(found))
