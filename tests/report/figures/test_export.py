"""Sheets and matplotlib figures as SVG and as cards."""

import io
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest
from PIL import Image, ImageColor

from kaiki.figures import PALETTE, SMALL_WIDTH, Axis, Band, Chart, Panels, Scale, Sheet, new_figure, text_width
from kaiki.figures.export import render_card, render_svg

UNIT = Axis("share", (0, 1))


def scatter(points):
    chart = Chart(UNIT, UNIT, "en")
    chart.marks(chart.place(points), PALETTE[1], 20)
    return chart


def plotted():
    figure, axes = new_figure()
    axes.plot([0, 1], color=PALETTE[1], linewidth=9)
    axes.set_xlabel("家賃")
    return figure


def elements(draw, tag):
    return ElementTree.fromstring(render_svg(draw, "x").markup).findall(f".//{{*}}{tag}")


def run_python(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True).strip()


def test_the_order_of_the_points_leaves_no_trace():
    points = np.random.default_rng(0).uniform(size=(40, 2)).round(1)
    assert render_svg(lambda: scatter(points), "x") == render_svg(lambda: scatter(points[::-1]), "x")


def test_a_label_stays_text():
    sheet = Sheet(100, 20)
    sheet.text(0, 10, ['</text><script>"&\x00'])
    assert [text.text for text in elements(lambda: sheet, "text")] == ['</text><script>"&']


def test_a_missing_point_leaves_a_gap_in_a_line():
    sheet = Sheet(100, 100)
    sheet.lines([[(0, 0), (10, 0.5), (20, np.nan), (30, -0.001), (100, 1.256)]], PALETTE[0], 1)
    assert [path.get("d") for path in elements(lambda: sheet, "path")] == ["M0 0 10 0.5M30 0 100 1.26"]


def test_a_small_chart_has_percentages_and_as_many_of_its_own_ticks_as_fit():
    months = Axis("month", (0, 11), ticks=[(index, f"month {index}") for index in range(12)])
    chart = Chart(months, Axis("share", (0, 1), percent=True), "en", small=True)
    labels = {text.text for text in elements(lambda: chart, "text")} - {"month", "share"}
    assert labels == {"month 0", "month 3", "month 6", "month 9", "0%", "20%", "40%", "60%", "80%", "100%"}
    assert chart.width == SMALL_WIDTH and chart.height < 170


def test_panels_reach_the_page_with_their_ticks():
    sheet = Sheet(100, 100)
    sheet.panels = Panels([Band("a", 20, 60, Scale((0, 1), 20, 60).ticks("en", whole=True))], [Band("b", 0, 40)])
    assert render_svg(lambda: sheet, "x").panels == {
        "columns": [{"name": "a", "start": 20, "end": 60, "ticks": [[20, "0"], [60, "1"]]}],
        "rows": [{"name": "b", "start": 0, "end": 40, "ticks": []}],
    }


def test_text_is_measured_in_dejavu_sans_and_what_it_lacks_is_full_width():
    assert text_width("0", 2048) == 1303
    assert text_width("家賃ｱก", 10) == 40


@pytest.mark.parametrize("draw", [lambda: scatter([(0.5, 0.5)]), plotted], ids=["sheet", "matplotlib"])
def test_a_card_shows_the_figure_in_its_middle(draw):
    pixels = np.asarray(Image.open(io.BytesIO(render_card(draw))))
    y, x = np.nonzero((pixels == ImageColor.getrgb(PALETTE[1])).all(axis=2))
    assert pixels.shape == (630, 1200, 3)
    assert (x.mean(), y.mean()) == pytest.approx((600, 315), abs=60)


def test_the_callers_matplotlib_settings_neither_matter_nor_change():
    expected = render_svg(plotted, "x")
    with mpl.rc_context({"font.size": 30, "lines.linestyle": ":", "interactive": True}):
        before = mpl.rcParams.copy()
        assert render_svg(plotted, "x") == expected
        render_card(plotted)
        assert dict.items(mpl.rcParams) == dict.items(before)


def test_a_sheet_is_exported_without_matplotlib_and_a_matplotlib_figure_without_pyplot():
    code = """
import sys
from kaiki.figures import Axis, Chart, new_figure
from kaiki.figures.export import render_svg
render_svg(lambda: Chart(Axis("家賃", (0, 1)), Axis("y", (0, 1)), "ja"), "x")
print("matplotlib" in sys.modules)
first, second = (render_svg(lambda: new_figure()[0], "x") for _ in range(2))
print("matplotlib.pyplot" in sys.modules, first == second)
"""
    assert run_python(code).split() == ["False", "False", "True"]
