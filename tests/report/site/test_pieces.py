"""An article made of single findings, several tables and the author's own captions."""

import json

import pytest
from samples import SMALL_BLOG, append, replace_in, visible_text, write_files

from kaiki import InputError
from kaiki.site.blog import build_blog

ANALYSIS = """
import kaiki
from kaiki.figures import Sheet

def compute(data, options):
    return {"claims": [
        {"id": "a.b", "columns": ["a.b", "twin"], "estimate": 1.5, "clear": True},
        {"id": "c", "columns": ["c"], "estimate": -2.5, "clear": True},
    ]}

def present(result, t):
    plot = kaiki.Figure(lambda: Sheet(200, 100), "Own caption", "A plot")
    return {
        "findings": kaiki.Findings(["First rises.", "Second falls."], "Others held still.", [plot, None]),
        "tables": [kaiki.Table(name, ["x"], [[1]]) for name in ("Table one", "Table two")],
        "claims[a.b]": kaiki.Findings(["First rises."], figures=[plot]),
        "claims[c]": kaiki.Findings(["Second falls."], figures=[None]),
    }
"""


@pytest.fixture
def page(blog):
    write_files(blog, {"analyses/mine.py": ANALYSIS})
    append(blog / "posts/walk/post.toml", "[analyses.mine]\n")

    def build(markdown, **options):
        write_files(blog, {"posts/walk/en.md": f"# Title\n\n{markdown}\n"})
        return build_blog(blog, **options)["en/walk/index.html"].decode().partition('"post-body"')[2]

    return build


def test_a_finding_is_placed_whole_or_in_parts(page):
    whole = page('{{ mine.claims["a.b"] }}\n\nMy words.\n\n{{ mine.claims.c }}\n\n{{ mine.findings.note }}')
    text = visible_text(whole)
    assert (
        text.index("First rises.") < text.index("Own caption") < text.index("My words.") < text.index("Second falls.")
    )
    assert "Others held still." in text and "Key findings" not in text
    parts = page(
        "So: {{ mine.claims.twin.sentence }} By {{ mine.claims.a.b.estimate }}.\n\n{{ mine.claims.twin.figure }}"
    )
    assert "<p>So: First rises. By 1.5.</p>" in parts and "Figure 1 Own caption" in visible_text(parts)
    assert "<figure" not in page("{{ mine.claims.c.figure }}")
    assert page("{{ mine }}").count("First rises.") == 1


def test_a_finding_that_has_gone_is_named(page):
    with pytest.raises(InputError, match=r'en\.md:3: .*no finding about "area"'):
        page('{{ mine.claims["area"] }}')


def test_the_preview_names_a_clear_finding_that_the_page_lacks(page):
    assert 'does not place them: {{ mine.claims["a.b"] }}' in visible_text(page("{{ mine.claims.c }}", drafts=True))
    assert "does not place" not in page("{{ mine.claims.c }}") + page("{{ mine.findings }}", drafts=True)


def test_a_sentence_among_the_authors_words_is_watched(page, blog, kaiki_command):
    page("Happily: {{ mine.claims.c.sentence }}\n\n{{ mine.claims.twin }}")
    kaiki_command("review", blog, "--accept")
    replace_in(blog / "analyses/mine.py", "1.5", "-1.5")
    assert kaiki_command("build", blog).status == 0
    replace_in(blog / "analyses/mine.py", "-2.5", "2.5")
    assert "en.md:3" in kaiki_command("build", blog).err


def test_captions_are_replaced_in_order_and_inside_a_fold(page):
    markup = page(
        "<details>\n<summary>More</summary>\n\n{{ mine.tables }}\n:\n: Of **{{ data.rows }}** flats & more\n\n"
        "</details>\n\n{{ mine.claims.twin }}\n：家賃の\n図"
    )
    text = visible_text(markup)
    assert "Table 1 Table one" in text and "Table 2 Of 8 flats & more" in text and "家賃の図" in text
    assert "Table two" not in text and "Own caption" not in text and "<!--" not in markup
    assert markup.index("<details") < markup.index("<strong>8</strong>") < markup.index("</details>")
    with pytest.raises(InputError, match=r"en\.md:3: .* has one caption to replace"):
        page("{{ mine.claims.twin }}\n: One\n: Two")


@pytest.fixture
def two_tables(blog):
    old = "minutes,rent,owner\n" + "".join(f"{n},{20 - n + n % 3},Secret{n % 2}\n" for n in range(1, 13))
    settings = """
[tables.old]
file = "2025/walk.csv"
source = "The archive"
download = true
[columns.rent]
label = "Monthly rent"
[analyses.before]
use = "ols"
table = "old"
target = "rent"
[analyses.again]
use = "ols"
options_from = "before"
"""
    text = "# Two\n\n{{ data.rows }}, {{ tables.old.rows }}, {{ again.rows_used }}, {{ before.target:label }}.\n"
    write_files(blog / "posts/walk", {"2025/walk.csv": old, "en.md": text + "\n[Old](2025/walk.csv)\n"})
    append(blog / "posts/walk/post.toml", settings)
    replace_in(blog / "posts/walk/post.toml", "download = true", "download = true\npeople = false\nhide = 'owner'")
    return blog


def test_each_analysis_has_its_own_table_and_all_are_listed(two_tables):
    files = build_blog(two_tables)
    text, results = visible_text(files["en/walk/index.html"]), json.loads(files["results/walk.json"])
    assert "8, 12, 12, Monthly rent." in text and "The archive" in text and 'table = "old"' in text
    assert results["data"]["sha256"] in text and results["tables"]["old"]["sha256"] in text
    assert files["en/walk/old-walk.csv"] == files["en/walk/2025/walk.csv"]
    assert not [name for name, content in files.items() if b"Secret" in content or b"owner" in content]


def test_a_column_that_one_table_hides_is_hidden_in_all(two_tables):
    rows = SMALL_BLOG["posts/walk/walk.csv"].splitlines()
    table = "\n".join([f"{rows[0]},owner", *(f"{row},Secret{n % 2}" for n, row in enumerate(rows[1:]))])
    write_files(two_tables, {"posts/walk/walk.csv": table})
    assert not [name for name, content in build_blog(two_tables).items() if b"Secret" in content]


def test_a_further_table_has_its_own_preparation_and_follows_its_file(two_tables):
    build_blog(two_tables)
    write_files(two_tables, {"posts/walk/prepare_old.py": "def prepare(frame):\n    return frame.head(10)\n"})
    assert "8, 10, 10," in visible_text(build_blog(two_tables)["en/walk/index.html"])


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('table = "old"', 'table = "olds"', 'analyses.before: table names "olds".*"old"'),
        ("[columns.rent]", "[columns.rant]", 'columns: .*"rant".*"rent"'),
        ("2025/walk.csv", "2025/wlak.csv", r'tables\.old\.file: .*Did you mean "walk\.csv"\?$'),
        ('"walk.csv"', '"wakl.csv"', r'data\.file: .*Did you mean "walk\.csv"\?$'),
        ("2025/walk.csv", "2024/walk.csv", "git add -f"),
        (
            'label = "Monthly rent"',
            'label = "家賃"\nlabel = "賃料"',
            r"post\.toml:\d+: This key or \[table\] is given twice",
        ),
        ('options_from = "before"', 'options_from = "before"\nresults_from = "ols"', "takes no results_from"),
    ],
)
def test_a_mistake_in_the_settings_is_named(two_tables, old, new, words):
    replace_in(two_tables / "posts/walk/post.toml", old, new)
    with pytest.raises(InputError, match=words):
        build_blog(two_tables)
