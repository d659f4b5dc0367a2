"""Cross-entropy, the loss that scores predicted probabilities against what happened."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

import kaiki
from kaiki import Blocks, Cell, Data, Explainer, Figure, Formula, InputError, Table, Translator
from kaiki.figures import PALETTE, Axis, Chart, Key, Sheet

from .plotting.explainers import script_words
from .teaching import message
from .teaching.explainer_parts import Score, source_code
from .teaching.learning import cross_entropy, sigmoid

BLOCKS = ("formula", "code", "curves", "example")
NEEDS_TABLE = False
HIGHEST_LOSS = 5


class Options(kaiki.Options):
    logits: Annotated[tuple[Score, ...], Meta(min_length=1, max_length=100)] = (-1, 0, 1)
    labels: tuple[Literal[0, 1], ...] = (0, 0, 1)


@dataclass(frozen=True)
class Result:
    logits: list[float]
    labels: list[int]
    probabilities: list[float]
    losses: list[float]
    loss: float


def compute(data: Data, options: Options) -> Result:
    if len(options.logits) != len(options.labels):
        raise InputError(message("unequal_lengths", logits=len(options.logits), labels=len(options.labels)))
    z, y = np.array(options.logits, dtype=float), np.array(options.labels)
    losses = [cross_entropy(logit, label) for logit, label in zip(z, y, strict=True)]
    return Result(z.tolist(), y.tolist(), sigmoid(z).tolist(), losses, cross_entropy(z, y))


def present(result: Result, t: Translator) -> Blocks:
    words = script_words(t, "probability", "label", "loss", "if_zero", "if_one", "right", "wrong", "undecided")
    explainer = Explainer("cross-entropy", {"highest": HIGHEST_LOSS, "words": words})
    rows: list[tuple[Cell, ...]] = [
        (str(number), *case)
        for number, case in enumerate(
            zip(result.logits, result.probabilities, result.labels, result.losses, strict=True), start=1
        )
    ]
    return {
        "formula": [
            Formula(r"L(y, p) = -y \log p - (1 - y) \log (1 - p)"),
            Formula(r"E = \frac{1}{n} \sum_{i=1}^{n} L(y_i, p_i)"),
        ],
        "code": source_code(cross_entropy, caption=t("code")),
        "curves": Figure(lambda: _draw(t), t("curves"), t("alt"), t("hint"), explainer),
        "example": Table(
            t("example"),
            [t("case"), t("logit"), t("probability"), t("label"), t("loss")],
            [*rows, (t("mean"), "", "", "", result.loss)],
            formats={1: ".15g", 2: ".4f", 3: ".0f", 4: ".4f"},
            note=t("example_note", loss=result.loss),
        ),
    }


def _draw(t: Translator) -> Sheet:
    keys = [Key(t("if_one"), PALETTE[1], "-"), Key(t("if_zero"), PALETTE[0], "--")]
    chart = Chart(Axis(t("probability"), (0, 1)), Axis(t("loss"), (0, HIGHEST_LOSS)), t.language, keys=keys)
    logits = np.linspace(-HIGHEST_LOSS, HIGHEST_LOSS, 61)
    for label in (0, 1):
        losses = [cross_entropy(logit, np.array(label)) for logit in logits]
        chart.curve(np.column_stack([sigmoid(logits), losses]), PALETTE[label], 2, dashed=label == 0)
    return chart
