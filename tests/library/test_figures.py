import json
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from plotly import graph_objects

from lectures_lib import figures
from lectures_lib.figures import Control, Panel, explore
from lectures_lib.figures.style import to_png

X = np.linspace(0, 1, 9)
FLAT = [Panel("x", "y")]
SLOPE = [Control("Slope", [1, 2, 3], start=2)]


def sloping(slope):
    return [figures.points(X, X), figures.line(X, slope * X)], f"slope is {slope}"


def shown(explorable, state):
    """The visible traces of a state, as plotly would assemble them."""
    traces = [dict(trace) for trace in explorable.figure["data"]]
    frame = explorable.figure["frames"][state]
    for i, changes in zip(frame["traces"], frame["data"], strict=True):
        traces[i] |= changes
    return [trace for trace in traces if trace["visible"]]


def unpacked(values):
    return np.frombuffer(b64decode(values["bdata"]), "<f4")


def test_each_combination_of_controls_has_its_own_state():
    def view(slope, shift):
        return [figures.line(X, slope * X + len(shift))], f"{slope} {shift}"

    result = explore(view, [*SLOPE, Control("Shift", ["a", "bb"], start="bb")], FLAT)
    layout = result.figure["layout"]
    assert layout["meta"]["readouts"] == ["1 a", "1 bb", "2 a", "2 bb", "3 a", "3 bb"]
    assert layout["meta"]["start"] == layout["sliders"][0]["active"] == 3
    assert len(layout["sliders"][0]["steps"]) == 6
    assert repr(result) == "Slope: 2; Shift: bb\n2 bb"
    np.testing.assert_allclose(unpacked(result.figure["data"][0]["y"]), 2 * X + 2)
    np.testing.assert_allclose(unpacked(shown(result, 4)[0]["y"]), 3 * X + 1)


def test_axes_hold_every_state_and_frames_hold_only_what_changes():
    figure = explore(sloping, SLOPE, FLAT).figure
    assert figure["layout"]["yaxis"]["range"] == [-0.15, 3.15]
    assert [(f["traces"], list(f["data"][0])) for f in figure["frames"]] == [
        ([1], ["y"])
    ] * 3


def test_marks_may_come_and_go_and_keep_their_order():
    def view(count):
        lines = [figures.line(X, X + i, label="fit") for i in range(count)]
        return [*lines, figures.points(X, X)], ""

    result = explore(view, [Control("Lines", [0, 2, 1])], FLAT)
    modes = [[trace["mode"] for trace in shown(result, state)] for state in range(3)]
    assert modes == [["markers"], ["lines", "lines", "markers"], ["lines", "markers"]]
    assert [trace["showlegend"] for trace in shown(result, 1)] == [True, False, False]


@pytest.mark.parametrize("log", [False, True])
def test_rounding_noise_does_not_reach_the_output(log):
    ties = 1 + np.arange(200) / 2000  # half of them lie midway between rounded values

    def noisy(noise):
        def view(slope):
            return [
                figures.line(ties * (1 + noise), slope * ties * (1 + noise)),
                figures.points(ties, noise + 0 * ties, panel=1),
            ], ""

        panels = [Panel("x", "y", ylog=log), Panel("x", "residual")]
        return json.dumps(explore(view, SLOPE, panels).figure)

    assert noisy(1e-13) == noisy(0) == noisy(-1e-13)


def test_every_kind_of_mark_is_valid_plotly_and_has_a_still():
    def view(slope):
        return [
            figures.bars(X, X),
            figures.area(X, slope * X),
            figures.segments(X, 0, X),
            figures.points(X, X, hollow=True),
            figures.hline(1, dashed=True),
            figures.vline(0.5),
            figures.text("here", 0.5, 0.5),
            figures.polygon([0, 1, 1, 0], [0, 0, 1, 1], 0, panel=1),
            figures.line(X, X, slope * X, panel=1),
            figures.text("there", 1, 1, 1, panel=1),
        ], ""

    result = explore(view, SLOPE, [Panel("x", "y", title="Flat"), Panel("", "", "")])
    parts = {part: result.figure[part] for part in ("data", "layout")}
    assert len(graph_objects.Figure(parts).data) == 10
    json.dumps(result.figure, allow_nan=False)
    bundle, _ = result._repr_mimebundle_()
    assert Image.open(BytesIO(b64decode(bundle["image/png"]))).width > 600


def test_the_still_is_repeatable_and_shows_the_starting_state():
    def still(start):
        return explore(sloping, [Control("Slope", [1, 2], start=start)], FLAT).png

    assert still(1) == still(1) != still(2)


def test_text_is_not_read_as_html():
    def view(slope):
        return [figures.line(X, slope * X, label="<i>a")], "p < 1 & <b>"

    figure = explore(view, SLOPE, [Panel("<b>x", "y")]).figure
    assert figure["data"][0]["name"] == "&lt;i&gt;a"
    assert figure["layout"]["xaxis"]["title"]["text"] == "&lt;b&gt;x"
    assert figure["layout"]["sliders"][0]["steps"][0]["label"].endswith(
        "&amp; &lt;b&gt;"
    )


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
        (lambda: explore(sloping, SLOPE, []), "no panel 0"),
        (lambda: explore(sloping, SLOPE, FLAT * 2), "nothing to show"),
        (lambda: explore(sloping, SLOPE, [Panel("x", "y", "z")]), "has 3 axes"),
        (lambda: explore(sloping, SLOPE, [Panel("x", "y", "z")] * 2), "one panel"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
