"""Markdown as authors type it, with placeholders that give awkward text."""

import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kaiki import InputError
from kaiki.render.links import Links
from kaiki.render.markdown.conversion import render_markdown
from kaiki.render.placeholders import Filled

VALUE = "<i>*a* ~~b~~ [c](d) https://e.example | {{ f }}"


def fill(placeholder):
    if placeholder.path == "wrong":
        raise InputError("No such value.")
    text = VALUE if placeholder.path == "value" else placeholder.spec or "7"
    return Filled(html.escape(text), text, is_block=False)


def render(text):
    return render_markdown(text, "ja.md", fill, Links(None, "post", "ja", {"post": ["ja"]}))


def body(text):
    return render(text).body.replace("\n", "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("これは~~「誤り」~~です", "<p>これは<del>「誤り」</del>です</p>"),
        ("1~2と3~4、\\~~a~~", "<p>1~2と3~4、~~a~~</p>"),
        ("#タグ", "<p>#タグ</p>"),
        ("## 見出し｛＃a｝", '<h2 id="a">見出し<a'),
        ("##　見出し", '<h2 id="section-1">見出し<a'),
        ("**集合**{1, 2}", "<strong>集合</strong>{1, 2}"),
        ("手順\n3) a\n4) b", '<p>手順</p><ol start="3"><li>a</li><li>b</li></ol>'),
        ("It ended in\n1999. Then", "<p>It ended in1999. Then</p>"),
        ("- a\n  - b\n- c", "<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>"),
        ("- [x] a", '<li class="task-list-item"><input aria-label="完了" type="checkbox" disabled checked/> a'),
        ("> [!WARNING]\n> a", '<div class="note caution"><p class="note-title">注意</p><p>a</p></div>'),
        ("!!! tip こつ\n    a", '<div class="note"><p class="note-title">こつ</p><p>a</p></div>'),
        ("1. a\n   ```\n   \t{{ wrong }} <!-- b -->\n   ```", "{{ wrong }} &lt;!-- b --&gt;</code></pre></div></li>"),
        ("```make\na:\n\tb\n```\nc", "\t</span>b</code></pre></div><p>c</p>"),
        ("a\n\n    {{ wrong }} $$", '<div class="code"><pre tabindex="0"><code>{{ wrong }} $$'),
        ("| a |\n|-|\n| {{ n:x|y }} \\(P(A|B)\\) |", "<td>x|y <math>"),
        ("$$\nx\n- y\n$$", '<div class="formula" tabindex="0" role="group"><math display="block">'),
        ("<div>{{ n }}</div>\n\n<script>\n{{ wrong }} < 1\n</script>", "<div>7</div><script>{{ wrong }} < 1</script>"),
        ('<div class="admonition" markdown>*a*</div>', "<em>a</em>"),
        ("a <!-- b\n\nc --> d", "<p>a  d</p>"),
    ],
)
def test_syntax(text, expected):
    assert expected in body(text)


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("See https://example.com/a_b_c?x=1&y=2.", "https://example.com/a_b_c?x=1&y=2"),
        ("詳しくはhttps://example.com/を参照。", "https://example.com/"),
        ("（https://ja.wikipedia.org/wiki/回帰分析）、次へ", "https://ja.wikipedia.org/wiki/回帰分析"),
        ("(www.example.com)", "http://www.example.com"),
        ("[https://a.example](https://b.example)", "https://b.example"),
        ('<a href="https://b.example">https://a.example</a> `https://c.example`', "https://b.example"),
    ],
)
def test_an_address_becomes_one_link(text, address):
    assert [html.unescape(link) for link in re.findall(r'<a href="([^"]+)"', body(text))] == [address]
    assert body(text).count("</a>") == 1


@pytest.mark.parametrize(
    "text", ["{{ value }}", "- **{{ value }}**", "| a |\n|-|\n| {{ value }} |", "![{{ value }}](//a)"]
)
def test_a_value_stays_text(text):
    assert html.escape(VALUE) in body(text)


def test_the_title_summary_and_headings_are_plain_text():
    document = render("# *A* {{ value }}\n\n```\ncode\n```\n\n一行目[^1]と\n二行目\n\n## B `c`\n\n[^1]: Note")
    assert (document.title, document.summary) == (f"A {VALUE}", "一行目と二行目")
    assert [heading.text for heading in document.headings] == ["B c"]


def test_footnotes_are_numbered_as_they_are_read_and_unused_ones_are_left_out():
    page = body("a[^y] b[^x]\n\n[^x]: X[^z]\n[^y]: Y\n[^z]: Z\n[^u]: secret {{ wrong }}[^v][^y]\n[^v]: secret")
    assert re.findall(r'href="#fn-(\w)">(\d)', page) == [("y", "1"), ("x", "2"), ("z", "3")]
    assert re.findall(r'<li id="fn-(\w)"', page) == ["y", "x", "z"]
    assert all(f'id="{anchor}"' in page for anchor in re.findall(r'href="#([^"]+)"', page))
    assert "secret" not in page
    assert body("a\n\n[^u]: secret") == "<p>a</p>"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("{{ wrong }}", "No such value"),
        ("{{ n", "not closed"),
        ("$$ x", "not closed"),
        ("<!-- x", "not closed"),
        ("```python\nx", "not closed"),
        ("[a]({{ n }})", "cannot be used in href"),
        ("a[^missing]", "no footnote"),
        ("[a](/home/me/a.png)", "would not work"),
        (">" * 500 + " a", "nested too deeply"),
        ("- " * 500 + "a", "nested too deeply"),
        ("[" * 20000 + "a" + "]" * 20000, "open at once"),
        ("[a](" * 5000, "open at once"),
        ("&#" + "9" * 5000 + ";", "too large"),
        ("$$" + r"\frac{" * 600 + "a" + "}{b}" * 600 + "$$", "nested too deeply"),
    ],
    ids=lambda text: text[:12],
)
def test_a_mistake_has_its_line_after_code_and_comments(text, problem):
    with pytest.raises(InputError, match=f"^ja.md:11: .*{problem}"):
        render(f"# Title\n\n```\n{{{{ wrong }}}}\n\n[a](/home/me/a.png)\n```\n<!-- a\nb -->\n\n{text}")


SIGNS = [
    "\n",
    "\n\n",
    " ",
    "    ",
    "> ",
    "- ",
    "1) ",
    "# ",
    "*",
    "**",
    "~~",
    "`",
    "```",
    "|",
    "|-|",
    "[",
    "]",
    "(",
    ")",
]
SIGNS += ["[^a]", "[^a]: ", "[ ] ", "[!NOTE]", "!!! note", "<b>", "<div>", "</div>", "<pre>", "</pre>", "<", ">", "\\"]
SIGNS += ["{{ n }}", "$$x$$", r"\(x\)", "<!-- c -->", "https://a.example", "a", "あ", "&", '"', "{#a}"]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(SIGNS), max_size=14).map("".join))
def test_any_text_gives_a_page_without_marks_or_a_message_with_its_line(text):
    try:
        assert not re.search("[\x02\x03]|slot:", render(text).body)
    except InputError as error:
        assert re.match(r"ja\.md:\d+: ", str(error))


@pytest.mark.parametrize(
    "text",
    [
        "<details>\n<summary>On **it** {{ x }}</summary>\n\n- a **b**\n- {{ x }}\n\n</details>",
        "<details open><summary>On **it** {{ x }}</summary>\n- a **b**\n- {{ x }}\n</details>",
        "Before\n<details>\n  <summary>On **it** {{ x }}</summary>\n\n  - a **b**\n  - {{ x }}\n</details>\n\nAfter",
        '<details markdown="1">\n<summary>On **it** {{ x }}</summary>\n\n- a **b**\n- {{ x }}\n\n</details>',
        "<details>\n<summary>On **it** 7</summary>\n    <ul><li>a <strong>b</strong></li><li>7</li></ul>\n</details>",
        "<details>\n    <summary>On **it** 7</summary>\n\n    - a **b**\n    - 7\n</details>",
    ],
)
def test_markdown_works_in_a_fold(text):
    inner = "<summary>On <strong>it</strong> 7</summary> *<ul><li>a <strong>b</strong></li><li>7</li></ul>"
    assert re.search(f"<details( open[^>]*)?> *{inner} *</details>", body(text))


def test_a_fold_in_code_stays_as_typed():
    assert "markdown" not in body("`<details>`\n\n```html\n<details>\n```\n\n    <details>\n\nA <summary> tag")


def test_a_row_with_too_many_cells_names_its_line():
    table = "Text\n\n| a | b |\n| - | - |\n| `x|y` | {{ x:p|q }} \\| z |\n| 1 | 2 | |\n"
    assert body(table).count("<td>") == 4
    with pytest.raises(InputError, match=r"ja\.md:7: This row has 3 cells"):
        render(table + "| {{ x }} | 2 | 3 | <!-- note -->\n")
