import json
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from bs4 import BeautifulSoup
from matplotlib.figure import Figure
from PIL import Image

from lectures_lib import figures
from lectures_lib.figures import Control, Panel, explore
from lectures_lib.figures.style import to_png

X = np.linspace(0, 1, 9)
FLAT = [Panel("x", "y")]
SLOPE = [Control("Slope", [1, 2, 3], start=2)]


def sloping(slope):
    return [figures.points(X, X), figures.line(X, slope * X)], f"slope is {slope}"


def shown(explorable, state):
    """The marks of a state, as the script finds them."""
    figure = explorable.figure
    return [figure["marks"][i] for i in figure["states"][state]["marks"]]


def test_each_combination_of_controls_has_its_own_state():
    def view(slope, shift):
        return [figures.line(X, slope * X + len(shift))], f"{slope} {shift}"

    result = explore(view, [*SLOPE, Control("Shift", ["a", "bb"], start="bb")], FLAT)
    readouts = [state["readout"] for state in result.figure["states"]]
    assert readouts == ["1 a", "1 bb", "2 a", "2 bb", "3 a", "3 bb"]
    assert repr(result) == "Slope: 2; Shift: bb\n2 bb"
    np.testing.assert_allclose(shown(result, 4)[0]["coords"], np.c_[X, 3 * X + 1])


def test_axes_hold_every_state_and_a_shared_mark_is_written_once():
    figure = explore(sloping, SLOPE, FLAT).figure
    assert figure["panels"][0]["axes"][1]["lim"] == (-0.15, 3.15)
    assert [state["marks"] for state in figure["states"]] == [[0, 1], [0, 2], [0, 3]]


def test_bars_stand_on_zero_and_a_missing_bar_leaves_a_gap():
    def view(height):
        return [figures.bars([1, 3], [np.nan, height])], ""

    result = explore(view, [Control("Height", [5, 10])], FLAT)
    x, y = map(list, zip(*shown(result, 0)[0]["coords"], strict=True))
    assert x[5:] == [2.1, 2.1, 3.9, 3.9, None]
    assert y == [None] * 5 + [0, 5, 5, 0, None]
    assert result.figure["panels"][0]["axes"][1]["lim"] == (-0.5, 10.5)


def test_every_kind_of_mark_is_valid_json_and_has_a_still():
    def view(slope):
        return [
            figures.bars(X, X),
            figures.area(X, slope * X),
            figures.segments(X, 0, X),
            figures.points(X, X, hollow=True, color="tab:red"),
            figures.hline(1, dashed=True),
            figures.vline(0.5),
            figures.text("here", 0.5, 0.5),
            figures.polygon([0, 1, 1, 0], [0, 0, 1, 1], 0, panel=1),
            figures.line(X, X, slope * X, panel=1),
            figures.text("there", 1, 1, 1, panel=1),
        ], ""

    result = explore(view, SLOPE, [Panel("x", "y", title="Flat"), Panel("", "", "")])
    assert len(shown(result, 0)) == 10
    assert shown(result, 0)[3]["color"] == "#d62728ff"
    json.dumps(result.figure, allow_nan=False)
    bundle, _ = result._repr_mimebundle_()
    assert Image.open(BytesIO(b64decode(bundle["image/png"]))).width > 1000


def test_the_output_is_small_and_needs_nothing_else():
    panel = Panel("x", "y", xlim=(np.int64(0), 1), xticks=range(2))
    bundle, _ = explore(sloping, SLOPE, [panel])._repr_mimebundle_()
    html = BeautifulSoup(bundle["text/html"], "html.parser")
    assert [tag["src"][:10] for tag in html.select("[src], [href]")] == ["data:image"]
    assert len(bundle["text/html"]) < 60_000


def test_the_still_is_repeatable_and_shows_the_starting_state():
    def still(start):
        return explore(sloping, [Control("Slope", [1, 2], start=start)], FLAT).png

    assert still(1) == still(1) != still(2)


def test_text_is_not_read_as_html():
    def view(slope):
        return [figures.line(X, slope * X, label="</script><i>")], '"> & <b>'

    bundle, _ = explore(view, SLOPE, [Panel("<b>x", "y")])._repr_mimebundle_()
    html = BeautifulSoup(bundle["text/html"], "html.parser")
    assert not html.select("i, b") and len(html.select("script")) == 1
    assert html.img["alt"] == 'Slope: 2\n"> & <b>'


def test_a_png_is_small_and_its_paper_is_white():
    figure = Figure()
    figure.add_subplot().scatter(*np.random.default_rng(0).normal(size=(2, 300)))
    png, metadata = to_png(figure)
    image = Image.open(BytesIO(png))
    assert len(png) < 40_000
    assert image.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
    assert metadata == {"width": image.width // 2}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Control("K", [5]), "'K' needs at least two values"),
        (lambda: Control("K", [2, 5], start=3), "cannot start at 3"),
        (lambda: figures.line([1, 2], [1, 2, 3]), "vectors of one length"),
        (lambda: explore(sloping, [Control("a", range(401))], FLAT), "401 states"),
        (lambda: explore(sloping, SLOPE, [Panel("x", "y", xlim=(1, 1))]), "1 to 1"),
        (
            lambda: explore(sloping, SLOPE, [Panel("x", "y", ylog=True, ylim=(0, 1))]),
            "y log axis cannot run from 0 to 1",
        ),
        (lambda: explore(sloping, SLOPE, []), "no panel 0"),
        (lambda: explore(sloping, SLOPE, FLAT * 2), "nothing to show"),
        (lambda: explore(sloping, SLOPE, [Panel("x", "y", "z")]), "has 3 axes"),
        (lambda: explore(sloping, SLOPE, [Panel("x", "y", "z")] * 2), "one panel"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_slider_shows_a_minus_sign_and_a_menu_keeps_its_hyphens():
    controls = [Control("Slope", [-1.5, 2]), Control("Folds", ["5-fold", "10-fold"])]
    shown = explore(lambda slope, _: sloping(slope), controls, FLAT).figure["controls"]
    assert [c["options"] for c in shown] == [["−1.5", "2"], ["5-fold", "10-fold"]]
