"""The PDF of a reshaped course."""

import subprocess

from tests.publishing import course
from tests.publishing.sample import build


def test_the_pdf_follows(tmp_path):
    folder = course.reshape(course.write_course(tmp_path))
    build(folder, "pdf")
    command = ["pdftotext", folder / "_build/pdf/book.pdf", "-"]
    printed = " ".join(subprocess.check_output(command, encoding="utf-8").split())
    expected = [
        "Stats <b>&",
        "A_1 & <b>B",
        "2. Tests",
        "Theorem 3.1",
        "Proof (optional). Look.",
    ]
    for words in *expected, *course.SENTENCES:
        assert words in printed
