from playwright.sync_api import expect
from samples import replace_in, write_files
from serving import serving

PATIENCE = 60_000


def test_the_preview_shows_drafts_reloads_shows_an_error_and_recovers_in_place(browser, blog):
    text = "# Soon\n\nFirst words." + "\n\nMore." * 100
    write_files(blog, {"posts/soon/post.toml": "draft = true", "posts/soon/en.md": text})
    edits = [
        ("First", "Second", "Second words"),
        ("Second", "{{ no }}", "en.md:3"),
        ("{{ no }}", "Third", "Third words"),
    ]
    with serving(blog) as address, browser.new_page() as page:
        page.goto(f"{address}en/soon/")
        expect(page.locator("main")).to_contain_text("First words")
        page.evaluate("scrollTo({top: 1500, behavior: 'instant'})")
        for old, new, shown in edits:
            replace_in(blog / "posts/soon/en.md", old, new)
            expect(page.locator("body")).to_contain_text(shown, timeout=PATIENCE)
            page.wait_for_function("scrollY === 1500")
        expect(page.get_by_role("alert")).to_have_count(0)
    assert not (blog / "site").exists()
