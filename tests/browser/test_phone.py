"""Wide tables and grids of panels at 375 pixels, the language switch, and a figure saved for slides."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from visiting import DESKTOP, PHONE, page_of_blocks, visiting

import kaiki
from kaiki.figures import PALETTE, SMALL_SIZE, SMALL_WIDTH, Axis, Band, Box, Chart, Panels, Scale, Sheet

NAMES = [f"column {number}" for number in range(12)]
LEFT, SIDE = 70, 50
SCROLL_TO = "(scroller, left) => scroller.scrollTo(left, 0)"


def grid():
    sheet = Sheet(LEFT + SIDE * len(NAMES), SIDE * len(NAMES) + 20)
    columns, rows = [], []
    for index, name in enumerate(NAMES):
        x, y = LEFT + SIDE * index, SIDE * index
        sheet.text(LEFT - 5, y + SIDE / 2, [name], align="right")
        sheet.text(x + SIDE / 2, SIDE * len(NAMES) + 10, [f"#{index}"])
        sheet.fill([Box(x, y, x + SIDE, y + SIDE).corners], PALETTE[0])
        columns.append(Band(name, x, x + SIDE, Scale((0, 7), x, x + SIDE).ticks("en")))
        rows.append(Band(name, y, y + SIDE, Scale((0, 700), y + SIDE, y).ticks("en", upright=True)))
    sheet.panels = Panels(columns, rows)
    return sheet


@pytest.fixture
def page(browser, tmp_path):
    table = kaiki.Table("Wide", ["name", *NAMES], [["mean", *[1003.614] * len(NAMES)]], ".3f")
    blocks = [table, kaiki.Figure(grid, "Grid", "A grid")]
    with visiting(browser, page_of_blocks(tmp_path, blocks), width=PHONE, has_touch=True) as visit:
        yield visit.page
        assert visit.problems == [] and not visit.scrolls_sideways()


def test_a_scrolled_table_keeps_its_names_and_shows_no_part_of_a_number(page):
    scroller, name, first = page.locator(".table-scroll"), page.get_by_role("rowheader"), page.locator("td").first
    before = name.bounding_box()
    scroller.evaluate(SCROLL_TO, first.bounding_box()["width"] / 2)
    expect(scroller).to_contain_class("cut-left cut-right")
    assert name.bounding_box() == before
    expect(first).to_have_css("color", "rgba(0, 0, 0, 0)")
    expect(page.locator("td.cut")).to_have_count(1)
    scroller.evaluate(SCROLL_TO, 0)
    expect(page.locator(".cut, .cut-left")).to_have_count(0)


def test_a_scrolled_grid_keeps_its_names_where_they_were(page):
    scroller = page.locator(".figure-image")
    before = scroller.locator("> svg").get_by_text("column 3").bounding_box()
    scroller.evaluate(SCROLL_TO, 200)
    expect(scroller).to_contain_class("cut-left cut-right")
    assert scroller.locator(".pinned-names").get_by_text("column 3").bounding_box() == pytest.approx(before, abs=1)


def test_a_grid_taller_than_the_screen_keeps_the_names_of_its_columns_in_view(page):
    page.set_viewport_size({"width": PHONE, "height": 400})
    scroller = page.locator(".figure-image")
    scroller.evaluate("grid => grid.scrollIntoView({behavior: 'instant'})")
    scroller.evaluate(SCROLL_TO, 200)
    own, pinned = (scroller.locator(place).get_by_text("#6") for place in ("> svg", ".pinned-columns"))
    expect(own).not_to_be_in_viewport()
    expect(pinned).to_be_in_viewport()
    assert pinned.bounding_box()["x"] == pytest.approx(own.bounding_box()["x"], abs=1)


def test_a_tap_shows_one_panel_with_both_names_and_back_closes_it(page):
    scroller = page.locator(".figure-image")
    scroller.evaluate(SCROLL_TO, 200)
    scroller.tap(position={"x": 0.9 * (LEFT + 6.5 * SIDE) - 200, "y": 0.9 * 2.5 * SIDE})
    expect(page.locator(".panel p")).to_have_text(["column 2", "column 6"])
    assert {"5", "500"} <= set(page.locator(".panel > svg > text").all_text_contents())
    expect(page.locator(".viewer")).to_have_count(1)
    page.go_back()
    expect(page.locator(".viewer")).to_have_count(0)


def test_a_term_explains_itself_on_a_tap_without_scripts_and_moves_nothing(browser, tmp_path):
    t = kaiki.Translator(
        "en", {"text": {"en": "These words push the term to the [[edge|" + "Its meaning. " * 9 + "]]."}}
    )
    file = page_of_blocks(tmp_path, [kaiki.Text(t("text")), kaiki.Text("After")])
    with visiting(browser, file, width=PHONE, has_touch=True, java_script_enabled=False) as visit:
        definition, after = visit.page.locator(".definition"), visit.page.get_by_text("After")
        before = after.bounding_box()
        expect(definition).to_be_hidden()
        visit.page.locator("dfn").tap()
        expect(definition).to_be_in_viewport(ratio=1)
        assert after.bounding_box() == before


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_a_findings_plot_is_legible_below_it_or_beside_it(browser, tmp_path, width):
    plot = kaiki.Figure(lambda: Chart(Axis("x", (0, 1)), Axis("y", (0, 1)), "en", small=True), "Caption", "Alt")
    file = page_of_blocks(tmp_path, [kaiki.Findings(["A finding"], figures=[plot])])
    with visiting(browser, file, width=width) as visit:
        text, picture = (visit.page.locator(part).bounding_box() for part in (".finding > p", ".finding svg"))
        assert (picture["y"] >= text["y"] + text["height"]) == (width == PHONE)
        assert SMALL_SIZE * picture["width"] / SMALL_WIDTH >= 10.5


def test_a_saved_figure_has_its_caption_and_hint_under_it_in_light_colours(browser, tmp_path):
    def blue():
        sheet = Sheet(200, 100)
        sheet.fill([Box(0, 0, 200, 100).corners], PALETTE[0])
        return sheet

    figures = [kaiki.Figure(blue, "Caption", "Alt", hint) for hint in ("", "標準偏差1つあたりの変化です。" * 2)]
    lines = []
    with visiting(browser, page_of_blocks(tmp_path, figures), color_scheme="dark") as visit:
        for button in visit.page.locator(".save").all():
            with visit.page.expect_download() as download:
                button.click()
            pixels = np.asarray(Image.open(download.value.path()).convert("RGB"))
            last_blue_row = np.flatnonzero((pixels == (0, 114, 178)).all(axis=2).any(axis=1))[-1]
            has_ink = (pixels[last_blue_row + 2 :] < 200).any(axis=(1, 2))
            lines.append(np.count_nonzero(has_ink[1:] & ~has_ink[:-1]))
    assert lines == [1, 3]


@pytest.mark.parametrize("by_keyboard", [False, True])
def test_the_language_switch_lands_on_the_figure_in_view(browser, starter_site, by_keyboard):
    with visiting(browser, starter_site / "ja/boston/index.html", width=PHONE) as visit:
        page, figure = visit.page, visit.page.locator("#figure-heatmap-plot")
        figure.locator(".save").focus()
        figure.evaluate("figure => figure.scrollIntoView()")
        page.wait_for_function("document.querySelector('.language').hash === '#figure-heatmap-plot'")
        if by_keyboard:
            while not page.evaluate("document.activeElement.matches('.language')"):
                page.keyboard.press("Shift+Tab")
            page.keyboard.press("Enter")
        else:
            page.locator(".language").click()
        page.wait_for_url("**/en/boston/index.html#figure-heatmap-plot")
        expect(figure).to_be_in_viewport()
