"""The whole pattern of a category: which levels stand with the high end of its claim, and which with the low."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...claims import Claim
from ...models.comparisons.comparison import Comparison
from ...numerics.columns import MISSING_LEVEL, POOLED_LEVEL
from .. import amounts
from ..figures.plain_means import means_at
from ..figures.profiles import few_values, profile_of
from ..sides import side
from ..voice import Voice
from .differences import sizes

# A level stands with one end if it is within this share of the gap from it, and its band is clear of the other end's.
NEAR = 0.3
MOST_NAMED, ALL_LISTED = 3, 4
FAIR_SHARE = 0.05


class Pattern(NamedTuple):
    means: dict[str, float]
    """Of the levels that the claim's plot draws, by their labels."""
    high: list[str]
    low: list[str]
    middle: list[str]
    """Those that are clear of both ends."""
    is_whole: bool
    """Whether the plot has every level."""


def pattern_of(voice: Voice, claim: Claim) -> Pattern:
    """For a clear claim that compares two levels."""
    variable, comparison = voice.variable(claim.association.variable), claim.comparison
    profile = profile_of(voice, claim)
    levels = [variable.levels[int(code)] for code in profile.values]
    means, (lows, highs) = profile.means[comparison.outcome], profile.band[:, comparison.outcome]
    bottom, top = sorted((levels.index(str(each)) for each in (comparison.reference, comparison.level)), key=means.item)
    reach, places = NEAR * (means[top] - means[bottom]), np.arange(len(levels))
    is_high = (places == top) | ((means >= means[top] - reach) & (lows > highs[bottom]))
    is_low = (places == bottom) | ((means <= means[bottom] + reach) & (highs < lows[top]))
    is_middle = ~is_high & ~is_low & (lows > highs[bottom]) & (highs < lows[top])
    labels = np.array([voice.level(variable, level) for level in levels], dtype=object)
    by_label = dict(zip(labels, means.tolist(), strict=True))
    high, low, middle = (labels[each].tolist() for each in (is_high, is_low, is_middle))
    return Pattern(by_label, high, low, middle, len(levels) == len(variable.levels))


def headline_levels(voice: Voice, claim: Claim) -> tuple[list[str], list[str]]:
    """The high and the low levels that its heading names: the side that has few, or both if each has one.

    It names none where a level that the plot lacks may outdo them.
    """
    means, high, low = pattern_of(voice, claim)[:3]
    high, low = (high, low) if len(high) == len(low) == 1 else (high, []) if len(high) <= len(low) else ([], low)
    top, bottom = max(means.values()), min(means.values())
    is_outdone = any((high and each > top) or (low and each < bottom) for each in _left_out(voice, claim).values())
    return ([], []) if is_outdone or len(high + low) > MOST_NAMED else (high, low)


def is_outdone_by_small_level(voice: Voice, claim: Claim) -> bool:
    """Whether a level that is too small to plot, yet a fair part of a small table, lies beyond an end that is named."""
    variable = voice.variable(claim.association.variable)
    is_fair = variable.counts >= FAIR_SHARE * variable.counts.sum()
    is_fair &= ~np.isin(variable.levels, [MISSING_LEVEL, POOLED_LEVEL])
    drawn = profile_of(voice, claim).values.astype(np.intp)
    if not (small := np.setdiff1d(np.flatnonzero(is_fair), few_values(variable))).size:
        return False
    data = voice.model.comparer.fit.data
    means = data.response.means_by(variable.values, data.frame.fit_weights)[claim.comparison.outcome]
    high, low = headline_levels(voice, claim)
    return bool((high and means[small].max() > means[drawn].max()) or (low and means[small].min() < means[drawn].min()))


def told_comparison(voice: Voice, claim: Claim) -> Comparison:
    """The claim's comparison, turned round if need be, so that it ends on the side that the heading names first."""
    own = claim.comparison
    high, low = headline_levels(voice, claim) if has_pattern(voice, claim) else ([], [])
    if not (high or low) or bool(high) == (own.estimate > 0):
        return own
    ratio, most, least = (each and 1 / each for each in (own.ratio, own.ratio_low, own.ratio_high))
    own = replace(own, level=own.reference, reference=own.level, before=own.after, after=own.before)
    own = replace(own, estimate=-own.estimate, ci_low=-own.ci_high, ci_high=-own.ci_low)
    return replace(own, ratio=ratio, ratio_low=least, ratio_high=most)


def _left_out(voice: Voice, claim: Claim) -> dict[str, float]:
    """The plain means of the levels that the plot lacks, because their rows are unlike the others'."""
    variable, data = voice.variable(claim.association.variable), voice.model.comparer.fit.data
    if not (codes := np.setdiff1d(few_values(variable), profile_of(voice, claim).values)).size:
        return {}
    means = voice.model.remembered(f"left out {claim.id}", lambda: means_at(data, variable, codes) / voice.target.base)
    levels = (variable.levels[int(code)] for code in codes)
    return {
        voice.level(variable, level): mean
        for level, mean in zip(levels, means[claim.comparison.outcome], strict=True)
        if level not in (MISSING_LEVEL, POOLED_LEVEL) and not np.isnan(mean)
    }


def has_pattern(voice: Voice, claim: Claim) -> bool:
    is_link = claim.clear and claim.is_adjusted and claim.kind == "link" and claim.comparison.has_interval
    return is_link and len(voice.variable(claim.association.variable).levels) > 2


def levels_sentence(voice: Voice, claim: Claim, *, is_whole: bool = False) -> str:
    """Where the levels stand: all of a few, or else those that stand out and the range of the rest.

    One that `is_whole` tells the claim by itself, with the interval of its gap.
    """
    t, pattern = voice.t.beside(__file__), pattern_of(voice, claim)
    variable = voice.variable(claim.association.variable)
    means, ends = pattern.means, voice.ends(told_comparison(voice, claim))
    assert ends
    named = {label for each in (pattern.high, pattern.low) if len(each) <= MOST_NAMED for label in each}
    named |= {*pattern.middle} if len(named) + len(pattern.middle) <= ALL_LISTED else set()
    named |= {max(means, key=means.__getitem__), *(ends if is_whole else ())}
    lists_all = len(means) <= max(ALL_LISTED, len(named) + 2)
    listed = sorted((label for label in means if lists_all or label in named), key=lambda label: -means[label])
    rest = [mean for label, mean in means.items() if label not in listed]
    values = voice.predictions(*(means[label] for label in listed), *([min(rest), max(rest)] if rest else []))
    parts = [
        t("level_value", side=side(voice, variable, [label], listed=bool(index) or not is_whole), value=value)
        for index, (label, value) in enumerate(zip(listed, values, strict=False))
    ]
    if rest:
        low, high = amounts.span(*values[-2:])
        others = t("others" if pattern.is_whole else "others_shown")
        parts.append(t("rest_alike" if values[-2] == values[-1] else "rest", low=low, high=high, others=others))
    if not is_whole:
        return t(voice.once("levels") if len(voice.model.predictors) > 1 else "levels_alone", parts=parts)
    _, low, high = sizes(voice, claim.comparison)
    words = {"start": ends[0], "end": ends[1], "low": low, "high": high}
    return t(
        "chances",
        parts=parts,
        term=t.beside(amounts.__file__)("interval_term"),
        **words,
        **voice.subject(claim.comparison.outcome),
    )


def incomparable_levels(voice: Voice, claim: Claim) -> str:
    t, found, drawn = voice.t.beside(__file__), _left_out(voice, claim), list(pattern_of(voice, claim).means.values())
    if not found:
        return ""
    shown = sorted(found, key=lambda label: -abs(found[label] - np.mean(drawn)))[:MOST_NAMED]
    shown.sort(key=list(found).index)
    values = voice.predictions(*(found[label] for label in shown), min(drawn), max(drawn))
    parts = [t("plain_value", level=label, value=value) for label, value in zip(shown, values, strict=False)]
    how = t("unlike_in", column=column) if (column := _most_unlike(voice, claim)) else t("unlike")
    return t(
        "incomparable" if len(shown) == len(found) else "many_incomparable", parts=parts, count=len(found), how=how
    )


def _most_unlike(voice: Voice, claim: Claim) -> str:
    """The number in which the levels that the plot lacks differ most from the others, if by a standard deviation."""
    sample = voice.model.comparer.averager.frame.variables
    is_drawn = np.isin(sample[claim.association.variable].values, profile_of(voice, claim).values)
    gaps = {
        voice.factor(each): abs(each.values[is_drawn].mean() - each.values[~is_drawn].mean()) / each.values.std()
        for each in sample.values()
        if each.can_bend and not (each.is_constant or each.is_trend or is_drawn.all())
    }
    return max((name for name in gaps if gaps[name] > 1), key=gaps.__getitem__, default="")
