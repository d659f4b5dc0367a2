"""What post.toml can say, and how a build treats its mistakes."""

import json

import pytest
from samples import append, rent_table, replace_in, visible_text, write_files

import kaiki
from kaiki.core.toml_files import parse_toml
from kaiki.site.blog import build_blog

TOML = "posts/walk/post.toml"
FOLLOWER = """
import kaiki
class Options(kaiki.Options):
    target: str
    intercept: bool = True
    same_options_as: str | None = None
def compute(data, options):
    return {"target": options.target, "intercept": options.intercept, "same": options.same_options_as}
def present(result, t):
    return "text"
"""
RENT_POST = {
    "posts/rent/post.toml": '[data]\nfile = "rent.csv"\n[analyses.describe]\n',
    "posts/rent/en.md": "# Rent\n\n{{ describe }}\n",
    "posts/rent/rent.csv": rent_table(30)[["区", "家賃（万円）"]].to_csv(index=False),
}


def follower(blog):
    return json.loads(build_blog(blog)["results/walk.json"])["analyses"]["follower"]


def test_an_analysis_takes_the_options_that_it_accepts_and_knows_if_they_are_all(blog):
    write_files(blog, {"analyses/follower.py": FOLLOWER})
    replace_in(blog / TOML, "[analyses.ols]", '[analyses.follower]\noptions_from = "ols"\n[analyses.ols]')
    assert follower(blog) == {"target": "rent", "intercept": True, "same": "ols"}
    append(blog / TOML, "intercept = false\n")
    assert follower(blog) == {"target": "rent", "intercept": False, "same": "ols"}
    replace_in(blog / TOML, '"ols"\n', '"ols"\nintercept = true\n')
    assert follower(blog) == {"target": "rent", "intercept": True, "same": None}
    replace_in(blog / TOML, "intercept = false", "intercept = true\nskip_rows = [1]")
    assert follower(blog) == {"target": "rent", "intercept": True, "same": None}


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        ('[analyses.heatmap]\noptions_from = "old"', 'analyses.heatmap: .*"ols"'),
        ('options_from = "heatmap"\n[analyses.heatmap]\noptions_from = "ols"', "ols -> heatmap -> ols"),
        ('options_from = "ols"', "circle"),
        ("features = " + "[" * 100_000, "post.toml:6: .*nested"),
        ("features = " + "{a = " * 2000, "post.toml:6: .*nested"),
        ("a." * 100_000 + "a = 1", "post.toml:6: .*nested"),
        ("seed = " + "9" * 5000, "post.toml:6"),
        ("features = [1.5]", "features: Expected text"),
    ],
    ids=range(8),
)
def test_a_mistake_gets_its_place(blog, added, expected):
    append(blog / TOML, added)
    with pytest.raises(kaiki.InputError, match=expected):
        build_blog(blog)


def test_brackets_and_dots_in_text_are_no_nesting():
    text = "[." * 50
    source = f"a = \"{text}\\\"\"\nb = '{text}'\nc = '''\n{text}'''\n# {text}\nd = [{'1.5, ' * 50}]"
    assert parse_toml(source, "post.toml") == {"a": text + '"', "b": text, "c": text, "d": [1.5] * 50}


def test_a_label_for_an_absent_level_is_only_mentioned(blog, capsys):
    append(
        write_files(blog, RENT_POST) / "posts/rent/post.toml",
        '[columns."区".levels]\n"港区" = "M"\n"中野区" = "Nakano"',
    )
    assert "Nakano" in visible_text(build_blog(blog)["en/rent/index.html"])
    assert capsys.readouterr().err.count('"港区"') == 1


def test_every_build_names_the_labels_that_the_english_page_lacks(blog, capsys):
    settings = write_files(blog, RENT_POST) / "posts/rent/post.toml"
    append(settings, '[columns."区"]\nlabel = "Ward"\nlevels = { "中野区" = "Nakano", "杉並区" = "Suginami" }\n')
    append(settings, '[columns."家賃"]\nlabel = "Rent"\n')
    for _ in ("cold", "cached"):
        build_blog(blog)
        assert ': columns."区".levels."練馬区"\n' in capsys.readouterr().err
    replace_in(settings, '"Suginami"', '"Suginami", "練馬区" = "Nerima"')
    build_blog(blog)
    assert "Japanese" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("settings", "markdown", "named"),
    [
        ("draft = true\ntitel = 'x'", "# Idea", "titel"),
        ("draft = true\ntags = [", "# Idea", "post.toml:2"),
        ("draft = true", "# Idea\n\n{{ nothing }}", "en.md:3"),
        ("draft = true", "# Idea\n\n[a](../walk/#nowhere)", "#nowhere"),
    ],
)
def test_a_broken_draft_stops_nothing_and_its_preview_shows_the_mistake(blog, settings, markdown, named):
    whole = build_blog(blog)
    write_files(blog, {"posts/idea/post.toml": settings, "posts/idea/en.md": markdown})
    assert build_blog(blog) == whole
    preview = build_blog(blog, drafts=True)
    assert named in visible_text(preview["en/idea/index.html"]) and "The slope" in visible_text(
        preview["en/walk/index.html"]
    )


@pytest.mark.parametrize(
    ("heading", "language", "sentence"),
    [
        ("満足していますか", "ja", "<「満足していますか」>"),
        ("How old are you?", "en", "<“How old are you?”>"),
        ("I would buy it again", "en", "<“I would buy it again”>"),
        ("No. of rooms", "en", "<No. of rooms>"),
        ("家賃", "ja", "<家賃>"),
    ],
)
def test_a_heading_that_is_a_sentence_is_quoted_only_inside_another(heading, language, sentence):
    t = kaiki.Translator(language, {"plain": {language: "<{name}>"}, "quoting": {language: "「{name}」"}})
    assert t("plain", name=t.label(heading)) == sentence == t("plain", name=t.labels([heading]))
    assert t("quoting", name=t.label(heading)) == f"「{heading}」"
    assert t.label(heading) == t.axis(heading) == heading
    assert t("plain", name=t.bare_label(heading)) == f"<{heading}>"
