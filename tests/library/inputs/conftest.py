import pytest


@pytest.fixture
def d(dozen):
    """The twelve rows, with a Boolean column."""
    return dozen.assign(flag=[True, False] * 6)
