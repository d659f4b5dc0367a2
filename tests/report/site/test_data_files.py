"""A link or a download publishes no more of a table than the page would."""

import io

import openpyxl
import pandas as pd
import pytest
from samples import append, replace_in, visible_text, write_files

from kaiki import InputError
from kaiki.site.blog import build_blog

PLAIN = pd.DataFrame({"minutes": [n % 7 for n in range(30)], "rent": [n * 37 % 11 + 0.5 for n in range(30)]})
TENANTS = PLAIN.assign(Email=[f"SECRET{n}@example.com" for n in range(30)])
LINKS = [
    "[a](walk.csv)",
    "[a](./x/../w%61lk.csv?raw#top)",
    "![a](walk.csv)",
    "[a][b]\n\n[b]: walk.csv",
    '<a href="walk.csv" download>a</a>',
    '<object data="walk.csv"></object>',
    '<img srcset="walk.csv 2x" alt="">',
]


@pytest.fixture
def post(blog):
    return blog / "posts/walk"


def under_data(post, setting):
    replace_in(post / "post.toml", "[data]", f"[data]\n{setting}")


def as_is(post, name):
    replace_in(post / "post.toml", "[data]", f'publish_as_is = ["{name}"]\n[data]')


def leaks(site):
    return [name for name, content in site.items() if b"SECRET" in content or content.startswith(b"PK")]


def table_in(content):
    return pd.read_csv(io.BytesIO(content))


def save_workbook(path):
    PLAIN.to_excel(path, index=False)
    book = openpyxl.load_workbook(path)
    book.create_sheet("Owners").append(["SECRET"])
    book["Owners"].sheet_state = "hidden"
    book.save(path)


def test_a_table_with_nothing_withheld_is_published_whole(blog, post):
    append(post / "en.md", "\n[a](walk.csv)\n")
    assert build_blog(blog)["en/walk/walk.csv"] == (post / "walk.csv").read_bytes()


@pytest.mark.parametrize("link", [*LINKS, None])
def test_the_rows_of_people_need_the_setting_and_still_lose_withheld_columns(blog, post, link):
    append(post / "en.md", f"\n{link}\n") if link else under_data(post, "download = true")
    build_blog(blog)
    TENANTS.to_csv(post / "walk.csv", index=False)
    with pytest.raises(InputError, match="publish_people = true"):
        build_blog(blog)
    under_data(post, "publish_people = true")
    site = build_blog(blog)
    assert leaks(site) == [] and table_in(site["en/walk/walk.csv"]).equals(PLAIN)


@pytest.mark.parametrize("way", ["hide", "prepare"])
def test_the_copy_lacks_what_the_author_took_out_and_the_page_says_so(blog, post, way):
    dated = PLAIN.assign(day=[None, *(f"2026-04-{n:02}" for n in range(1, 30))])
    dated.assign(rating=["SECRET good", "SECRET bad"] * 15).to_csv(post / "walk.csv", index=False)
    under_data(post, 'download = true\nhide = ["rating"]' if way == "hide" else "download = true")
    if way == "prepare":
        write_files(post, {"prepare.py": "def prepare(frame):\n    return frame.drop(columns='rating')\n"})
    site = build_blog(blog)
    assert (
        leaks(site) == [] and site["ja/walk/walk.csv"].decode("utf-8-sig").split() == dated.to_csv(index=False).split()
    )
    assert "SHA-256 differs" in visible_text(site["en/walk/index.html"])


def test_a_workbook_is_published_as_a_csv_of_the_sheet_that_was_read(blog, post):
    save_workbook(post / "walk.xlsx")
    replace_in(post / "post.toml", '"walk.csv"', '"walk.xlsx"\ndownload = true')
    append(post / "en.md", "\n[a](walk.xlsx)\n")
    site = build_blog(blog)
    assert leaks(site) == [] and table_in(site["en/walk/walk.xlsx.csv"]).equals(PLAIN)
    assert site["en/walk/index.html"].count(b'href="walk.xlsx.csv"') == 2
    as_is(post, "walk.xlsx")
    site = build_blog(blog)
    assert (
        site["en/walk/walk.xlsx"] == (post / "walk.xlsx").read_bytes() and b"xlsx.csv" not in site["en/walk/index.html"]
    )


@pytest.mark.parametrize(("setting", "refusal"), [("people = true", "publish_people"), ('hide = ["rent"]', "hide")])
def test_publish_as_is_overrules_neither_people_nor_hide(blog, post, setting, refusal):
    write_files(post, {"en.md": "# A\n\n[a](walk.csv)", "ja.md": "# A", "post.toml": '[data]\nfile = "walk.csv"'})
    under_data(post, setting)
    as_is(post, "walk.csv")
    with pytest.raises(InputError, match=refusal):
        build_blog(blog)


@pytest.mark.parametrize("name", ["old/tenants.CSV", "tenants.txt", "tenants.json", "tenants", "a.xlsx", "book.csv"])
def test_another_data_file_is_refused_until_the_author_lists_it(blog, post, name):
    save_workbook(post / "a.xlsx")
    is_workbook = name in ("a.xlsx", "book.csv")
    write_files(post, {name: (post / "a.xlsx").read_bytes() if is_workbook else TENANTS.to_csv(index=False)})
    append(post / "en.md", f"\n[a]({name})\n")
    with pytest.raises(InputError, match=f"(?s)posts/walk/{name}: .*publish_as_is"):
        build_blog(blog)
    as_is(post, name)
    assert build_blog(blog)[f"en/walk/{name}"] == (post / name).read_bytes()


def test_last_months_table_is_refused_once_the_post_hides_a_column(blog, post):
    for name in ("walk.csv", "april.csv"):
        PLAIN.assign(rating=["good", "bad"] * 15).to_csv(post / name, index=False)
    append(post / "en.md", "\n[a](april.csv)\n")
    assert "en/walk/april.csv" in build_blog(blog)
    under_data(post, 'hide = ["rating"]')
    with pytest.raises(InputError, match=r"april\.csv"):
        build_blog(blog)
