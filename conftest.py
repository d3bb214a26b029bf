"""Gives the notebooks under test the environment in which the book runs them."""

import os

from publishing import FIGURE_TYPES, KERNEL_ENVIRONMENT

os.environ.update(KERNEL_ENVIRONMENT)


def pytest_collectstart(collector):
    if hasattr(collector, "skip_compare"):  # a notebook, which nbval compares
        collector.skip_compare += FIGURE_TYPES
