"""Which numeric columns go together: the principal components that beat shuffled data."""

from dataclasses import dataclass

import numpy as np

import kaiki
from kaiki import Blocks, Cell, Data, Details, Figure, Findings, Table, Text, Translator

from .explore.measurements import Measurements
from .explore.measurements import Options as Options
from .explore.row_map import Projection, named, row_map
from .explore.shuffling import SHUFFLES, count_clear, share_errors
from .explore.statement import Statement
from .numerics.intervals import Z_95
from .plotting.bars import draw_bars, signed_bar
from .roles.sizes import PerResident
from .writeup.per_resident import explain_per_resident, resident_headline, with_resident_labels

BLOCKS = ("headline", "summary", "findings", "map", "method")
MIN_ROWS, MIN_COLUMNS = 10, 3
MOST_TOLD, COLUMNS_NAMED, COLUMNS_DRAWN, ROWS_NAMED = 4, 4, 10, 3
# A column belongs to a component if its loading is at least this share of the strongest one.
BELONGS = 0.7


@dataclass(frozen=True)
class Component(Statement):
    """The claim that some columns go together. Its estimate is its share of the variance."""

    loadings: dict[str, float]
    highest: list[str]
    """The names of the rows at its top, if the rows have names."""
    lowest: list[str]


@dataclass(frozen=True)
class Result:
    columns: list[str]
    rows_used: int
    per_resident: PerResident | None
    count: int
    """How many components beat shuffled data."""
    shares: list[float]
    claims: list[Component]
    """Those components, or the first if there are none."""
    measured: Measurements = kaiki.internal()
    projection: Projection = kaiki.internal()


def compute(data: Data, options: Options) -> Result:
    measured = Measurements.of(data, options, min_rows=MIN_ROWS, min_columns=MIN_COLUMNS)
    projection = Projection.of(measured)
    count = count_clear(measured.filled, measured.gaps, measured.weights, options.seed)
    margins = Z_95 * share_errors(measured.filled, measured.weights, options.seed)
    claims = []
    for index in range(max(count, 1)):
        share, loadings = float(projection.shares[index]), projection.loadings[index]
        sizes, rows = np.abs(loadings), np.argsort(projection.places[:, index])
        members = max(np.count_nonzero(sizes >= BELONGS * sizes.max()), 2)
        claims.append(
            Component(
                id=f"component{index + 1}",
                columns=[measured.columns[column] for column in np.argsort(-sizes.round(9), kind="stable")[:members]],
                estimate=share,
                ci_low=max(share - margins[index], 0),
                ci_high=min(share + margins[index], 1),
                clear=index < count,
                loadings=dict(zip(measured.columns, loadings.tolist(), strict=True)),
                highest=named(measured, rows[::-1], ROWS_NAMED),
                lowest=named(measured, rows, ROWS_NAMED),
            )
        )
    per, shares = measured.per_resident, projection.shares.tolist()
    return Result(measured.columns, len(measured.values), per, count, shares, claims, measured, projection)


def present(result: Result, t: Translator) -> Blocks:
    per = result.measured.per_resident
    t, divided = with_resident_labels(t, per), explain_per_resident(t, per)
    method = Text(t.paragraph(t("method", shuffles=SHUFFLES), result.measured.explain(t)))
    if not result.count:
        none = {f"claims[{result.claims[0].id}]": Findings([t("none")])}
        return {
            "headline": Text(t("none_headline")),
            "summary": Text(t.paragraph(t("none"), divided)),
            "method": Details(t("how"), [method]),
            **none,
        }
    findings = {claim.id: _finding(result, number, t) for number, claim in enumerate(result.claims, 1)}
    sentences, figures = zip(*list(findings.values())[:MOST_TOLD], strict=True)
    share = sum(claim.estimate for claim in result.claims)
    summary = t("summary", columns=len(result.columns), count=result.count, share=share)
    return {
        "headline": Text(resident_headline(_headline(result.claims[0], t), t, per)),
        "summary": Text(t.paragraph(summary, divided)),
        "findings": Findings(
            sentences, t("more", count=result.count - MOST_TOLD) if result.count > MOST_TOLD else "", figures
        ),
        **{f"claims[{name}]": Findings([sentence], figures=[figure]) for name, (sentence, figure) in findings.items()},
        "map": row_map(result.measured, result.projection, t),
        "method": Details(t("how"), [method, _loadings(result, t)]),
    }


def _sides(claim: Component, count: int, t: Translator) -> tuple[list[str], list[str]]:
    """The first few columns that rise with the component, and those that fall."""
    names = claim.columns[:count]
    rising, falling = ([t.words(n).short for n in names if (claim.loadings[n] > 0) == side] for side in (True, False))
    return rising, falling


def _headline(claim: Component, t: Translator) -> str:
    rising, falling = _sides(claim, COLUMNS_NAMED - 1, t)
    if rising and falling:
        return t("opposed_headline", rising=rising, falling=falling, count=len(rising), others=len(falling))
    return t("headline", columns=rising or falling)


def _finding(result: Result, number: int, t: Translator) -> tuple[str, Figure]:
    claim, name_column = result.claims[number - 1], result.measured.name_column or ""
    rising, falling = _sides(claim, COLUMNS_NAMED, t)
    highest, lowest = ([t.level(name_column, name) for name in names] for names in (claim.highest, claim.lowest))
    # A later component contrasts what is left, so its columns need not be opposed in the table as a whole.
    key = ("opposed" if rising and falling else "together") + ("" if number == 1 else "_later")
    sentence = t.paragraph(
        t(key, columns=rising or falling, falling=falling, count=len(rising), others=len(falling)),
        t("share", number=number, share=claim.estimate),
        t("ends", highest=highest, lowest=lowest) if highest else "",
    )
    drawn = sorted(claim.loadings, key=lambda name: -abs(claim.loadings[name]))[:COLUMNS_DRAWN]
    loadings = sorted(((claim.loadings[name], t.words(name).short) for name in drawn), reverse=True)
    bars = [signed_bar(name, value, t.format(value, ".2f")) for value, name in loadings]
    title = t("axis", number=number)
    alt = t("alt", number=number, values=[f"{bar.name} {bar.text}" for bar in bars])
    return sentence, Figure(lambda: draw_bars(bars, title, small=True), t("caption", number=number), alt)


def _loadings(result: Result, t: Translator) -> Table:
    rows: list[list[Cell]] = [
        [t.bare_label(name), *(each.loadings[name] for each in result.claims)] for name in result.columns
    ]
    header = [t("heading", number=number, share=each.estimate) for number, each in enumerate(result.claims, 1)]
    return Table(t("loadings"), [t("column"), *header], rows, ".2f")
