"""The sigmoid function, which turns any score into a probability."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import numpy as np
from msgspec import Meta

import kaiki
from kaiki import Blocks, Data, Explainer, Figure, Formula, Table, Translator

from .models.learning import sigmoid
from .writeup.explainer_parts import Score, script_words, source_code

if TYPE_CHECKING:
    import matplotlib.figure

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


def _draw(t: Translator) -> matplotlib.figure.Figure:
    from kaiki.figures import MUTED, PALETTE, new_figure

    figure, axes = new_figure(height=190)
    z = np.linspace(-REACH, REACH, 81)
    axes.plot([-REACH, 0, 0], [0.5, 0.5, 0], color=MUTED, linestyle=":", linewidth=1)
    axes.plot(z, sigmoid(z), color=PALETTE[0], linewidth=2, marker="o", markevery=[len(z) // 2])
    axes.set(xlabel=t("score"), ylabel=t("output"), xlim=(-REACH, REACH), xticks=range(-REACH, REACH + 1, 4))
    axes.set_yticks([0, 0.5, 1])
    return figure
