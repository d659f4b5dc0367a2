"""The list of posts, opened from file://."""

import pytest
from playwright.sync_api import expect
from samples import SMALL_BLOG, write_files
from visiting import visiting

from kaiki.site.blog import build_blog
from kaiki.site.output import write_output

POSTS = {
    "posts/a-morning/post.toml": 'date = 2027-01-05\ntime = 09:00:00\ntags = [{ ja = "天気", en = "Weather" }]',
    "posts/a-morning/ja.md": "# 朝\n\n最初の段落です。\n\n気温が**氷点**下になりました。",
    "posts/a-morning/en.md": "# Morning\n\nFirst.\n\nIt was freezing.",
    "posts/b-evening/post.toml": 'date = 2027-01-05\ntime = 18:00:00\ntags = ["Weather"]',
    "posts/b-evening/en.md": "# Evening\n\nIt was mild. </script>",
    "posts/secret/post.toml": "draft = true",
    "posts/secret/en.md": "# Unpublished",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    blog = write_files(tmp_path_factory.mktemp("index"), SMALL_BLOG | POSTS)
    write_output(build_blog(blog), blog / "site")
    return blog / "site"


def test_a_search_finds_words_tags_tables_and_columns_in_both_languages(browser, site):
    queries = {
        "氷点下": ["Morning"],
        "ＦＲＥＥＺＩＮＧ　天気": ["Morning"],
        "weather": ["Evening", "Morning"],
        "walk.csv": ["Rent"],
        "unpublished": [],
        "freez": ["Morning"],
        "eather": [],
        "minutes": ["Rent"],
    }
    with visiting(browser, site / "en/index.html") as visit:
        page = visit.page
        assert not [url for url in visit.requests if "search-words" in url]
        for query, titles in queries.items():
            page.get_by_role("searchbox").fill(query)
            expect(page.locator(".entry h2").filter(visible=True)).to_have_text(titles)
        expect(page.get_by_role("status")).to_have_text("One post matches.")
        expect(page.locator(".year").filter(visible=True)).to_have_text(["2026"])
        assert visit.problems == []
        page.get_by_role("link", name="Rent").click()
        page.wait_for_url("**/walk/index.html")
        page.go_back()
        expect(page.locator(".entry h2").filter(visible=True)).to_have_text(["Rent"])


def test_without_scripts_the_posts_are_in_order_with_years_tags_and_neighbours(browser, site):
    with visiting(browser, site / "en/index.html", java_script_enabled=False) as visit:
        page = visit.page
        expect(page.locator(".year, .entry h2")).to_have_text(["2027", "Evening", "Morning", "2026", "Rent"])
        expect(page.locator(".search")).to_be_hidden()
        page.get_by_role("link", name="Weather (2)").click()
        expect(page.locator(".entry h2")).to_have_text(["Evening", "Morning"])
        page.get_by_role("link", name="Morning").click()
        expect(page.locator(".neighbours a")).to_have_text(["Previous post Rent", "Next post Evening"])
        page.locator("[rel=next]").click()
        expect(page.locator(".neighbours a")).to_have_text(["Previous post Morning"])
