"""Whether the rows form kinds, how many, and how each kind differs from the rest."""

from dataclasses import dataclass

import numpy as np

import kaiki
from kaiki import SMALLEST_GROUP, Blocks, Cell, Data, Details, Figure, Findings, Table, Text, Translator

from .explore.kinds import MOST_KINDS, find_kinds
from .explore.measurements import Measurements
from .explore.measurements import Options as Options
from .explore.row_map import Projection, named, row_map
from .explore.statement import Statement
from .numerics.arrays import Floats, Integers, Mask
from .numerics.intervals import Z_95
from .plotting.bars import draw_bars, signed_bar
from .writeup import amounts
from .writeup.per_resident import explain_per_resident, resident_headline, with_resident_labels

BLOCKS = ("headline", "summary", "findings", "map", "table", "method")
MIN_ROWS, MIN_COLUMNS = 20, 2
COLUMNS_NAMED, COLUMNS_DRAWN, ROWS_NAMED = 3, 6, 3
# A column marks a kind if it differs by at least this share of the column that differs most.
MARKS = 0.5


@dataclass(frozen=True)
class Kind(Statement):
    """The claim that some rows are a kind of their own. Its estimate is their share, with any weights."""

    size: int
    """Among the rows that were used."""
    means: dict[str, float]
    """A column that too few of its rows have is absent, here and below."""
    other_means: dict[str, float]
    differences: dict[str, float]
    """From the other rows, in standard deviations."""
    typical: list[str]
    """The names of the rows nearest its middle, if the rows have names."""


@dataclass(frozen=True)
class Result:
    columns: list[str]
    rows_used: int
    count: int
    """1 when the rows form no clear kinds."""
    claims: list[Kind]
    measured: Measurements = kaiki.internal()
    kinds: Integers = kaiki.internal()


def compute(data: Data, options: Options) -> Result:
    measured = Measurements.of(data, options, min_rows=MIN_ROWS, min_columns=MIN_COLUMNS)
    kinds = find_kinds(measured.filled, measured.gaps, options.seed)
    count = int(kinds.max()) + 1
    claims = [_kind(f"kind{kind + 1}", measured, kinds == kind) for kind in range(count)] if count > 1 else []
    return Result(measured.columns, len(kinds), count, claims, measured, kinds)


def _kind(name: str, measured: Measurements, rows: Mask) -> Kind:
    means, other_means, differences = {}, {}, {}
    weights = np.ones(len(rows)) if measured.weights is None else measured.weights

    def mean(values: Floats | Mask, among: Mask | slice = slice(None)) -> float:
        return float(np.average(values[among], weights=weights[among]))

    for column, values, scores in zip(measured.columns, measured.values.T, measured.scores.T, strict=True):
        own, others = (side & ~np.isnan(values) for side in (rows, ~rows))
        if min(own.sum(), others.sum()) >= SMALLEST_GROUP:
            means[column], other_means[column] = mean(values, own), mean(values, others)
            differences[column] = mean(scores, own) - mean(scores, others)
    ranked = sorted(differences, key=lambda column: -abs(differences[column]))
    distances = np.square(measured.scores - measured.scores[rows].mean(axis=0)).sum(axis=1)
    share = mean(rows)
    margin = Z_95 * float(np.linalg.norm(weights * (rows - share)) / weights.sum())
    return Kind(
        id=name,
        columns=[column for column in ranked if abs(differences[column]) >= MARKS * abs(differences[ranked[0]])],
        estimate=share,
        ci_low=max(share - margin, 0),
        ci_high=min(share + margin, 1),
        clear=True,
        size=int(rows.sum()),
        means=means,
        other_means=other_means,
        differences={column: differences[column] for column in ranked},
        typical=named(measured, np.flatnonzero(rows)[np.argsort(distances[rows])], ROWS_NAMED),
    )


def present(result: Result, t: Translator) -> Blocks:
    measured, per = result.measured, result.measured.per_resident
    t = with_resident_labels(t, per)
    method = Details(t("how"), [Text(t.paragraph(t("method", most=MOST_KINDS), measured.explain(t)))])
    if not result.claims:
        return {"headline": Text(t("none_headline")), "summary": Text(t("none")), "method": method}
    findings = [_finding(result, number, t) for number in range(1, result.count + 1)]
    marks = [t.words(name).short for name in _telling_columns(result)]
    summary = t("summary", count=result.count, columns=marks[:COLUMNS_NAMED], share=result.claims[0].estimate)
    return {
        "headline": Text(resident_headline(t("headline", count=result.count, columns=marks[:2]), t, per)),
        "summary": Text(t.paragraph(summary, explain_per_resident(t, per))),
        "findings": Findings([sentence for sentence, _ in findings], figures=[figure for _, figure in findings]),
        **{
            f"claims[{kind.id}]": Findings([sentence], figures=[figure])
            for kind, (sentence, figure) in zip(result.claims, findings, strict=True)
        },
        "map": row_map(measured, Projection.of(measured), t, result.kinds),
        "table": Details(t("means"), [_means(result, t)]),
        "method": method,
    }


def _telling_columns(result: Result) -> list[str]:
    """Those that mark some kind, by how much all the kinds differ in them."""
    marking = dict.fromkeys(name for kind in result.claims for name in kind.columns)
    return sorted(marking, key=lambda name: -sum(k.size * k.differences.get(name, 0) ** 2 for k in result.claims))


def _finding(result: Result, number: int, t: Translator) -> tuple[str, Figure | None]:
    kind, measured = result.claims[number - 1], result.measured
    is_whole = result.rows_used == measured.total and not measured.survey
    marks = [_mark(kind, name, t) for name in kind.columns[:COLUMNS_NAMED]]
    typical = [t.level(measured.name_column or "", name) for name in kind.typical]
    sentence = t.paragraph(
        t("size" if is_whole else "share", number=number, size=kind.size, share=kind.estimate),
        t("marks", marks=marks) if marks else "",
        t("typical", names=typical) if typical else "",
    )
    drawn = list(kind.differences.items())[:COLUMNS_DRAWN]
    bars = [signed_bar(t.words(name).short, value, t.format(value, "+.1f")) for name, value in drawn]
    alt = t("alt", number=number, values=[f"{bar.name} {bar.text}" for bar in bars])
    figure = Figure(lambda: draw_bars(bars, t("axis"), small=True), t("caption", number=number), alt)
    return sentence, figure if bars else None


def _mark(kind: Kind, name: str, t: Translator) -> str:
    values = kind.means[name], kind.other_means[name]
    mean, others = (amounts.quantity(number, name, t) for number in amounts.apart(values))
    return t("higher" if values[0] > values[1] else "lower", column=t.label(name), mean=mean, others=others)


def _means(result: Result, t: Translator) -> Table:
    rows: list[list[Cell]] = [
        [t.axis(name), *(kind.means.get(name) for kind in result.claims)] for name in result.columns
    ]
    header = [t("heading", number=number, share=kind.estimate) for number, kind in enumerate(result.claims, 1)]
    return Table(t("means_caption"), [t("column"), *header], rows)
