"""Makes the tests follow _toc.yml, and nbval run the notebooks as the book does."""

import os
from functools import cache
from pathlib import Path

import nbval.kernel
import pytest
from jupyter_client import KernelManager
from nbval.plugin import IPyNbCell

from publishing import KERNEL_ENVIRONMENT, WINDOWS_WARNING, PublishingError, toc
from publishing.connection import kernel_connection
from publishing.failures import explain
from publishing.outputs import without_figures
from publishing.sources import read_notebook

ROOT = Path(__file__).parent
STOPPED = pytest.StashKey[bool]()

os.environ.update(KERNEL_ENVIRONMENT)
nbval.kernel.KernelManager = lambda **given: KernelManager(
    **given, **kernel_connection()
)

compare = IPyNbCell.compare_outputs
IPyNbCell.compare_outputs = lambda cell, *both: compare(
    cell, *map(without_figures, both)
)


@cache
def left_out():
    """The notebooks that the course omits, and the tests of their claims."""
    notebooks = toc.omitted(ROOT)
    names = map(toc.claims_name, notebooks)
    return {*notebooks, *(ROOT / "tests/claims" / name for name in names)}


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", WINDOWS_WARNING)
    try:
        for path in toc.chapters(ROOT):
            read_notebook(path)
    except PublishingError as error:
        raise pytest.UsageError(error) from None


def pytest_ignore_collect(collection_path):
    return collection_path in left_out() or None


def pytest_runtest_setup(item):
    if STOPPED in item.parent.stash:
        pytest.skip("an earlier cell raised an error")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.failed and isinstance(item, IPyNbCell) and item.test_outputs is not None:
        cells = item.parent.nb.cells
        index = next(i for i, cell in enumerate(cells) if cell is item.cell)
        errors = [out for out in item.test_outputs if out.output_type == "error"]
        if errors and not item.options["check_exception"]:
            item.parent.stash[STOPPED] = True
            fault = explain(cells, index, errors[0])
        else:
            fault = (
                f"if the new output is right, run `make refresh`.\n{report.longrepr}"
            )
        report.longrepr = f"{item.location[0]}, cell {index + 1}: {fault}"
    return report
