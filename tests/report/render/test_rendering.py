import json
import re
import subprocess
import sys

import numpy as np
import pytest

import kaiki
from kaiki.figures import new_figure
from kaiki.render.environment import make_environment
from kaiki.render.page_passes import number_items
from kaiki.render.rendering import render_blocks
from kaiki.render.table_layout import lay_out

HOSTILE = '</script><b x="1">{{ 7*7 }} & $x$'
ENVIRONMENT = make_environment(None)


def render(*blocks, language="en"):
    return render_blocks(blocks, "fit-terms", kaiki.Translator(language), ENVIRONMENT)


def draw():
    figure, axes = new_figure()
    axes.plot([0, 1])
    return figure


@pytest.mark.parametrize(
    "block",
    [
        kaiki.Text(HOSTILE),
        kaiki.Items([HOSTILE]),
        kaiki.Findings([HOSTILE], HOSTILE),
        kaiki.Note(HOSTILE, HOSTILE, "caution", HOSTILE),
        kaiki.Table(HOSTILE, [HOSTILE] * 3, [[HOSTILE, kaiki.Bars([1], HOSTILE), kaiki.Verdict(True, HOSTILE)]]),
        kaiki.Figure(draw, HOSTILE, HOSTILE, HOSTILE),
        kaiki.Code(HOSTILE, "text", HOSTILE),
        kaiki.Details(HOSTILE, [kaiki.Text(HOSTILE)]),
    ],
    ids=lambda block: type(block).__name__,
)
def test_every_string_of_a_block_stays_text(block):
    html = render(block).html
    assert "<b " not in html
    assert "</script>" not in html
    assert 'x="1"' not in re.sub(r">[^<]*", ">", html)
    assert "{{ 7*7 }} &amp; $x$" in html


def test_a_phrase_keeps_its_markup_in_text_and_loses_it_in_attributes():
    phrase = kaiki.Translator("en", {"key": {"en": "**{name}**"}})("key", name="a<b")
    assert render(kaiki.Text(phrase)).inline == ("a<b", "<strong>a&lt;b</strong>")
    html = render(kaiki.Table(phrase, ["x"], [[phrase]])).html
    assert html.count("<strong>a&lt;b</strong>") == 2
    assert 'aria-label="a&lt;b"' in render(kaiki.Figure(draw, "c", phrase)).html
    assert render(kaiki.Text("a"), kaiki.Text("b")).inline is None


def test_an_explainer_carries_json_that_cannot_end_its_script():
    figure = kaiki.Figure(draw, "c", "a", explainer=kaiki.Explainer("sigmoid", {"name": HOSTILE}))
    rendered = render(kaiki.Details("more", [figure]))
    script = re.search(r'<script type="application/json">([^<]*)</script>', rendered.html)
    assert json.loads(script[1]) == {"name": HOSTILE}
    assert rendered.explainers == ["sigmoid"]
    assert rendered.has_figure


def test_several_tables_and_figures_get_their_own_ids_downloads_and_numbers():
    table, figure = kaiki.Table("t", ["x"], [[1]]), kaiki.Figure(draw, "c", "a")
    rendered = render(table, figure, kaiki.Details("more", [table]), figure, language="ja")
    ids = re.findall(r' id="([^"]+)"', rendered.html)
    assert len(ids) == len(set(ids))
    assert list(rendered.files) == ["tables/fit-terms.csv", "tables/fit-terms--2.csv"]
    numbered = number_items(rendered.html, kaiki.Translator("ja"))
    assert re.findall(r'"item-number">([^<]+)', numbered) == ["表1", "図1", "表2", "図2"]


def test_numbers_are_padded_to_one_decimal_point_and_have_true_minus_signs():
    values = [12345, -0.5, np.float64(3.125), None, float("nan")]
    shown = lay_out(kaiki.Table("t", ["name", "value"], [["-a", value] for value in values]))
    assert [row[1].text + row[1].padding for row in shown.rows] == ["12,345.000", "−0.500", "3.125", "–", "–"]
    assert shown.rows[0][0].text == "-a"
    assert shown.numeric == [False, True]


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([36.4595, 0.5, 0.00123], ["36.4595", "0.5000", "0.0012"]),
        ([165012.3, 2.5, 506], ["165,012.3", "2.5", "506"]),
        ([1234567.8, 0.00012], ["1,234,568", "0.00012"]),
    ],
)
def test_a_column_has_one_number_of_decimals_but_for_counts_and_numbers_far_apart(values, texts):
    assert [row[0].text for row in lay_out(kaiki.Table("t", ["value"], [[value] for value in values])).rows] == texts


def test_formats_go_by_column():
    table = kaiki.Table("t", ["a", "b", "c"], [[0.5, 0.5, 1e-9]], formats={1: ".0%", 2: "p"})
    assert [cell.text for cell in lay_out(table).rows[0]] == ["0.5", "50%", "<0.001"]


def test_short_rows_empty_headings_and_no_rows_leave_no_empty_header_cell():
    html = render(kaiki.Table("t", ["", "b", ""], [["", 1], ["x"]]), kaiki.Table("t", ["a"], [])).html
    assert not re.search(r"<th[^>]*></th>", html)
    assert [len(re.findall(r"<t[hd]\b", row)) for row in html.split("<tr>")[1:]] == [3, 3, 3, 1]


def test_something_that_is_not_a_block_is_named():
    with pytest.raises(kaiki.InputError, match=r"fit-terms.*dict"):
        render({})


def test_rendering_and_assembly_import_no_numeric_library():
    code = "import sys, kaiki.render.rendering, kaiki.site.assembly; print({'numpy', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
