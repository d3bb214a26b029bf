import shutil
import subprocess
from copy import deepcopy
from difflib import unified_diff

import nbformat
import pytest

from publishing import PublishingError
from publishing.refresh import refresh
from tests.publishing.sample import code, publish, save, text


def test_refresh_stores_outputs_and_a_second_run_changes_nothing(tmp_path):
    path = tmp_path / "chapter.ipynb"
    cells = [
        code(
            "print(6, flush=True)\nprint(7)", execution={"shell.execute_reply": "now"}
        ),
        code("import json\n\njson.loads('')", tags=["raises-exception"]),
        code("from tqdm import tqdm\n\nsum(tqdm(range(4)))"),
    ]
    save(cells, path)
    assert "chapter.ipynb: updated" in publish(tmp_path, "refresh", path).stdout
    stored = path.read_bytes()
    assert not refresh(path)
    assert path.read_bytes() == stored

    printed, raised, summed = nbformat.read(path, 4).cells
    assert [output.text for output in printed.outputs] == ["6\n7\n"]
    assert printed.metadata == {}
    assert raised.outputs[0].ename == "JSONDecodeError"
    assert b"decoder.py" not in stored
    assert [output.output_type for output in summed.outputs] == ["execute_result"]
    assert b'"version"' not in stored


def test_failing_cell_is_named_and_the_file_is_left_alone(tmp_path):
    path = tmp_path / "03-broken.ipynb"
    save([text("# Title"), code("x = 0"), code("ratio = 1 / x")], path)
    before = path.read_bytes()
    with pytest.raises(
        PublishingError,
        match=r"(?s)03-broken.ipynb, cell 3: ZeroDivisionError.*ratio = 1 / x",
    ):
        refresh(path)
    assert path.read_bytes() == before


def test_missing_notebook_is_named(tmp_path):
    with pytest.raises(PublishingError, match="no notebook .*absent.ipynb"):
        refresh(tmp_path / "absent.ipynb")


@pytest.mark.skipif(not shutil.which("git"), reason="it needs git")
def test_edits_make_small_diffs_and_branches_merge(tmp_path):
    drawing = "import matplotlib.pyplot as plt\n\nplt.plot([1, 2])\n\nplt.title('A')\n"
    base = [text("One sentence."), code(drawing + "plt.show()"), code("1 + 1")]
    ours, theirs = deepcopy(base), deepcopy(base)
    ours[0].source = "Another sentence."
    ours[1].source = ours[1].source.replace("[1, 2]", "[2, 1]")
    ours.insert(0, code("first = 1"))
    theirs[1].source = theirs[1].source.replace("'A'", "'B'")
    theirs.insert(2, code("print('more')"))
    paths = [tmp_path / f"{name}.ipynb" for name in ("ours", "base", "theirs")]
    for cells, path in zip([ours, base, theirs], paths, strict=True):
        save(cells, path)
        refresh(path)

    changed, unchanged = (path.read_text().splitlines() for path in paths[:2])
    assert len("\n".join(unified_diff(unchanged, changed))) < 5000
    subprocess.run(["git", "merge-file", *paths], check=True)
    assert "[2, 1])\n\nplt.title('B')" in nbformat.read(paths[0], 4).cells[2].source
    assert not refresh(paths[0])
