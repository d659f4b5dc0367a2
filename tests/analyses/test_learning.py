"""The sigmoid and the loss stay finite and quiet at any score."""

import pandas as pd
import pytest

from kaiki import Data
from kaiki.analyses import cross_entropy, sigmoid

NO_TABLE = Data(pd.DataFrame(), {})


def test_the_sigmoid_at_extremes():
    assert list(sigmoid.compute(NO_TABLE, sigmoid.Options(inputs=(-1000, 0, 1000))).outputs) == [0, 0.5, 1]


def test_a_confident_mistake_costs_its_logit():
    result = cross_entropy.compute(NO_TABLE, cross_entropy.Options(logits=(37, -1000, 1000), labels=(0, 1, 1)))
    assert list(result.losses) == pytest.approx([37, 1000, 0])
