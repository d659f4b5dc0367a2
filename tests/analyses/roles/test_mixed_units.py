"""A target whose unit another column names, row by row."""

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model
from presenting import blocks, said
from recognizing import read

from kaiki import Translator
from kaiki.analyses import by_group
from kaiki.analyses import model as searched


def pay_table(column="salary type", hourly=1 / 2000):
    random = np.random.default_rng(0)
    years, is_hourly = random.uniform(0, 20, 300), np.arange(300) % 4 == 0
    salary = (50_000 + 2000 * years + random.normal(0, 4000, 300)) * np.where(is_hourly, hourly, 1)
    return pd.DataFrame({"years": years, "salary": salary, column: np.where(is_hourly, "hour", "year")})


@pytest.mark.parametrize("column", ["salary type", "per"])
def test_a_target_in_mixed_units_is_modelled_in_the_commonest(column):
    model = fit_model(pay_table(column), "salary")
    assert (model.rows_used, model.predictors) == (225, ["years"])
    assert "keeps to “year”, and leaves out 75 rows" in said(blocks(searched, model), "summary")
    assert "「year」の行に合わせて" in said(blocks(searched, model, "ja"), "summary")


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (pay_table(hourly=0.6), {}),
        (pay_table("review period"), {}),
        (pay_table(), {"exclude": ("salary type",)}),
        (pay_table(), {"features": ("years", "salary type")}),
    ],
)
def test_every_row_stays_if_the_unit_is_not_the_targets_or_the_author_has_decided(table, options):
    assert fit_model(table, "salary", **options).rows_used == 300


def test_groups_are_compared_in_the_commonest_unit():
    table = pay_table().assign(team=np.where(np.arange(300) % 2, "red", "blue"))
    result = by_group.compute(read(table), by_group.Options(target="salary", by="team"))
    yearly = table[table["salary type"] == "year"].groupby("team").salary.mean()
    assert [result.groups[team].mean for team in yearly.index] == pytest.approx(list(yearly))
    assert not result.claims[0].clear
    t = Translator("en").beside(by_group.__file__)
    assert "keeps to “year”, and leaves out 75 rows" in by_group.present(result, t)["summary"].text
    assert by_group.compute(read(table), by_group.Options(target="salary", by="salary type")).rows_used == 300
