"""The book's four data sets. SOURCES.md, beside them, gives credits and licences."""

from importlib.resources import files

import pandas as pd

from .._inputs.checks import unknown


def load_data(name: str) -> pd.DataFrame:
    """Load one of the book's data sets. No network is needed.

    Parameters
    ----------
    name : str
        ``"engel"``, ``"motor"``, ``"nuclear"`` or ``"penguins"``.

    Returns
    -------
    DataFrame
        A fresh copy. The book's data appendix describes the columns.

    Examples
    --------
    >>> import lectures_lib as ll
    >>> ll.load_data("penguins").shape
    (333, 8)
    """
    folder = files(__name__)
    known = sorted(f.name[:-4] for f in folder.iterdir() if f.name.endswith(".csv"))
    if name not in known:
        raise ValueError(unknown("data set", name, known))
    with (folder / f"{name}.csv").open("rb") as file:
        return pd.read_csv(file)
