"""The tables of `by_group`. Their sentences are in group_writeup.toml."""

from kaiki import Cell, Table, Translator

from .group_comparison import Difference, Result
from .group_writeup import decimals_of, measure_name, scale_of, without_interval
from .grouping import explain_pooling

MAX_DECIMALS = 8
MAX_GROUPS_PAIRED = 6


def _number_format(result: Result) -> str:
    decimals = decimals_of(result)
    return f",.{max(decimals, 0)}f" if abs(decimals) <= MAX_DECIMALS else ""


def groups_table(result: Result, labels: dict[str, str], t: Translator) -> Table:
    rows: list[list[Cell]] = [
        [labels[key], group.rows, group.mean, group.ci_low, group.ci_high] for key, group in result.groups.items()
    ]
    header = [t.bare_label(result.by), t("rows"), t("rate" if result.positive else "mean"), t("low"), t("high")]
    note = t.paragraph(
        _unit(result, t),
        t("weighted", weights=t.label(result.weights)) if result.weights else "",
        t("survey", weights=t.label(result.sampling_weights)) if result.sampling_weights else "",
        t("clustered", group=t.label(result.group)) if result.group else "",
        t("in_time_order", time=t.labels(result.time)) if result.time else "",
        without_interval(result, labels, t),
        explain_pooling(result.grouping, t),
    )
    caption = t("groups", measure=measure_name(result, t), by=t.label(result.by))
    return Table(
        caption, header, rows, dict.fromkeys((2, 3, 4), ".1%" if result.positive else _number_format(result)), note
    )


def differences_table(result: Result, labels: dict[str, str], t: Translator) -> Table:
    """Every pair of a few groups. Of many, the pairs that have the reference, and the one in the claim."""
    (claim,), scale = result.claims, scale_of(result)
    pairs = [
        pair
        for pair in result.pairs
        if len(result.groups) <= MAX_GROUPS_PAIRED
        or pair.reference == result.reference
        or (pair.level, pair.reference) == (claim.level, claim.reference)
    ]
    rows: list[list[Cell]] = [
        [
            labels[pair.level],
            labels[pair.reference],
            *(None if value is None else scale * value for value in (pair.estimate, pair.ci_low, pair.ci_high)),
            t(_verdict(pair)),
        ]
        for pair in pairs
    ]
    difference = t("difference_in_points" if result.positive else "difference")
    header = [t.bare_label(result.by), t("against"), difference, t("low"), t("high"), t("verdict")]
    note = t.paragraph(
        _unit(result, t),
        t("plain"),
        t("many_comparisons") if len(rows) > 1 else "",
        t("some_pairs", shown=len(rows), count=len(result.pairs)) if len(rows) < len(result.pairs) else "",
    )
    return Table(t("differences", measure=measure_name(result, t)), header, rows, _number_format(result), note)


def _verdict(pair: Difference) -> str:
    return "verdict_clear" if pair.clear else "verdict_unknown" if pair.evidence is None else "verdict_chance"


def _unit(result: Result, t: Translator) -> str:
    unit = t.words(result.target).unit
    return t("unit", unit=unit) if unit and not result.positive else ""
