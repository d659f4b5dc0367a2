"""What an author can write in a post, and how mistakes are reported."""

import sys

import pytest
from samples import append, read_files, replace_in, run, visible_text, write_files

from kaiki import InputError
from kaiki.site.blog import build_blog

EN, TOML = "posts/walk/en.md", "posts/walk/post.toml"
NOTE = {"posts/note/post.toml": "date = 2026-05-01\n", "posts/note/ja.md": "# 覚え書き\n\n## 方法 {#method}\n"}
BUILD_AND_LIST_MODULES = """
import pathlib, sys
from kaiki.site.blog import build_blog
build_blog(pathlib.Path(sys.argv[1]))
print(*sys.modules)
"""


def page(blog, markdown):
    append(blog / EN, f"\n{markdown}\n")
    return build_blog(blog)["en/walk/index.html"].decode()


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("{{ ols.r_squared:.0% }} of {{ data.rows }}", "90% of 8"),
        ('{{ ols.terms["minutes"].p_value:p }}', "&lt;0.001"),
        ("`{{ ols.r }}`", "<code>{{ ols.r }}</code>"),
        (r"\{\{ ols.r }}", "{{ ols.r }}"),
        ("From $10 to $20.", "From $10 to $20."),
        (r"\(R^2 = {{ ols.r_squared:.2f }}\)", "<mn>0.90</mn>"),
        (r"$$\frac{{{ ols.terms.minutes.p_value:.0e }}}{{n}}$$", "<msup><mn>10</mn>"),
        (r"Slope \(\beta_1\).", "<msub>"),
        ("$$\n\\frac{a}{b}\n$$", "<mfrac>"),
        (r"\(\text{<b>}\)", "&lt;b&gt;"),
        ("```python\nimport os\n```", '<span class="kn">import</span>'),
        ("これは**「重要」**です", "<strong>「重要」</strong>"),
        ("一行目と\n二行目", "一行目と二行目"),
        (r"Match \[^a-z] or `[^0-9]` here.", "Match [^a-z] or <code>[^0-9]</code> here."),
        ("Code:\n\n    [^a-z]", "[^a-z]"),
        ("A claim.[^1]\n\n[^1]: Its source.", "Its source."),
        ("| a | b |\n| - | - |\n| 1 | {{ data.rows }} |", ">8</td>"),
        ('!!! caution "Mind"\n    The gap.', 'class="note caution"'),
        ("> [!NOTE]\n> Aside.", 'class="note"'),
        ("## Method {#method}", '<h2 id="method"'),
    ],
)
def test_markdown(blog, markdown, expected):
    assert expected in page(blog, markdown)


def own_analysis(blog, body):
    sentences = {key: {"ja": key, "en": key} for key in ("first", "second")}
    source = f"SENTENCES = {sentences}\ndef compute(data, options): return {{}}\ndef present(result, t):\n{body}"
    append(write_files(blog, {"analyses/mine.py": source}) / TOML, "[analyses.mine]\n")
    append(blog / "posts/walk/ja.md", "\n{{ mine.first }}\n")
    return visible_text(page(blog, "{{ mine.first }}"))


def test_a_pyplot_figure_left_open_does_not_show_through_in_the_next_language(blog):
    body = """
    import matplotlib.pyplot as plt
    first = plt.gca()
    plt.figure().gca().set_title("Left over")
    return {"first": first, "second": plt.gcf()}
    """
    assert "Left over" not in own_analysis(blog, body)


def test_a_table_keeps_an_index_of_years(blog):
    body = """
    import pandas as pd
    return {"first": pd.DataFrame({"rent": [1.5, 2.5]}, index=[1987, 1988])}
    """
    assert "1988" in own_analysis(blog, body)


def test_a_comment_is_not_published(blog):
    assert "secret" not in page(blog, "<!-- secret {{ nothing }} -->")


def test_only_files_that_the_post_uses_are_published(blog):
    write_files(blog / "posts/walk", {"地図.png": b"used", "private.png": b"unused"})
    assert 'src="%E5%9C%B0%E5%9B%B3.png"' in page(blog, "![Map](地図.png)")
    files = build_blog(blog)
    assert files["en/walk/地図.png"] == b"used"
    assert not any(name.endswith(("private.png", "walk.csv", ".md", ".toml")) for name in files)


def test_a_link_reaches_a_post_that_has_only_the_other_language(blog):
    assert 'href="../../ja/note/index.html#method"' in page(write_files(blog, NOTE), "[Note](../note/#method)")


def test_a_draft_is_only_in_the_preview(blog):
    append(write_files(blog, NOTE) / "posts/note/post.toml", "draft = true\ntags = ['secret']\n")
    assert not any("覚え書き".encode() in content or b"secret" in content for content in build_blog(blog).values())
    assert "ja/note/index.html" in build_blog(blog, drafts=True)


@pytest.mark.parametrize("drafts", [True, False], ids=["preview", "build"])
def test_a_link_to_a_draft_is_refused_in_the_preview_too(blog, drafts):
    append(write_files(blog, NOTE) / "posts/note/post.toml", "draft = true\n")
    append(blog / EN, "\n[Note](../note/)\n")
    with pytest.raises(InputError, match=r"en\.md:7: .*draft"):
        build_blog(blog, drafts=drafts)


def test_labels_units_and_prepare_reach_the_sentences(blog):
    prepare = "def prepare(frame):\n    frame['yen'] = frame.pop('rent') * 10000\n    return frame\n"
    write_files(blog, {"posts/walk/prepare.py": prepare})
    replace_in(blog / TOML, '"rent"', '"yen"')
    append(blog / TOML, '[columns.minutes]\nlabel.ja = "駅徒歩"\nunit.ja = "分"\n[columns.yen]\nunit.ja = "円"\n')
    append(blog / "posts/walk/ja.md", "\n{{ ols.findings }}\n")
    assert "駅徒歩が1分長くなるごとに、yenが約2,800円少なくなります" in visible_text(
        build_blog(blog)["ja/walk/index.html"]
    )


def test_labels_reach_the_notes_on_reading(blog):
    write_files(blog, {"posts/walk/walk.csv": "minutes,rent,面積\n1,9,20㎡\n2,8,25㎡\n4,8,31㎡\n5,7,22㎡\n8,5,40㎡\n"})
    append(blog / TOML, '[columns."面積"]\nlabel.en = "Area"\nunit.en = "sq m"\n')
    notes = visible_text(page(blog, "").partition('id="reading"')[2].partition("</section>")[0])
    assert "Area" in notes and "面積" not in notes


def test_a_prose_edit_loads_no_analysis_to_find_the_lead_figure(blog):
    replace_in(blog / TOML, "[data]", 'lead = "ols.predicted"\n[data]')
    page(blog, "{{ ols.predicted }}")
    append(blog / EN, "\nMore.\n")
    assert "numpy" not in run(sys.executable, "-c", BUILD_AND_LIST_MODULES, blog).split()


def test_a_post_ends_with_how_to_reproduce_it(blog):
    text = visible_text(page(blog, ""))
    assert all(part in text for part in ("walk.csv", "SHA-256", "seed", "numpy"))


@pytest.mark.parametrize(
    ("file", "added", "expected"),
    [
        (EN, "\n{{ ols.r_sqared }}", ["en.md:7", '"r_squared"']),
        (EN, "\n{{ old.r }}", ["en.md:7", '"ols"']),
        (EN, "\n{{ ols.terms.minuts.estimate }}", ["en.md:7", '"minutes"']),
        (EN, "\n{{ ols.r:zz }}", ["en.md:7", "format"]),
        (EN, "\nSee {{ ols.coefficients }} here.", ["en.md:7", "alone"]),
        (EN, "\n{{ ols.__class__ }}", ["en.md:7", "__class__"]),
        (EN, "\n\\(\\alpah\\)", ["en.md:7", "alpha"]),
        (EN, "\n\\(\\frac{a}{\\)", ["en.md:7"]),
        (EN, "\n\\({{ ols.target }}\\)", ["en.md:7", "not a number"]),
        (EN, "\n{{ ols.summary }}\n{{ ols.findings }}", ["en.md:8", "blank lines"]),
        ("posts/walk/jp.md", "# 家賃", ["jp.md", "ja.md"]),
        (EN, "\n[a](../wlak/)", ["en.md:7", '"walk"']),
        (EN, "\nA claim.[^sorce]\n\n[^source]: A book.", ["en.md:7", "[^sorce]", '"source"']),
        (EN, "\n[a](#nowhere)", ["en.md:7", "#nowhere"]),
        (EN, "\n![a](map.png)", ["en.md:7", "map.png"]),
        (EN, "\n![a](../../kaiki.toml)", ["en.md:7", "outside"]),
        (TOML, "featurs = []", ["post.toml", '"features"']),
        (TOML, "features = [", ["post.toml"]),
        (TOML, "seed = 'one'", ["post.toml", "seed"]),
        (TOML, "[analyses.heatmpa]", ["post.toml", '"heatmap"']),
        (TOML, "[columns.minuts]\nlabel = 'Walk'", ["post.toml", '"minutes"']),
        ("kaiki.toml", "langauges = []", ["kaiki.toml", '"languages"']),
        ("kaiki.toml", "format = 2", ["kaiki.toml", "format"]),
        ("posts/walk/prepare.py", "def prepare(frame):\n    return frame['nothing']", ["prepare.py:2", "KeyError"]),
        ("posts/walk/prepare.py", "import sys\nsys.exit()", ["prepare.py:2", "SystemExit"]),
    ],
)
def test_a_mistake_is_named_with_its_place_and_the_last_site_stays(blog, kaiki_command, file, added, expected):
    assert kaiki_command("build", blog).status == 0
    before = read_files(blog / "site")
    (blog / file).touch()
    append(blog / file, added)
    done = kaiki_command("build", blog)
    assert done.status == 2
    assert all(part in done.err.partition("Error:")[2] for part in expected), done.err
    assert read_files(blog / "site") == before


@pytest.mark.parametrize("out", ["posts/site", "posts/walk/out", "templates/assets/site", "analyses"])
def test_the_site_cannot_be_written_among_its_sources(blog, kaiki_command, out):
    done = kaiki_command("build", blog, "--out", blog / out)
    assert done.status == 2
    assert f"{out.partition('/')[0]}/" in done.err
    assert not (blog / out).exists()
