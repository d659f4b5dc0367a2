import pytest

import kaiki
from kaiki.posts.settings import BlogSettings
from kaiki.render.environment import make_environment
from kaiki.render.rendering import render_blocks
from kaiki.site.assembly import assemble_blog


@pytest.fixture
def override(tmp_path):
    def make(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content.encode("utf-8-sig") if isinstance(content, str) else content)
        return make_environment(tmp_path)

    return make


def test_a_template_can_extend_the_one_that_it_replaces(override):
    base = '{% extends "theme/base.html" %}{% block footer %}<footer>© {{ site.author }}</footer>{% endblock %}'
    page = assemble_blog(BlogSettings(author="A & B"), [], override({"base.html": base}))["ja/index.html"].decode()
    assert page.startswith("<!doctype html>")
    assert "<footer>© A &amp; B</footer>" in page


def test_assets_are_replaced_and_added_as_they_are(override):
    files = {"assets/site.css": b"{{ }}", "assets/custom.css": b"", "assets/a.png": b"\x89\xff", "assets/.env": b""}
    site = assemble_blog(BlogSettings(), [], override(files))
    assert (site["assets/site.css"], site["assets/a.png"]) == (b"{{ }}", b"\x89\xff")
    assert "assets/.env" not in site
    assert "assets/colors.css" in site
    assert b'href="../assets/custom.css"' in site["en/index.html"]


def test_one_macro_can_be_replaced_alone(override):
    environment = override({"blocks.html": "{% macro note(block, t) %}<aside>{{ block.text }}</aside>{% endmacro %}"})
    rendered = render_blocks([kaiki.Note("<"), kaiki.Text("b")], "x", kaiki.Translator("en"), environment)
    assert rendered.html == "<aside>&lt;</aside>\n<p>b</p>"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\n{% if %}", "templates/list.html:2: Expected an expression"),
        ("\n\n{{ site.titel }}", "templates/list.html:3: .*titel"),
        ("{{ 1 / 0 }}", "templates/list.html:1: division by zero"),
        ("{{ t('feeds') }}", 'templates/list.html:1: .*Did you mean "feed"'),
        ('\n{% include "gone.html" %}', 'templates/list.html:2: There is no template "gone.html"'),
        ('{% extends "list.html" %}', 'templates/list.html:1: .*Put "theme/" before'),
        ('{% extends "theme/list.html" %}\n{% block foter %}{% endblock %}', 'templates/list.html:2: .*"footer"'),
        ('{% extends "bass.html" %}{% block main %}{% endblock %}', 'templates/list.html:1: .*no template "bass.html"'),
        ("記事".encode("cp932"), "templates/list.html is not UTF-8"),
    ],
)
def test_a_mistake_is_reported_with_its_place(override, source, message):
    with pytest.raises(kaiki.InputError, match=message):
        assemble_blog(BlogSettings(), [], override({"list.html": source}))


def test_a_template_can_add_blocks_for_another_to_fill(override):
    base = '{% extends "theme/base.html" %}{% block footer %}{% block credit %}{% endblock %}{% endblock %}'
    listing = '{% extends "theme/list.html" %}{% block credit %}With thanks{% endblock %}'
    site = assemble_blog(BlogSettings(), [], override({"base.html": base, "list.html": listing}))
    assert b"With thanks" in site["en/index.html"]


def test_a_misplaced_style_sheet_is_reported(override):
    with pytest.raises(kaiki.InputError, match=r"Move it to templates/assets/custom\.css"):
        assemble_blog(BlogSettings(), [], override({"custom.css": "p {}"}))
