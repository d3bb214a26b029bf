"""The library as a user installs and imports it."""

import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

SCRIPT = """
import sys
sys.path.insert(0, ".")
import lectures_lib as ll

def loaded():
    slow = {"formulaic", "matplotlib", "plotly", "scipy.stats"}
    return sorted(slow & set(sys.modules))

print(ll.__file__)
engel = ll.load_data("engel")
print(ll.ols(engel.income, engel.foodexp).n, loaded())
print(ll.ols("foodexp ~ income", engel).n, loaded())
"""


def test_the_wheel_runs_alone_and_imports_only_what_it_uses(tmp_path):
    builder = WheelBuilder(str(Path(__file__).parents[2]))
    (wheel,) = builder.build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    output = subprocess.check_output(
        [sys.executable, "-c", SCRIPT], cwd=tmp_path, text=True
    )
    location, through_arrays, through_formula = output.splitlines()
    assert (tmp_path / location).resolve().is_relative_to(tmp_path.resolve())
    assert through_arrays == "235 []"
    assert through_formula == "235 ['formulaic']"
    assert (tmp_path / "lectures_lib/datasets/SOURCES.md").is_file()
