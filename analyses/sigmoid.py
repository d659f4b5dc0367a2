"""The sigmoid function, which turns any score into a probability."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

import kaiki
from kaiki import Blocks, Data, Explainer, Figure, Formula, Table, Translator
from kaiki.figures import MUTED, PALETTE, Axis, Chart, Sheet

from .plotting.explainers import script_words
from .teaching.explainer_parts import Score, source_code
from .teaching.learning import sigmoid

BLOCKS = ("formula", "code", "curve", "table")
NEEDS_TABLE = False
REACH = 8


class Options(kaiki.Options):
    inputs: Annotated[tuple[Score, ...], Meta(min_length=1, max_length=100)] = (-1000, -5, -1, 0, 1, 5, 1000)


@dataclass(frozen=True)
class Result:
    inputs: list[float]
    outputs: list[float]


def compute(data: Data, options: Options) -> Result:
    inputs = np.array(options.inputs, dtype=float)
    return Result(inputs.tolist(), sigmoid(inputs).tolist())


def present(result: Result, t: Translator) -> Blocks:
    words = script_words(t, "weight", "bias", "input", "probability", "plain", "rising", "falling", "flat")
    return {
        "formula": Formula(r"\sigma(z) = \frac{1}{1 + e^{-z}}, \qquad z = wx + b"),
        "code": source_code(sigmoid, caption=t("code")),
        "curve": Figure(
            lambda: _draw(t), t("curve"), t("alt"), t("hint"), Explainer("sigmoid", {"reach": REACH, "words": words})
        ),
        "table": Table(
            t("table"),
            [t("score"), t("output")],
            list(zip(result.inputs, result.outputs, strict=True)),
            formats={0: ".15g", 1: ".8f"},
            note=t("table_note"),
        ),
    }


def _draw(t: Translator) -> Sheet:
    chart = Chart(Axis(t("score"), (-REACH, REACH)), Axis(t("output"), (-0.02, 1.02)), t.language)
    z = np.linspace(-REACH, REACH, 81)
    chart.curve([(-REACH, 0.5), (0, 0.5), (0, 0)], MUTED, dashed=True)
    chart.curve(np.column_stack([z, sigmoid(z)]), PALETTE[0], 2)
    chart.marks(chart.place((0, 0.5)), PALETTE[0], 7)
    return chart
