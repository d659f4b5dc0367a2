"""Findings with figures, notes with links, and terms that explain themselves."""

import io
import re

import pytest
from PIL import Image
from samples import append, visible_text, write_files

import kaiki
from kaiki.render.page_passes import explain_terms
from kaiki.site.blog import build_blog

ANALYSIS = """
import kaiki
from kaiki.figures import new_figure

SENTENCES = {"term": dict.fromkeys(["ja", "en"], "A [[95% interval|the range for {name}]].")}

def compute(data, options):
    return {}

def drawing(colour):
    def draw():
        figure, axes = new_figure()
        axes.set_facecolor(colour)
        return figure
    return kaiki.Figure(draw, f"In {colour}", colour)

def present(result, t):
    sentence = t("term", name='<"rent">')
    return {
        "first": drawing("blue"),
        "findings": kaiki.Findings([sentence, sentence, "Third"], figures=[None, drawing("red")]),
        "linked": kaiki.Note("Mind this.", link="method"),
        "to_figure": kaiki.Note("Look.", link="figure-mine-first"),
        "unlinked": kaiki.Note("And this.", link="nowhere"),
    }
"""


@pytest.fixture
def site(blog):
    append(write_files(blog, {"analyses/mine.py": ANALYSIS}) / "posts/walk/post.toml", "[analyses.mine]\n")
    write_files(blog, {"posts/walk/en.md": "# Rent\n\n{{ mine }}\n\n## The method {#method}\n"})
    return build_blog(blog)


def test_a_finding_has_its_own_figure_which_leads_the_post(site):
    findings = re.search(r'class="findings".*?</ol>', site["en/walk/index.html"].decode(), re.DOTALL)[0]
    assert ["In red" in item for item in findings.split("<li>")[1:]] == [False, True, False]
    assert "item-number" not in findings
    assert Image.open(io.BytesIO(site["en/walk/card.png"])).getpixel((650, 300)) == (255, 0, 0)


def test_a_note_links_only_to_a_place_that_the_page_has(site):
    page = site["en/walk/index.html"].decode()
    links = re.findall(r'<a class="more" href="([^"]+)">([^<]+)', page)
    assert links == [("#method", "See “The method”"), ("#figure-mine-first", "See the details")]
    assert "And this.</p>" in page and "<kaiki-" not in page


def test_a_term_is_explained_once_and_its_meaning_stays_text(site):
    page = site["en/walk/index.html"].decode()
    assert visible_text(page).count("95% interval") >= 2
    assert page.count("the range for &lt;&quot;rent&quot;&gt;") == 1


def test_a_term_in_a_fold_is_explained_again_outside_it():
    phrase = kaiki.Translator("en", {"key": {"en": "[[odds|a ratio]]"}})("key")
    assert phrase == "odds"
    term = phrase.html
    page = explain_terms(f"<details><summary>{term}</summary>{term};{term}</details>{term};<details>{term}</details>")
    assert visible_text(page) == "odds" + "oddsa ratio;odds" + "oddsa ratio;" + "odds"
