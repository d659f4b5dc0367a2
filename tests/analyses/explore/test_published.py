"""What the descriptive analyses publish, down to the bytes of their figures."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import kaiki
from kaiki.analyses import by_group, describe, heatmap, pairplot
from kaiki.core.blocks import figures_in
from kaiki.core.messages import catalog_beside
from kaiki.figures.export import render_svg
from kaiki.posts import results
from kaiki.tables import read_table

RUNS = [
    (describe, {}),
    (heatmap, {"target": "salary"}),
    (pairplot, {"hue": "dept"}),
    (by_group, {"target": "salary", "by": "dept"}),
    (by_group, {"target": "remote", "by": "dept"}),
    (by_group, {"target": "dept", "by": "remote"}),
]


def staff(rows):
    random = np.random.default_rng(rows)
    return pd.DataFrame(
        {
            "dept": [*random.choice(["Design", "Sales", "Support"], rows - 1), "Legal"],
            "remote": random.choice(["yes", "no"], rows),
            "age": random.integers(22, 60, rows),
            "hours": random.gamma(4, 3, rows),
            "salary": [*random.integers(40_000, 90_000, rows - 1), 187_654],
        }
    )


def published(analysis, result):
    """The results, the blocks and the figures, as text."""
    parts = [results.to_json(results.export(result)).decode()]
    for shown in analysis.present(result, kaiki.Translator("en", catalog_beside(analysis.__file__))).values():
        blocks = shown if isinstance(shown, list) else [shown]
        parts += [repr(block) for block in blocks if not isinstance(block, kaiki.Figure)]
        parts += [figure.caption + figure.alt + render_svg(figure.draw, "f").markup for figure in figures_in(blocks)]
    return "\n".join(parts)


@pytest.mark.parametrize(("rows", "people"), [(60, False), (60, True), (25_000, False)])
@pytest.mark.parametrize(("analysis", "options"), RUNS)
def test_nothing_depends_on_the_order_of_the_rows(run, analysis, options, rows, people):
    frame = staff(rows)
    shuffled = frame.sample(frac=1, random_state=0).reset_index(drop=True)
    first, second = (published(analysis, run(analysis, each, people=people, **options)) for each in (frame, shuffled))
    assert first == second


@pytest.mark.parametrize(("analysis", "options"), RUNS)
def test_no_one_stands_out_among_people(run, analysis, options):
    text = published(analysis, run(analysis, staff(60), people=True, **options))
    assert not any(secret in text for secret in ("Legal", "187654", "187,654"))


def test_a_pairplot_of_people_does_not_show_how_much_the_top_earner_gets(run):
    frame = staff(60)
    richer = frame.replace({"salary": {187_654: 950_000}})
    first, second = (published(pairplot, run(pairplot, each, people=True)) for each in (frame, richer))
    assert first == second


def test_the_summary_of_the_data_keeps_to_the_same_rules():
    frame = staff(600).assign(email=[f"u{number}@example.com" for number in range(600)])
    summary = results.summarize(read_table(frame))
    assert summary == results.summarize(read_table(frame[::-1].reset_index(drop=True)))
    assert summary["people"]
    assert (list(summary["columns"][0]["levels"]), summary["columns"][0]["pooled_rows"]) == (
        ["Design", "Sales", "Support"],
        1,
    )
    assert results.shown_columns(read_table(frame)) == ["dept", "remote", "age", "hours", "salary"]


def rounded(text):
    return re.sub(r"\d+\.\d{8,}", lambda number: f"{float(number[0]):.8g}", text)


@pytest.mark.parametrize(("most", "people"), [(4, False), (4, True), (300, False)])
@pytest.mark.parametrize(("analysis", "options"), RUNS)
def test_a_table_of_counts_is_shown_as_its_cases(run, analysis, options, most, people):
    random = np.random.default_rng(most)
    counted = staff(40).assign(n=random.integers(0, most, 40))
    counted.loc[::7, "hours"] = np.nan
    cases = counted.loc[counted.index.repeat(counted["n"])].drop(columns="n").reset_index(drop=True)
    extra = {describe: {"rows": 9}, heatmap: {"limit": 2}}.get(analysis, {})
    expected = run(analysis, cases, people=people, **options, **extra)
    result = run(analysis, counted, weights="n", people=people, **options, **extra)
    result = replace(result, weights=None) if hasattr(result, "weights") else result
    assert rounded(published(analysis, result)) == rounded(published(analysis, expected))


@pytest.mark.parametrize(("analysis", "options"), RUNS)
def test_counts_of_billions_need_no_row_for_each_case(run, analysis, options):
    counted = staff(12).assign(n=10**9 + np.arange(12))
    result = run(analysis, counted, weights="n", **options)
    assert published(analysis, result)
    assert analysis is heatmap or 12_000_000_066 in results.export(result).values()
