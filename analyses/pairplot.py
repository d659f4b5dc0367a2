"""Scatter plots of every pair of numeric columns, with each column's histogram."""

from dataclasses import dataclass

import numpy as np

import kaiki
from kaiki import Blocks, Data, Figure, InputError, NotApplicable, Translator

from .explore.association import choose_columns, numbers
from .explore.chosen_columns import explain_choice
from .explore.pairs import Pairs, make_pairs
from .models.arrays import Integers
from .models.columns import level_codes

BLOCKS = ("plot",)
MAX_COLUMNS = 20
MAX_LEVELS = 60


class Options(kaiki.Options):
    columns: tuple[str, ...] = ()
    target: str | None = None
    hue: str | None = None
    limit: int = 8


@dataclass(frozen=True)
class Result:
    columns: list[str]
    candidates: int
    """How many numeric columns there were to choose from."""
    target: str | None
    hue: str | None
    levels: list[str | None]
    """The groups of `hue`. None stands for the rows that lack it."""
    rows: int
    pairs: Pairs = kaiki.internal()


def compute(data: Data, options: Options) -> Result:
    target, hue = (None if name is None else data.column(name).name for name in (options.target, options.hue))
    columns, candidates = choose_columns(data, options.columns, target, options.limit, MAX_COLUMNS)
    if len(columns) < 2:
        raise NotApplicable("too_few")
    groups, levels = (np.zeros(len(data.frame), np.int8), []) if hue is None else _groups(data, hue)
    pairs = make_pairs([numbers(data, name) for name in columns], groups, len(levels) or 1)
    return Result(columns, candidates, target, hue, levels, len(data.frame), pairs)


def _groups(data: Data, hue: str) -> tuple[Integers, list[str | None]]:
    if data.columns[hue].private:
        raise InputError(f'"{hue}" cannot be the hue: it holds identifiers or free text, which a report never shows.')
    codes, levels = level_codes(data.frame[hue])
    if len(levels) > MAX_LEVELS:
        raise InputError(f'"{hue}" has {len(levels):,} different values. A hue can have at most {MAX_LEVELS}.')
    missing = codes < 0
    return np.where(missing, len(levels), codes), [*levels, None] if missing.any() else [*levels]


def present(result: Result, t: Translator) -> Blocks:
    from .explore.pair_plots import draw_pairs

    names = [t.words(column).short for column in result.columns]
    hue, title = result.hue or "", t.label(result.hue) if result.hue else ""
    levels = [t("missing") if level is None else t.level(hue, level) for level in result.levels]
    far = [name for name, bins in zip(names, result.pairs.bins, strict=True) if bins.far]
    kind = ("density" if result.pairs.counts else "points") + ("_by_group" if hue else "")
    caption = t.paragraph(
        t("caption", count=len(names)),
        explain_choice(result.columns, result.candidates, result.target, t),
        t(kind, rows=result.rows, hue=title, sample=int(np.bincount(result.pairs.groups, minlength=1).max())),
        t("far", columns=far, count=sum(bins.far for bins in result.pairs.bins)) if far else "",
    )
    return {
        "plot": Figure(
            lambda: draw_pairs(result.pairs, names, t("legend", hue=title), levels, t.language),
            caption=caption,
            alt=t.paragraph(t("alt", columns=names), t("alt_groups", hue=title, levels=levels) if hue else ""),
            hint=t("hint_by_group" if hue else "hint"),
        )
    }
