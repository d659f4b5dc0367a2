"""Differences that a plain comparison shows, and that reverse or vanish once the other columns are held alike."""

from collections.abc import Iterator

from ...models.comparisons.unadjusted import Reversal
from .. import amounts
from ..changes import compared
from ..directions import moving
from ..findings import sizeable
from ..voice import Voice
from .caution import Caution

FEW_COLUMNS = 3


def reversals(voice: Voice) -> Iterator[Caution]:
    t = voice.t.beside(__file__)
    for reversal in voice.model.reversals:
        comparison = reversal.comparison
        assert comparison.unadjusted
        than, words = compared(voice, comparison)
        plain = t(
            f"plainly{than}",
            **words,
            amount=voice.difference(amounts.significant(abs(comparison.unadjusted) * voice.scale)),
            **moving(voice, comparison.outcome, comparison.unadjusted > 0),
        )
        key = "flips" if reversal.changes_sign else "unclear" if comparison.spans_zero else "shrinks"
        why = t("explained_by", column=_factor(voice, reversal.explained_by)) if reversal.explained_by else ""
        column = voice.factor(voice.variable(comparison.variable))
        title = t(f"{key}_title", column=column)
        text = t.paragraph(plain, t(key, amount=voice.signed(comparison.estimate)[0]), why)
        yield Caution("reversal", _urgency(voice, reversal), title, text)


def _factor(voice: Voice, column: str) -> str:
    variable = voice.model.fit.frame.variables.get(column)
    return voice.factor(variable) if variable else voice.t.label(column)


def _urgency(voice: Voice, reversal: Reversal) -> int:
    model, comparison = voice.model, reversal.comparison
    if model.compared:
        return 7 if comparison.column == model.compared else 0
    if len(model.predictors) <= FEW_COLUMNS:
        return 7
    is_leading = any(comparison.column in claim.columns for claim in sizeable(voice)[:FEW_COLUMNS])
    return 4 if reversal.changes_sign and is_leading else 0
