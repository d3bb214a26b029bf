import re
import shutil
import subprocess
import sys
import venv

import pytest
from hatchling.builders.wheel import WheelBuilder

from publishing.notebooks.exercises import tags
from publishing.notebooks.solutions import without_solutions
from publishing.toc import chapters
from tests.publishing.sample import ROOT, cells, page, prose

CHAPTERS = [path.stem for path in chapters(ROOT)]
MYST = re.compile(
    r"\{[\w:-]+\}`|[`:]{3}\{|^(> )?:\w+:|^\([\w-]+\)=|\$\$ *\([\w-]+\)$|^% ", re.M
)
each_handout = pytest.mark.parametrize(
    ("edition", "name"), [(e, name) for e in ("html", "student") for name in CHAPTERS]
)


def printed(cells):
    return "".join(
        "".join(output.text.split())
        for cell in cells
        for output in cell.get("outputs", [])
        if output.get("name") == "stdout" and "remove-output" not in tags(cell)
    )


@pytest.fixture(scope="module")
def scripts(built, tmp_path_factory):
    """A new environment, with the site's wheel and the means to run a notebook."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True)
    scripts = folder / ("Scripts" if sys.platform == "win32" else "bin")
    (wheel,) = built.glob("student/handouts/*.whl")
    install = [scripts / "pip", "install", "--quiet", "-c", ROOT / "requirements.txt"]
    subprocess.run([*install, wheel, "ipykernel", "nbclient"], check=True)
    return scripts


@pytest.mark.parametrize("name", CHAPTERS)
def test_handout_runs_in_an_empty_folder(built, scripts, tmp_path, name):
    handout = shutil.copy(built / f"student/handouts/{name}.ipynb", tmp_path)
    run = subprocess.run(
        [scripts / "jupyter-execute", "--inplace", handout],
        cwd=tmp_path,
        capture_output=True,
    )
    assert run.returncode == 0, run.stderr.decode()
    assert printed(cells(tmp_path / handout)) == printed(
        without_solutions(cells(ROOT / f"book/{name}.ipynb"))
    )


@each_handout
def test_handout_holds_no_myst_and_says_how_to_install(built, edition, name):
    text = prose(built / edition / f"handouts/{name}.ipynb")
    assert [match[0] for match in MYST.finditer(text)] == []
    assert "%pip install" in text


@each_handout
def test_handout_has_the_numbers_of_the_site(built, edition, name):
    text = prose(built / edition / f"handouts/{name}.ipynb")
    site = page(built / edition / f"book/{name}.html")
    titled = [span.get_text().strip() for span in site.select(".caption-number")]
    assert re.findall(r"^[> ]*\*\*([A-Z][a-z]+ \d+\.\d+)", text, re.M) == titled
    equations = [span.get_text().strip("()#") for span in site.select(".eqno")]
    assert re.findall(r"\\tag\{([\d.]+)\}", text) == equations


def test_installing_again_brings_the_instructors_new_data(scripts, tmp_path):
    source = tmp_path / "source"
    for name in "lectures_lib", "publishing":
        shutil.copytree(ROOT / name, source / name)
    for name in "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, source)
    (source / "lectures_lib/datasets/added.csv").write_text("x\n1\n")
    (wheel,) = WheelBuilder(str(source)).build(directory=str(tmp_path))
    subprocess.run([scripts / "pip", "install", "--quiet", wheel], check=True)
    load = "import lectures_lib as ll; ll.load_data('added')"
    subprocess.run([scripts / "python", "-c", load], cwd=tmp_path, check=True)
