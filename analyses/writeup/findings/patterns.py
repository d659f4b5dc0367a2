"""The whole pattern of a category: which levels stand with the high end of its claim, and which with the low."""

from typing import NamedTuple

import numpy as np

from ...claims import Claim
from .. import amounts
from ..figures.effects import profile_of
from ..voice import Voice

# A level stands with one end if it is within this share of the gap from it, and its band is clear of the other end's.
NEAR = 0.3
MOST_NAMED, ALL_LISTED = 3, 4


class Pattern(NamedTuple):
    means: dict[str, float]
    """Of the levels that the claim's plot draws, by their labels."""
    high: list[str]
    low: list[str]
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
    labels = np.array([voice.level(variable, level) for level in levels], dtype=object)
    by_label = dict(zip(labels, means.tolist(), strict=True))
    return Pattern(by_label, labels[is_high].tolist(), labels[is_low].tolist(), len(levels) == len(variable.levels))


def has_pattern(voice: Voice, claim: Claim) -> bool:
    is_link = claim.clear and claim.is_adjusted and claim.kind == "link" and claim.comparison.has_interval
    return is_link and len(voice.variable(claim.association.variable).levels) > 2


def level_names(voice: Voice, claim: Claim, labels: list[str]) -> list[str]:
    """Quoted, unless they explain themselves."""
    is_plain = voice.naming(voice.variable(claim.association.variable))
    return [label if is_plain else voice.t.beside(__file__)("quoted", level=label) for label in labels]


def other_levels(voice: Voice, claim: Claim) -> str:
    """Where the levels stand: all of a few, or else those that stand out and the range of the rest."""
    if not has_pattern(voice, claim) or len((pattern := pattern_of(voice, claim)).means) <= 2:
        return ""
    t, means = voice.t.beside(__file__), pattern.means
    named = [label for side in (pattern.high, pattern.low) if len(side) <= MOST_NAMED for label in side]
    named = sorted(means if len(means) <= max(ALL_LISTED, len(named) + 1) else named, key=lambda label: -means[label])
    if not named:
        return ""
    rest = [mean for label, mean in means.items() if label not in named] if pattern.is_whole else []
    values = voice.predictions(*(means[label] for label in named), *([min(rest), max(rest)] if rest else []))
    names = level_names(voice, claim, named)
    parts = [t("level_value", level=name, value=value) for name, value in zip(names, values, strict=False)]
    if rest:
        low, high = amounts.span(*values[-2:])
        parts.append(t("rest_alike", value=high) if values[-2] == values[-1] else t("rest", low=low, high=high))
    return t(voice.once("levels"), parts=parts)
