"""A pytest plugin that reruns each test that passes, under each mutation it can see.

It writes the mutations that make some test fail to the file that CAUGHT names.
"""

import os
from pathlib import Path

import pytest

from . import COLUMNS, VALUES, recording_uses, spoilt

caught = set()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    used = set()
    with recording_uses(used.add):
        result = yield
    for mutation in VALUES + COLUMNS:
        if mutation not in caught and mutation.partition(":")[0] in used:
            with spoilt(mutation):
                failed = fails(item)
            if failed and not fails(item):  # so it is not the rerun itself that fails
                caught.add(mutation)
    return result


def fails(item):
    try:
        item.runtest()
    except AssertionError:
        return True
    except Exception:  # a crash is no evidence that the number was checked
        pass
    return False


def pytest_sessionfinish():
    Path(os.environ["CAUGHT"]).write_text("\n".join(caught))
