"""Check that pytest catches each 1% error, and nbval too in each chapter it reaches."""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import COLUMNS, VALUES

PASSED, FAILED = 0, 1
MODULES = (
    "criteria significance least_squares selection ridge_regression cross_validation"
)
UNIT_TESTS = [f"tests/library/test_{module}.py" for module in MODULES.split()]


def pytest(*arguments, **variables):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.getcwd()}
    command = [sys.executable, "-m", "pytest", "-xq", "--tb=no", *map(str, arguments)]
    run = subprocess.run(command, env=environment | variables, capture_output=True)
    if run.returncode not in (PASSED, FAILED):
        sys.exit(run.stdout.decode() + run.stderr.decode())
    return run.returncode == PASSED


def report(place, mutations, missed):
    caught = f"{len(mutations) - len(missed)} of {len(mutations)} caught"
    print(f"{place}: {caught}", *missed, sep="\n  missed: ", flush=True)
    return missed


def in_unit_tests():
    """One process tries every mutation, each on the tests that use its statistic."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "caught")
        passed = pytest("-p", "tests.mutation.rerun", *UNIT_TESTS, CAUGHT=str(log))
        assert passed, "The tests fail without any mutation."
        caught, mutations = log.read_text().split(), VALUES + COLUMNS
    return report("pytest", mutations, [x for x in mutations if x not in caught])


def in_chapter(notebook):
    with tempfile.TemporaryDirectory() as folder:
        profile, log = Path(folder, "profile_default"), Path(folder, "used")
        profile.mkdir()
        log.touch()
        setting = 'c.InteractiveShellApp.extensions = ["tests.mutation"]'
        (profile / "ipython_config.py").write_text(setting)

        def nbval(**variables):
            return pytest(notebook, IPYTHONDIR=folder, **variables)

        assert nbval(MUTATION_LOG=str(log)), f"{notebook} fails without any mutation."
        used = log.read_text().split()
        return report(notebook, used, [name for name in used if nbval(MUTATION=name)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("places", nargs="*", help="only these notebooks, or 'pytest'")
    places = parser.parse_args().places
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = [
            pool.submit(in_unit_tests) if x == "pytest" else pool.submit(in_chapter, x)
            for x in places or ["pytest", *sorted(Path("book").glob("*.ipynb"))]
        ]
    sys.exit(any(run.result() for run in runs))


if __name__ == "__main__":
    main()
