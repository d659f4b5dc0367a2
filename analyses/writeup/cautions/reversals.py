"""Differences that a plain comparison shows, and that reverse or vanish once the other columns are held alike."""

from collections.abc import Iterator

from ...claims.claim import FEW_COLUMNS
from ...models.comparisons.unadjusted import Reversal
from .. import amounts
from ..changes import compared
from ..directions import moving
from ..findings import sizeable
from ..voice import Voice
from .caution import Caution


def reversals(voice: Voice) -> Iterator[Caution]:
    t = voice.t.beside(__file__)
    for reversal in voice.model.cautioned_reversals:
        comparison = reversal.comparison
        assert comparison.unadjusted
        than, words = compared(voice, comparison)
        plain = t(
            f"plainly{than}",
            **words,
            amount=voice.difference(amounts.significant(abs(comparison.unadjusted) * voice.scale)),
            **moving(voice, comparison.outcome, comparison.unadjusted > 0),
        )
        column, other = voice.factor(voice.variable(comparison.variable)), reversal.explained_by
        key = "flips" if reversal.changes_sign else "unclear" if comparison.spans_zero else "shrinks"
        title = t("flips_title" if reversal.changes_sign else "overlaps_title", column=column)
        why = t("shared_with", column=column, other=_factor(voice, other)) if other else ""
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
    return 4 if is_leading else 0
