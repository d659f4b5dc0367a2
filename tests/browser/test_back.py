"""What the reader finds after pressing Back."""

import pytest
from hosting import hosting
from playwright.sync_api import expect
from visiting import PHONE, visiting

KINDS = ["sigmoid", "cross-entropy", "gradient-descent", "threshold", "what-if"]
STATE = """panels => panels.map(panel => ({
    inputs: [...panel.querySelectorAll("input, select")].map(field => [field.value, field.checked]),
    text: panel.innerText,
}))"""
DARK_PAPER = "rgb(22, 25, 31)"


def test_every_explainer_matches_its_restored_inputs(browser, starter_site):
    with visiting(browser, starter_site / "en/iris/index.html") as visit:
        page, panels = visit.page, visit.page.locator(".explainer-controls")
        defaults = panels.evaluate_all(STATE)
        for slider in panels.get_by_role("slider").all():
            slider.press("PageDown")
        panels.get_by_role("radio").first.check()
        page.locator(".explainer-box").first.fill("6.123")
        chosen = panels.evaluate_all(STATE)
        assert len(chosen) == len(KINDS) and all(map(dict.__ne__, chosen, defaults))
        page.locator(".site-title").click()
        page.wait_for_url("**/en/index.html")
        page.go_back()
        page.wait_for_function(
            f"chosen => JSON.stringify(({STATE})([...document.querySelectorAll('.explainer-controls')]))"
            " === JSON.stringify(chosen)",
            arg=chosen,
        )


def test_the_panel_and_the_open_folds_survive_a_change_of_language_and_back(browser, starter_site):
    def state():
        page.wait_for_load_state()
        boxes = page.locator(".explainer-box").evaluate_all("boxes => boxes.map(box => box.value)")
        folds = page.locator(".post-body details").evaluate_all("folds => folds.map(fold => fold.open)")
        return boxes, folds, page.locator(".explainer-prediction b").first.inner_text()

    with visiting(browser, starter_site / "en/boston/index.html") as visit:
        page = visit.page
        untouched = state()
        page.get_by_text("The three solvers as functions").click()
        page.get_by_text("More inputs").click()
        page.get_by_label("Rooms, typed in").fill("7.25")
        page.get_by_label("Crime rate, typed in").fill("3")
        chosen = state()
        assert sum(chosen[1]) == 2 and chosen[2] != untouched[2]
        page.locator(".language").click()
        page.wait_for_url("**/ja/boston/**")
        assert state() == chosen
        page.go_back()
        page.wait_for_url("**/en/boston/**")
        assert state() == chosen and visit.problems == []


@pytest.fixture
def caching_browser(launch):
    chromium = launch(ignore_default_args=["--disable-back-forward-cache"])
    yield chromium
    chromium.close()


def test_dark_mode_reaches_a_page_that_waited_in_the_cache_and_the_404_page(caching_browser, starter_site):
    with hosting(starter_site) as site, visiting(caching_browser, f"{site}en/index.html") as visit:
        page = visit.page
        page.evaluate("window.isTheSamePage = true")
        page.locator(".language").click()
        page.wait_for_url("**/ja/index.html")
        page.locator(".scheme").click()
        page.go_back(wait_until="commit")
        page.wait_for_function(
            "paper => window.isTheSamePage && getComputedStyle(document.body).backgroundColor === paper", arg=DARK_PAPER
        )
        other = page.context.new_page()
        other.goto(f"{site}404.html")
        expect(other.locator("body")).to_have_css("background-color", DARK_PAPER)


def test_back_closes_the_enlarged_view_and_closing_it_leaves_no_entry(browser, starter_site):
    with visiting(browser, starter_site / "en/index.html", width=PHONE) as visit:
        page = visit.page
        page.locator('a[href*="boston"]').first.click()
        enlarge, viewer = page.locator("#figure-pairplot-plot .enlarge"), page.locator(".viewer")
        enlarge.click()
        page.locator(".zoom-in").click()
        page.keyboard.press("PageDown")
        page.keyboard.press("ArrowRight")
        page.wait_for_function(
            "stage => stage.scrollTop > 0 && stage.scrollLeft > 0", arg=page.locator(".viewer-stage").element_handle()
        )
        page.go_back()
        expect(viewer).to_have_count(0)
        expect(enlarge).to_be_in_viewport()
        enlarge.click()
        page.keyboard.press("Escape")
        page.wait_for_function("history.state === null")
        page.go_back()
        page.wait_for_url("**/en/index.html")
