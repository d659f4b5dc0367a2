"""One comparison as a sentence: in the target's units, in percent, as a multiple or as two probabilities."""

from ...models.comparisons.comparison import Comparison
from .. import amounts
from ..cases import are_named, daily, those
from ..changes import change, compared
from ..directions import moving
from ..traits import qualifier
from ..voice import Voice

# Past the first ratio a percentage is hard to read, and past the second so is a multiple.
PERCENT_BELOW, MULTIPLE_BELOW = 2, 30
ROUNDING_ERROR = 1e-9


def difference_sentence(voice: Voice, comparison: Comparison, *, in_units: bool = True) -> str:
    """A percentage or a multiple is told `in_units` as well, unless that would be no average of the rows."""
    t = voice.t.beside(__file__)
    than, words = _words(voice, comparison)
    if not comparison.has_interval:
        return _without_interval(voice, comparison, words)
    if voice.model.fit.is_exact:
        return _exact(voice, comparison, words)
    if comparison.spans_zero:
        return _unclear(voice, comparison, words)
    if voice.target.is_share and (ends := voice.ends(comparison)):
        before, after = voice.predictions(comparison.before, comparison.after)
        if not than and are_named(voice):
            variable, than = voice.variable(comparison.variable), "_of_those"
            start, end = qualifier(voice, variable, ends[0]), qualifier(voice, variable, ends[1], again=True)
            words |= {"start": start, "end": end, "those": those(voice)}
        chances = t(f"chance{than}", before=before, after=after, interval=gap_interval(voice, comparison), **words)
        return t.paragraph(chances, voice.kind.ratio(comparison))
    amount, low, high = sizes(voice, comparison)
    if ratios := _ratios(voice, comparison):
        return _relative(voice, comparison, ratios, voice.kind.in_full(amount) if in_units else "")
    return t(f"difference{than}", amount=amount, interval=amounts.interval(low, high, t), **words)


def size(voice: Voice, comparison: Comparison) -> str:
    """The first figure of its sentence, or its difference where that gives a multiple or two chances."""
    percents = _percents(voice, comparison)
    return f"{percents[0]}%" if percents else sizes(voice, comparison)[0]


def _words(voice: Voice, comparison: Comparison, *, brief: bool = False) -> tuple[str, dict[str, object]]:
    than, words = compared(voice, comparison)
    moves = moving(voice, comparison.outcome, comparison.estimate > 0, brief=brief)
    return than, {**(daily(voice, moves) if voice.variable(comparison.variable).is_trend else moves), **words}


def gap_interval(voice: Voice, comparison: Comparison) -> str:
    """For a sentence that gives the two predictions."""
    _, low, high = sizes(voice, comparison)
    return amounts.interval(low, high, voice.t, of_gap=True)


def sizes(voice: Voice, comparison: Comparison) -> tuple[str, str, str]:
    """The difference and the ends of its interval: without their sign if it is clear, and with it if not."""
    gap, *bounds = (voice.scale * value for value in (comparison.estimate, comparison.ci_low, comparison.ci_high))
    if not comparison.spans_zero:
        gap, bounds = abs(gap), sorted(map(abs, bounds))
    amount, low, high = amounts.with_interval(gap, *bounds)
    return voice.difference(amount), *voice.bounds(low, high)


def _without_interval(voice: Voice, comparison: Comparison, words: dict[str, object]) -> str:
    t, column = voice.t.beside(__file__), voice.name(voice.variable(comparison.variable))
    if other := comparison.entangled_with:
        return t("entangled", column=column, other=voice.name(voice.variable(other)))
    basis, amount = change(voice, comparison, "basis"), voice.signed(comparison.estimate)[0]
    reason = (
        t("one_group", unit=t.label(voice.model.group))
        if voice.model.covariance == "cluster" and voice.model.group
        else t("one_stretch")
    )
    return t.paragraph(t("no_interval", column=column, basis=basis, amount=amount, **words), reason)


def _exact(voice: Voice, comparison: Comparison, words: dict[str, object]) -> str:
    t, gap = voice.t.beside(__file__), abs(comparison.estimate)
    if gap <= ROUNDING_ERROR * max(abs(each.estimate) for each in voice.model.comparisons if each.has_interval):
        return t("same", column=voice.mention(voice.variable(comparison.variable)), **words)
    return t("exactly" + compared(voice, comparison)[0], amount=voice.difference(amounts.significant(gap, 4)), **words)


def _unclear(voice: Voice, comparison: Comparison, words: dict[str, object]) -> str:
    amount, low, high = sizes(voice, comparison)
    return voice.t.beside(__file__)(
        "unclear",
        column=voice.mention(voice.variable(comparison.variable)),
        basis=change(voice, comparison, "basis"),
        amount=amount,
        interval=amounts.interval(low, high, voice.t),
        **words,
    )


def _ratios(voice: Voice, comparison: Comparison) -> tuple[float, float, float] | None:
    """Under a log link, unless the ratio is unclear or too far from 1 to picture."""
    ratio, low, high = comparison.ratio, comparison.ratio_low, comparison.ratio_high
    if voice.target.is_share or not (ratio and low and high):
        return None
    # A curve that comes out straight adds the same amount at each step, and so no one percentage.
    if comparison.step and any(
        each.lead is comparison and each.shape == "straight" for each in voice.model.associations
    ):
        return None
    return None if max(high, 1 / low) >= MULTIPLE_BELOW or low <= 1 <= high else (ratio, low, high)


def _percents(voice: Voice, comparison: Comparison) -> list[str]:
    if not (ratios := _ratios(voice, comparison)) or ratios[0] >= PERCENT_BELOW:
        return []
    gap, *bounds = (100 * abs(each - 1) for each in ratios)
    return amounts.with_interval(gap, min(bounds), max(bounds), is_rough=True)


def _relative(voice: Voice, comparison: Comparison, ratios: tuple[float, float, float], amount: str) -> str:
    """The `amount` in the target's units has its own sentence only the first time."""
    t, (than, words) = voice.t.beside(__file__), _words(voice, comparison, brief=True)
    is_first, in_units = voice.once("in_units") == "in_units", amount and t("in_units", amount=amount)
    if percents := _percents(voice, comparison):
        percent, least, most = percents
        is_brief = amount and not is_first and "（" not in amount
        gap, key = t("percent_or", percent=percent, amount=amount) if is_brief else f"{percent}%", f"difference{than}"
        sentence = t(key, amount=gap, interval=amounts.interval(least, f"{most}%", t), **words)
        return sentence if is_brief else t.paragraph(sentence, in_units)
    times, least, most = amounts.ratio_with_interval(*ratios)
    sentence = t(f"times{than}", times=times, interval=amounts.interval(least, t("multiple", times=most), t), **words)
    return t.paragraph(sentence, in_units)
