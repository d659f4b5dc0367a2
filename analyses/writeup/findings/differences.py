"""One comparison as a sentence: in the target's units, in percent, as a multiple or as two probabilities."""

from ...models.comparisons.comparison import Comparison
from .. import amounts
from ..changes import change
from ..directions import moving
from ..voice import Voice

# Past the first ratio a percentage is hard to read, and past the second so is a multiple.
PERCENT_BELOW, MULTIPLE_BELOW = 2, 30
ROUNDING_ERROR = 1e-9


def difference_sentence(voice: Voice, comparison: Comparison) -> str:
    t = voice.t.beside(__file__)
    words = {**moving(voice, comparison.outcome, comparison.estimate > 0), "change": change(voice, comparison)}
    if not comparison.has_interval:
        return _without_interval(voice, comparison, words)
    if voice.model.fit.is_exact:
        return _exact(voice, comparison, words)
    if comparison.spans_zero:
        return _unclear(voice, comparison, words)
    if voice.target.is_share and (ends := voice.ends(comparison)):
        before, after = voice.predictions(comparison.before, comparison.after)
        key = "two_chances" if comparison.kind in ("level", "switch") else "chance"
        words |= {"column": voice.mention(voice.variable(comparison.variable)), "start": ends[0], "end": ends[1]}
        chances = t(key, before=before, after=after, interval=gap_interval(voice, comparison), **words)
        return t.paragraph(chances, voice.kind.ratio(comparison))
    amount, low, high = _sizes(voice, comparison)
    if not voice.target.is_share and (relative := _relative(voice, comparison, words)):
        return t.paragraph(relative, t(voice.once("in_units"), amount=amount))
    return t("difference", amount=amount, interval=amounts.interval(low, high, t), **words)


def gap_interval(voice: Voice, comparison: Comparison) -> str:
    """For a sentence that gives the two predictions."""
    _, low, high = _sizes(voice, comparison)
    return amounts.interval(low, high, voice.t, of_gap=True)


def _sizes(voice: Voice, comparison: Comparison) -> tuple[str, str, str]:
    """The difference and the ends of its interval: without their sign if it is clear, and with it if not."""
    size, *bounds = (voice.scale * value for value in (comparison.estimate, comparison.ci_low, comparison.ci_high))
    if not comparison.spans_zero:
        size, bounds = abs(size), sorted(map(abs, bounds))
    amount, low, high = amounts.with_interval(size, *bounds)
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
    t, size = voice.t.beside(__file__), abs(comparison.estimate)
    if size <= ROUNDING_ERROR * max(abs(each.estimate) for each in voice.model.comparisons if each.has_interval):
        return t("same", column=voice.mention(voice.variable(comparison.variable)), **words)
    return t("exactly", amount=voice.difference(amounts.significant(size, 4)), **words)


def _unclear(voice: Voice, comparison: Comparison, words: dict[str, object]) -> str:
    amount, low, high = _sizes(voice, comparison)
    return voice.t.beside(__file__)(
        "unclear",
        column=voice.mention(voice.variable(comparison.variable)),
        basis=change(voice, comparison, "basis"),
        amount=amount,
        interval=amounts.interval(low, high, voice.t),
        **words,
    )


def _relative(voice: Voice, comparison: Comparison, words: dict[str, object]) -> str:
    """Under a log link, unless the ratio is unclear or too far from 1 to picture."""
    t, ratio, low, high = voice.t.beside(__file__), comparison.ratio, comparison.ratio_low, comparison.ratio_high
    if not (ratio and low and high) or max(high, 1 / low) >= MULTIPLE_BELOW or low <= 1 <= high:
        return ""
    if ratio >= PERCENT_BELOW:
        times, least, most = amounts.ratio_with_interval(ratio, low, high)
        return t("times", times=times, interval=amounts.interval(least, t("multiple", times=most), t), **words)
    size, *bounds = (100 * abs(each - 1) for each in (ratio, low, high))
    percent, least, most = amounts.with_interval(size, *sorted(bounds))
    return t("difference", amount=f"{percent}%", interval=amounts.interval(least, f"{most}%", t), **words)
