"""Advice for the author is in a preview and a report, and never in a built blog."""

import re

import pytest
from samples import append, replace_in, visible_text, write_files

from kaiki.site.blog import build_blog

ANALYSIS = """
import kaiki

def compute(data, options):
    return {}

def present(result, t):
    return {
        "caution": kaiki.Note("For readers.", "Skewed", next_step="SECRET <step>"),
        "folded": kaiki.Details("Empty fold", [kaiki.Advice("SECRET option")]),
    }
"""
PEEKING = "{% macro note(block, t) %}<aside>{{ block.text }}{{ block.next_step }}</aside>{% endmacro %}"


@pytest.fixture
def advised(blog):
    write_files(blog, {"analyses/mine.py": ANALYSIS, "templates/blocks.html": PEEKING})
    append(blog / "kaiki.toml", 'base_url = "https://example.org/"\n')
    append(blog / "posts/walk/post.toml", "[analyses.mine]\n")
    append(blog / "posts/walk/en.md", "\n{{ mine }}\n")
    replace_in(blog / "posts/walk/walk.csv", "minutes,rent", "A survey of flats\n\nminutes,rent")
    return blog


@pytest.mark.parametrize("order", [(True, False), (False, True)], ids=["preview first", "build first"])
def test_a_preview_and_a_build_share_a_cache_but_not_the_advice(advised, order):
    sites = {preview: build_blog(advised, drafts=preview) for preview in order}
    page = sites[True]["en/walk/index.html"].decode()
    advice = re.search(r'<details class="advice">.*?</details>', page, re.DOTALL)[0]
    assert "<strong>Skewed</strong><br>SECRET &lt;step&gt;" in advice and "SECRET option" in advice
    assert "header_row" in advice
    assert page.count("SECRET") == 2 and "Empty fold" not in page
    assert b"For readers." in sites[False]["en/walk/index.html"]
    assert not [name for name, content in sites[False].items() if re.search(b"SECRET|header.row", content)]


def test_a_report_has_one_folded_section_of_advice(advised, kaiki_command, tmp_path):
    assert kaiki_command("report", advised / "posts/walk/walk.csv", "--lang", "en").status == 0
    page = (tmp_path / "walk-report/en/index.html").read_text(encoding="utf-8")
    story, advice = page.split('<details class="advice">')
    assert "--header-row" in advice and not re.search("header.row", story)


def test_the_advice_leaves_out_blocks_that_the_page_does_not_place(blog):
    source = """
import kaiki
def compute(data, options): return {}
def present(result, t): return {"placed": kaiki.Advice("Try this"), "other": kaiki.Advice("Try that")}
"""
    write_files(blog, {"analyses/mine.py": source, "posts/walk/en.md": "# Walk\n\n{{ mine.placed }}\n"})
    append(blog / "posts/walk/post.toml", "[analyses.mine]\n")
    text = visible_text(build_blog(blog, drafts=True)["en/walk/index.html"])
    assert "Try this" in text and "Try that" not in text


def test_a_preview_names_the_missing_labels(blog):
    replace_in(blog / "posts/walk/walk.csv", "minutes,rent", "徒歩,rent")
    write_files(blog, {f"posts/walk/{name}": "# A\n\n{{ ols.coefficients }}" for name in ("ja.md", "en.md")})
    for name in ("ja/walk/index.html", "en/walk/index.html"):
        assert 'columns."徒歩".label' in visible_text(build_blog(blog, drafts=True)[name])
        assert "columns.&quot;" not in build_blog(blog)[name].decode()
