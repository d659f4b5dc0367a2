"""A model's blocks in both languages, and the columns that the tests of its sentences share."""

import re

import numpy as np
import pandas as pd
from fitting import fit_model

from kaiki import Translator
from kaiki.analyses import model as searched
from kaiki.core.messages import ColumnWords
from kaiki.core.reading_options import ReadOptions
from kaiki.tables import read_table

RANDOM = np.random.default_rng(0)
X, OTHER, NOISE = RANDOM.normal(size=(3, 400))


def blocks(module, model, language="en", **units):
    columns = {name: ColumnWords(name, name, unit) for name, unit in units.items()}
    return module.present(model, Translator(language, columns=columns).beside(module.__file__))


def findings(module, model, language="en", **units):
    return blocks(module, model, language, **units)["findings"][0].items


def page(frame, target="y", **options):
    """The blocks of `model`, in English and in Japanese."""
    model = fit_model(frame, target, **options)
    return blocks(searched, model), blocks(searched, model, "ja")


def said(shown, name):
    return shown["findings"][0].items[0] if name == "finding" else shown[name][0].text


def assert_says(pages, name, *patterns):
    for shown, pattern in zip(pages, patterns, strict=True):
        assert re.search(pattern, said(shown, name)), said(shown, name)


DOSE = np.resize(np.arange(21.0), 400)
# Exactly unrelated to the dose, so that chance cannot make a finding of it.
IDLE = NOISE - pd.Series(NOISE).groupby(DOSE).transform("mean")
SHAPES = {
    "steady": ((DOSE + 8) ** 2 / 20, "rises with higher x, though not at an even pace", "ペースは一定ではありません"),
    "levels off": (-20 * np.exp(-DOSE / 2), r"up to about \d, and changes much less", "までの変化はずっとゆるやか"),
    "takes off": (
        -np.exp(DOSE / 2) / 900,
        r"^y falls with x, .* comes after about 1\d",
        "小さくなりますが、その大半は",
    ),
    "peak": (-((DOSE - 10) ** 2) / 4, "peaks near 10 and then falls", "10あたりをピークに小さくなります"),
    "trough": ((DOSE - 10) ** 2 / 4, "bottoms out near 10 and then rises", "10あたりを底に大きくなります"),
    "waves": (9 * np.sin(DOSE * np.pi / 6), r"peaking near 3 and 15\.", "3、15のあたりに山"),
    "high at an end": (9 * np.cos(DOSE * np.pi / 7), r"another high near 14\.", "、14のあたりにも山"),
}


GROUP = np.resize(["a", "a", "b"], 400)
IS_B = GROUP == "b"


def page_of(frame, language="ja", people=None, **chosen):
    """The blocks for a model of the last column. `chosen` holds the author's words for some columns."""
    data = read_table(frame, ReadOptions(people=people), {})
    model = searched.compute(data, searched.Options(target=frame.columns[-1]))
    columns = {
        name: ColumnWords(each.label, each.label, each.unit or "", **chosen.get(name, {}))
        for name, each in data.columns.items()
    }
    return searched.present(model, Translator(language, columns=columns).beside(searched.__file__))
