"""The sentences of `by_group`. `labels` has the page's name for each group of the result."""

import math

from kaiki import SMALLEST_GROUP, Translator

from ..writeup import amounts, cases, lexicon
from ..writeup.cautions import about_data
from .group_comparison import GroupResult, Result, told_groups

# A gap that has this share of the smallest clear one is not titled as absent.
NEARLY_CLEAR = 0.85


def measure_name(result: Result, t: Translator) -> str:
    """What is compared: the mean of the target, or the rate of its positive classes."""
    target = t.label(result.target)
    if not result.positive:
        return t("mean_of", target=target)
    levels = [t.level(result.target, level) for level in result.positive]
    # Beside a 2, or under a heading such as "sex", a 1 is a code, and gets no such word.
    if levels == ["true"] or (result.positive in (["1"], ["True"]) and levels == [t("yes")]):
        return t("rate_of_event", target=target)
    return t("rate_of", target=target, classes=[t("class", level=level) for level in levels])


def _way(result: Result, is_up: bool, t: Translator) -> lexicon.Way:
    """The words for more or less of what is compared, such as 多い, 長い or 高い."""
    return lexicon.way_of("high", is_up, t) if result.positive else lexicon.way_for(result.target, is_up, t)


def scale_of(result: Result) -> int:
    """Rates are told in percent."""
    return 100 if result.positive else 1


def decimals_of(result: Result) -> int:
    """One number of decimals for all the figures, so that the differences add up as they are printed."""
    if result.positive:
        return 1
    means = [group.mean for group in result.groups.values()]
    size = min(filter(None, (max(means) - min(means), max(map(abs, means)) / 10)), default=1)
    return 1 - math.floor(math.log10(size))


def headline(result: Result, labels: dict[str, str], t: Translator) -> str:
    (claim,), told = result.claims, told_groups(result.groups)
    low, high = sorted((claim.level, claim.reference), key=lambda key: told[key].mean)
    beaten = [
        pair for pair in result.pairs if pair.clear and high == (pair.level if pair.estimate > 0 else pair.reference)
    ]
    if not claim.clear and (claim.ci_low is None or result.has_uneven_gaps):
        key = "headline_unknown"
    elif not claim.clear:
        key = "headline_may_differ" if (claim.evidence or 0) > NEARLY_CLEAR else "headline_unclear"
    elif len(beaten) == len(told) - 1:
        key = "headline_two" if len(told) == 2 else "headline_many"
    else:
        key = "headline_pair" if low in result.grouping.levels else "headline_differ"
    # The pooled rows, and those that lack a group, have no name that would mean anything in a title.
    if claim.clear and high not in result.grouping.levels:
        key = "headline_differ"
    way, names = _way(result, True, t), {"by": t.label(result.by), "low": labels[low], "high": labels[high]}
    return t(key, measure=measure_name(result, t), more=way.adjective, most=way.superlative, **names)


def _other_units(result: Result, t: Translator) -> str:
    if not (units := result.other_units):
        return ""
    words = {"target": t.label(result.target), "column": t.label(units.column), "count": units.count}
    return t.beside(about_data.__file__)("other_units", usual=t.level(units.column, units.usual), **words)


def summary(result: Result, labels: dict[str, str], t: Translator) -> str:
    told = told_groups(result.groups)
    low, *_, high = sorted(told, key=lambda key: told[key].mean)
    set_aside = len(result.groups) - len(told)
    return t.paragraph(
        t(
            "two_groups" if len(told) == 2 else "many_groups",
            measure=measure_name(result, t),
            by=t.label(result.by),
            count=len(told),
            low=labels[low],
            high=labels[high],
            low_value=_value(told[low], result, t),
            high_value=_value(told[high], result, t),
            low_cases=t.beside(cases.__file__)(result.counted_in, count=told[low].rows),
            high_cases=t.beside(cases.__file__)(result.counted_in, count=told[high].rows),
            most=_way(result, True, t).superlative,
            least=_way(result, False, t).superlative,
        ),
        claim_sentence(result, labels, t),
        _tally(result, t),
        t("uneven_gaps", target=t.label(result.target)) if result.has_uneven_gaps else "",
        _other_units(result, t),
        t("survey", weights=t.label(result.sampling_weights)) if result.sampling_weights else "",
        without_interval(result, labels, t) if result.claims[0].ci_low is not None else "",
        t("set_aside", count=set_aside, fewest=SMALLEST_GROUP) if set_aside else "",
    )


def _value(group: GroupResult, result: Result, t: Translator) -> str:
    number = amounts.rounded(scale_of(result) * group.mean, decimals_of(result))
    if result.positive or t.words(result.target).unit in amounts.PERCENT_SIGNS:
        return f"{number}%"
    return amounts.difference(number, result.target, t)


def _tally(result: Result, t: Translator) -> str:
    tested = [pair for pair in result.pairs if pair.evidence is not None]
    clear = sum(pair.clear for pair in tested)
    key = "none_clear" if not clear else "all_clear" if clear == len(tested) else "some_clear"
    return t(key, clear=clear, count=len(tested)) if len(tested) > 1 else ""


def without_interval(result: Result, labels: dict[str, str], t: Translator) -> str:
    """Why some groups have no interval, where that is not simply for having one row."""
    lacking = [key for key, group in told_groups(result.groups).items() if group.ci_low is None]
    if not lacking or not (result.group or result.time):
        return ""
    groups = [t("class", level=labels[key]) for key in lacking]
    if not result.group:
        return t("few_times", groups=groups)
    return t("few_units_or_times" if result.time else "few_units", groups=groups, unit=t.label(result.group))


def claim_sentence(result: Result, labels: dict[str, str], t: Translator) -> str:
    (claim,) = result.claims
    names = {"level": labels[claim.level], "reference": labels[claim.reference]}
    if claim.ci_low is None or claim.ci_high is None:
        return without_interval(result, labels, t) or t("no_interval", **names)
    scale = math.copysign(scale_of(result), claim.estimate)
    bounds, decimals = sorted((scale * claim.ci_low, scale * claim.ci_high)), decimals_of(result)
    # A bound that was rounded to 0 would contradict the words beside it.
    while claim.excludes_zero and not round(bounds[0], decimals):
        decimals += 1
    size, low, high = (amounts.rounded(value, decimals) for value in (scale * claim.estimate, *bounds))
    amount = t("points", number=size) if result.positive else amounts.difference(size, result.target, t)
    if claim.clear:
        key = "clear"
    elif claim.excludes_zero:
        key = "short" if len(result.pairs) == 1 else "short_among_many"
    else:
        key = "unclear"
    if not result.positive:
        low, high = amounts.span(*(amounts.difference(end, result.target, t) for end in (low, high)))
    interval = amounts.interval(low, high, t)
    return t(key, amount=amount, interval=interval, by_more=_way(result, scale > 0, t).adverb, **names)
