import pytest

import lectures_lib as ll


@pytest.mark.parametrize(
    ("name", "rows"),
    [("engel", 235), ("motor", 94), ("nuclear", 32), ("penguins", 333)],
)
def test_each_load_is_complete_and_fresh(name, rows):
    first = ll.load_data(name)
    first.iloc[0, 0] = None
    assert len(ll.load_data(name).dropna()) == rows


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="'penguin'. Did you mean 'penguins'.*'engel'"):
        ll.load_data("penguin")
