from playwright.sync_api import expect
from samples import replace_in, write_files
from serving import serving

PATIENCE = 60_000


def test_the_preview_shows_drafts_reloads_shows_an_error_and_recovers(browser, blog):
    write_files(blog, {"posts/soon/post.toml": "draft = true", "posts/soon/en.md": "# Soon\n\nFirst words."})
    edits = [
        ("First", "Second", "Second words"),
        ("Second", "{{ no }}", "en.md:3"),
        ("{{ no }}", "Third", "Third words"),
    ]
    with serving(blog) as address, browser.new_page() as page:
        page.goto(f"{address}en/soon/")
        expect(page.locator("main")).to_contain_text("First words")
        for old, new, shown in edits:
            replace_in(blog / "posts/soon/en.md", old, new)
            expect(page.locator("main")).to_contain_text(shown, timeout=PATIENCE)
    assert not (blog / "site").exists()
