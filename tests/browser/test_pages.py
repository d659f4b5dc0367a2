"""The starter blog and a generated report, opened from file:// in Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect
from visiting import DESKTOP, PHONE, page_of_blocks, text_faults, visiting

import kaiki

MAX_BYTES = 500_000
A4_TEXT_WIDTH = 680
POSTS = ["boston/index.html", "iris/index.html", "report"]


@pytest.fixture
def find(starter_site, sample_report):
    return lambda language, name: (
        sample_report / language / "index.html" if name == "report" else starter_site / language / name
    )


# Every two of the language, the scheme and the width meet once.
@pytest.mark.parametrize(
    ("language", "scheme", "width"),
    [("ja", "light", DESKTOP), ("ja", "dark", PHONE), ("en", "light", PHONE), ("en", "dark", DESKTOP)],
)
@pytest.mark.parametrize("name", ["index.html", *POSTS])
def test_a_page_is_accessible_light_and_self_contained(browser, find, name, language, scheme, width):
    with visiting(browser, find(language, name), width=width, color_scheme=scheme) as visit:
        assert not visit.scrolls_sideways()
        assert visit.problems == []
        assert all(url.startswith(("file:", "data:")) for url in visit.requests)
        assert visit.bytes_loaded() <= MAX_BYTES
        # Last, because axe makes requests of its own, which fail under file://.
        violations = Axe().run(visit.page).response["violations"]
        assert [(found["id"], found["nodes"][0]["html"][:200]) for found in violations] == []


@pytest.mark.parametrize("language", ["ja", "en"])
@pytest.mark.parametrize("name", POSTS)
def test_without_scripts_everything_is_there_and_no_label_collides(browser, find, name, language):
    def contents(page):
        figures = page.locator("figure.figure .figure-image > svg").filter(visible=True).count()
        return figures, page.locator("math").count(), page.locator(".post-body > p").all_inner_texts()

    with visiting(browser, find(language, name)) as scripted:
        expected = contents(scripted.page)
        assert text_faults(scripted.page) == []
    with visiting(browser, find(language, name), java_script_enabled=False) as plain:
        assert contents(plain.page) == expected and expected[0] > 5
        assert plain.page.locator("button.tool, .scheme, input").filter(visible=True).count() == 0
        assert text_faults(plain.page) == []


def test_the_front_page_leads_to_the_readers_language(browser, starter_site):
    with visiting(browser, starter_site / "index.html", locale="ja-JP") as visit:
        visit.page.wait_for_url("**/ja/index.html")


def test_the_contents_follow_the_reader_and_the_language_switch_keeps_the_place(browser, find):
    with visiting(browser, find("ja", "report"), reduced_motion="reduce") as visit:
        page = visit.page
        page.locator('.contents a[href="#data"]').click()
        expect(page.locator(".contents [aria-current]")).to_have_attribute("href", "#data")
        page.locator(".language").press("Enter")
        page.wait_for_url("**/en/index.html#data")
        expect(page.locator("#data")).to_be_in_viewport()


def test_the_toggle_overrides_the_system_and_is_remembered(browser, find):
    background = "getComputedStyle(document.body).color"
    with visiting(browser, find("en", "index.html"), color_scheme="dark") as visit:
        dark = visit.page.evaluate(background)
        visit.page.locator(".scheme").click()
        visit.page.reload()
        assert visit.page.evaluate(background) != dark


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_blogs_own_colour_wins_in_both_schemes(browser, tmp_path, scheme):
    (tmp_path / "templates/assets").mkdir(parents=True)
    (tmp_path / "templates/assets/custom.css").write_text(
        ":root { --paper: rgb(1, 2, 3); --text: var(--light, rgb(4, 4, 4)) var(--dark, rgb(5, 5, 5)); }"
    )
    file = page_of_blocks(tmp_path / "site", [kaiki.Text("Words")], overrides=tmp_path / "templates")
    with visiting(browser, file, color_scheme=scheme) as visit:
        for is_dark in (scheme == "dark", scheme != "dark"):
            expect(visit.page.locator("body")).to_have_css("background-color", "rgb(1, 2, 3)")
            expect(visit.page.locator("body")).to_have_css("color", "rgb(5, 5, 5)" if is_dark else "rgb(4, 4, 4)")
            visit.page.locator(".scheme").click()


def test_code_is_copied_and_a_figure_is_enlarged_and_saved(browser, find):
    with visiting(browser, find("ja", "boston/index.html"), permissions=["clipboard-read", "clipboard-write"]) as visit:
        page, code = visit.page, visit.page.locator(".code").first
        code.hover()
        code.locator(".copy").click()
        expect(code.locator(".copy")).to_have_text("コピーしました")
        assert page.evaluate("navigator.clipboard.readText()") == code.locator("pre").text_content().rstrip("\n")

        figure = page.locator("#figure-pairplot-plot")
        figure.locator(".enlarge").click()
        assert (
            page.locator(".viewer svg").first.bounding_box()["width"]
            > figure.locator("svg").first.bounding_box()["width"]
        )
        page.keyboard.press("Escape")
        with page.expect_download() as download:
            figure.locator(".save").click()
        with Image.open(download.value.path()) as image:
            assert image.width >= 2000 and image.convert("L").getextrema()[0] < 100
        assert visit.problems == []


@pytest.mark.parametrize("name", POSTS)
def test_on_paper_nothing_is_folded_or_clipped(browser, find, name):
    clipped = "parts => parts.filter(part => part.scrollWidth > part.clientWidth + 1).map(part => part.textContent)"
    with visiting(browser, find("ja", name), width=A4_TEXT_WIDTH) as visit:
        visit.page.emulate_media(media="print")
        visit.page.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert visit.page.locator("details:not([open])").count() == 0
        assert visit.page.locator(".table-scroll, pre, .formula").evaluate_all(clipped) == []
        assert not visit.scrolls_sideways()
