"""Gives the notebooks under test the environment in which the book runs them."""

import os

from nbval.plugin import IPyNbCell

from publishing import KERNEL_ENVIRONMENT
from publishing.outputs import without_figures

os.environ.update(KERNEL_ENVIRONMENT)

compare = IPyNbCell.compare_outputs
IPyNbCell.compare_outputs = lambda cell, *both: compare(
    cell, *map(without_figures, both)
)
