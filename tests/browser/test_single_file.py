"""A report as one file: alone in a folder, and in a frame as a notebook shows it."""

import json

import pytest
from playwright.sync_api import expect
from samples import read_files
from visiting import visiting

from kaiki.site.single_file import notebook_frame, single_pages


@pytest.fixture(scope="module")
def pages(sample_report):
    return single_pages(read_files(sample_report))


def download(page, link):
    with page.expect_download() as started:
        link.dispatch_event("click")
    return started.value.suggested_filename, started.value.path().read_bytes()


def check_what_if(document):
    panel = document.locator('[data-explainer="what-if"]').first
    before = panel.inner_text()
    panel.locator("select").first.select_option(index=1)
    panel.locator("select").first.select_option(index=2)
    expect(panel).not_to_have_text(before, use_inner_text=True)


@pytest.mark.parametrize("language", ["ja", "en"])
def test_one_file_has_its_styles_explainers_and_downloads(browser, pages, sample_report, tmp_path, language):
    (tmp_path / "sent.html").write_bytes(pages[language])
    with visiting(browser, sample_report / language / "index.html") as visit:
        height = visit.page.evaluate("document.documentElement.scrollHeight")
    with visiting(browser, tmp_path / "sent.html") as visit:
        page = visit.page
        assert page.evaluate("document.documentElement.scrollHeight") == height
        assert page.locator('a:not([href^="#"], [href^="data:"])').count() == 0
        check_what_if(page)
        name, table = download(page, page.locator("a.download").first)
        assert table == (sample_report / language / "tables" / name).read_bytes()
        name, results = download(page, page.locator(".post-footer a"))
        assert (name, json.loads(results)["data"]["rows"]) == ("results.json", 160)
        assert visit.problems == []
        assert [url for url in visit.requests if not url.startswith("data:")] == [page.url]


def test_a_frame_works_and_leaves_the_notebook_alone(browser, pages, tmp_path):
    notebook = f'<!doctype html><meta charset="utf-8"><h1>Notebook</h1>{notebook_frame(pages["ja"])}'
    (tmp_path / "notebook.html").write_text(notebook, encoding="utf-8")
    with visiting(browser, tmp_path / "notebook.html", width=1400) as visit:
        page, frame = visit.page, visit.page.frame_locator("iframe")
        assert page.evaluate("document.styleSheets.length") == 0
        check_what_if(frame)
        frame.locator('.contents a[href="#reproduce"]').dispatch_event("click")
        expect(frame.locator("#reproduce")).to_be_in_viewport()
        frame.locator(".enlarge").first.click()
        frame.locator(".viewer").get_by_text("閉じる").click()
        expect(frame.locator(".viewer")).to_have_count(0)
        assert download(page, frame.locator("a.download").first)[0].endswith(".csv")
        assert visit.problems == []
