"""The analyses that teach how a logistic model learns."""

import pandas as pd
import pytest
from fitting import binary_table

from kaiki import Data
from kaiki.analyses import cross_entropy, gradient_descent, sigmoid
from kaiki.core.reading_options import ReadOptions
from kaiki.tables import read_table

NO_TABLE = Data(pd.DataFrame(), {})


def test_the_sigmoid_at_extremes():
    assert list(sigmoid.compute(NO_TABLE, sigmoid.Options(inputs=(-1000, 0, 1000))).outputs) == [0, 0.5, 1]


def test_a_confident_mistake_costs_its_logit():
    result = cross_entropy.compute(NO_TABLE, cross_entropy.Options(logits=(37, -1000, 1000), labels=(0, 1, 1)))
    assert list(result.losses) == pytest.approx([37, 1000, 0])


@pytest.mark.parametrize("c", [0.02, 50.0])
def test_descent_agrees_with_scikit_learn_at_any_penalty(c):
    data = read_table(binary_table(0)[0], ReadOptions(), {})
    result = gradient_descent.compute(data, gradient_descent.Options(target="y", c=c))
    assert result.converged and result.largest_difference < 1e-5
