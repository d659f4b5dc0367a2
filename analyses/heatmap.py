"""Pearson correlations between the numeric columns, as an annotated heatmap."""

import itertools
from dataclasses import dataclass

import numpy as np
from msgspec import Struct

import kaiki
from kaiki import Blocks, Data, Figure, NotApplicable, Text, Translator

from .explore.cases import Cases
from .explore.chosen_columns import choose_columns, explain_choice
from .explore.correlation import MIN_ROWS, correlations
from .numerics.arrays import Floats
from .roles.sizes import PerResident
from .writeup.per_resident import explain_per_resident

BLOCKS = ("plot", "strongest")
MAX_COLUMNS = 40
PAIRS_NAMED = 3
WEAK = 0.2


class Options(kaiki.Options):
    columns: tuple[str, ...] = ()
    target: str | None = None
    limit: int = 20
    weights: str | bool = False
    sampling_weights: str | bool = False
    per: str | bool = False


class Pair(Struct, frozen=True):
    first: str
    second: str
    r: float


@dataclass(frozen=True)
class Result:
    columns: list[str]
    candidates: int
    """How many numeric columns there were to choose from."""
    target: str | None
    sampling_weights: str | None
    correlations: dict[str, dict[str, float | None]]
    """None where a pair has too few rows, or does not vary in them."""
    strongest: list[Pair]
    """The strongest pairs that leave out the target."""
    strongest_with_target: list[Pair]
    has_missing: bool = kaiki.internal()
    per_resident: PerResident | None = kaiki.internal()


def compute(data: Data, options: Options) -> Result:
    cases = Cases.of(data, options.weights).weighted_by(options.sampling_weights).per(options.per)
    target = cases.shown(options.target)
    columns, candidates = choose_columns(cases, options.columns, target, options.limit, MAX_COLUMNS)
    if len(columns) < 2:
        raise NotApplicable("too_few")
    values = [cases.numbers(name) for name in columns]
    min_rows = max(MIN_ROWS, cases.smallest_group)
    table = {
        name: {other: None if np.isnan(r) else r for other, r in zip(columns, row, strict=True)}
        for name, row in zip(columns, _correlations(cases, values, min_rows).tolist(), strict=True)
    }
    pairs = [Pair(a, b, r) for a, b in itertools.combinations(columns, 2) if (r := table[a][b]) is not None]
    if not pairs:
        raise NotApplicable("no_pairs", {"rows": min_rows})
    pairs.sort(key=lambda pair: -abs(pair.r))
    return Result(
        columns=columns,
        candidates=candidates,
        target=target,
        sampling_weights=cases.survey,
        correlations=table,
        strongest=[pair for pair in pairs if target not in (pair.first, pair.second)][:PAIRS_NAMED],
        strongest_with_target=[pair for pair in pairs if target in (pair.first, pair.second)][:PAIRS_NAMED],
        has_missing=any(np.isnan(column).any() for column in values),
        per_resident=cases.per_resident,
    )


def _correlations(cases: Cases, values: list[Floats], min_rows: int) -> Floats:
    """NaN also where the rows that have both columns are those of too few people."""
    matrix = correlations(values, min_rows, cases.weights)
    if cases.survey:
        # The answers decide whether a pair has enough rows.
        matrix = np.where(np.isnan(matrix), np.nan, correlations(values, min_rows, cases.population.weights))
    if cases.persons is not None:
        gaps = {index: missing for index, column in enumerate(values) if (missing := np.isnan(column)).any()}
        for i, j in itertools.combinations(gaps, 2):
            if np.count_nonzero(np.bincount(cases.persons[~(gaps[i] | gaps[j])])) < min_rows:
                matrix[i, j] = matrix[j, i] = np.nan
    return matrix


def present(result: Result, t: Translator) -> Blocks:
    from .explore.heatmap_drawing import draw_heatmap

    names = [t.words(column).short for column in result.columns]
    full_names = [t.bare_label(column) for column in result.columns]
    rows = [list(row.values()) for row in result.correlations.values()]
    strongest = _strongest(result, t)
    caption = t.paragraph(
        t("caption", count=len(names)),
        explain_choice(result.columns, result.candidates, result.target, t),
        explain_per_resident(t, result.per_resident),
        t("survey", weights=t.label(result.sampling_weights)) if result.sampling_weights else "",
        t("missing") if result.has_missing else "",
        t("undefined") if any(None in row for row in rows) else "",
    )
    alt = t.paragraph(t("alt", columns=t.labels(result.columns)), strongest)
    return {
        "plot": Figure(lambda: draw_heatmap(rows, names, full_names, t("scale")), caption, alt, hint=t("hint")),
        "strongest": Text(strongest),
    }


def _strongest(result: Result, t: Translator) -> str:
    with_target = [
        t("column", column=t.label(pair.second if pair.first == result.target else pair.first), r=pair.r)
        for pair in result.strongest_with_target
        if abs(pair.r) >= WEAK
    ]
    others = [
        t("pair", first=t.label(pair.first), second=t.label(pair.second), r=pair.r)
        for pair in result.strongest
        if abs(pair.r) >= WEAK
    ]
    if not with_target and not others:
        return t("all_weak", limit=WEAK)
    if result.target is None or not result.strongest_with_target:
        return t("pairs", pairs=others, count=len(others))
    target = t.label(result.target)
    return t.paragraph(
        t(
            "with_target" if with_target else "target_weak",
            target=target,
            columns=with_target,
            count=len(with_target),
            limit=WEAK,
        ),
        t("other_pairs", pairs=others, count=len(others)) if others else "",
    )
