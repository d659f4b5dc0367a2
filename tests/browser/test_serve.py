import pytest
from playwright.sync_api import expect
from samples import replace_in, write_files
from serving import serving

PATIENCE = 60_000


@pytest.mark.parametrize("settings", ["draft = true", "draft = false"])
def test_the_preview_reloads_shows_an_error_and_recovers_in_place(browser, tmp_path, settings):
    text = "# Soon\n\nFirst words." + "\n\nMore." * 100
    blog = write_files(tmp_path, {"kaiki.toml": "", "posts/soon/post.toml": settings, "posts/soon/en.md": text})
    with serving(blog) as address, browser.new_page() as page:

        def edit(old, new, shown):
            replace_in(blog / "posts/soon/en.md", old, new)
            expect(page.locator("body")).to_contain_text(shown, timeout=PATIENCE)

        page.goto(f"{address}en/soon/")
        page.evaluate("scrollTo({top: 1500, behavior: 'instant'})")
        edit("First", "Second", "Second words")
        edit("Second", "{{ no }}", "en.md:3")
        edit("{{ no }}", "Third", "Third words")
        page.wait_for_function("scrollY === 1500")
        expect(page.locator("body")).not_to_contain_text("en.md:3")
    assert not (blog / "site").exists()
