"""A report on named places: the ranking, the counts for each resident, and names in place of row numbers."""

import re

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model
from samples import visible_text

import kaiki
from kaiki.analyses import model, ranking
from kaiki.analyses.explore.named_values import NamedValues
from kaiki.analyses.explore.plain_link import find_plain_link
from kaiki.analyses.plotting.tile_map import TILES, by_prefecture
from kaiki.analyses.roles.sizes import find_per_resident
from kaiki.analyses.writeup.voice import Voice
from kaiki.core.prefectures import PREFECTURES
from kaiki.tables import read_table

NAMES = [each.japanese for each in PREFECTURES]


def places(slope=0.0, noise_columns=0, seed=0):
    """Nurses for each resident rise with clinics for each resident by `slope`. The area is noise."""
    random = np.random.default_rng(seed)
    residents, clinics = np.round(np.exp(random.normal(14, 0.8, 47))), random.uniform(4, 12, 47)
    nurses = 5 + slope * (clinics - 8) + random.normal(0, 0.2, 47)
    columns = {"看護師数": nurses / 1000, "診療所数": clinics / 10_000}
    columns |= {f"件数{letter}": random.uniform(0.02, 0.03, 47) for letter in "ABCDEFGH"[:noise_columns]}
    counts = {name: np.round(rate * residents) for name, rate in columns.items()}
    return pd.DataFrame({"都道府県": NAMES, "人口総数": residents, **counts, "面積": random.uniform(2, 9, 47).round(2)})


def fit(frame, target="看護師数", **options):
    return model.compute(read_table(frame), model.Options(target=target, **options))


def text(report, language):
    return visible_text((report.index.parent / language / "index.html").read_text(encoding="utf-8"))


def test_counts_that_share_the_population_are_compared_per_resident():
    result = fit(places(slope=0.3))
    assert result.exposure == "人口総数" and result.per_resident.bases == {"診療所数": 100_000}
    (claim,) = result.clear_claims
    (step,) = (each for each in result.comparisons if each.column == claim.id == "診療所数")
    assert 1000 * step.estimate / step.step == pytest.approx(0.03, rel=0.15)
    assert next(role.role for role in result.roles if role.column == "都道府県") == "name"


def test_either_division_can_be_turned_off():
    assert fit(places(), per_resident=False).per_resident is None
    plain = fit(places(), exposure=False)
    assert plain.exposure is None and plain.per_resident is None


def test_a_target_with_no_size_has_its_predictors_per_resident():
    result = fit(places(), target="面積")
    assert result.exposure is None and set(result.per_resident.bases) == {"看護師数", "診療所数"}


def test_the_years_of_one_place_share_no_size():
    residents = np.linspace(1e6, 1.2e6, 47).round()
    data = read_table(pd.DataFrame({"人口総数": residents, "世帯数": (residents * 0.4).round()}))
    assert find_per_resident(data, "人口総数", ["世帯数"]) is None


def test_a_population_in_thousands_is_still_told_in_residents():
    frame = places()
    thousands = frame.assign(人口総数=frame["人口総数"] / 1000)
    result = fit(thousands.rename(columns={"人口総数": "人口総数（千人）"}))
    assert result.per_resident.bases == {"診療所数": 100_000}
    assert Voice(result, kaiki.Translator("en")).kind.measured() == "看護師数 per 1,000 residents"
    assert fit(thousands).per_resident is None


def test_new_rows_are_divided_too():
    frame = places(slope=0.3)
    result = fit(frame)
    doubled = frame.assign(人口総数=2 * frame["人口総数"], 診療所数=2 * frame["診療所数"])
    first, second = (model.predict(result, read_table(rows))["prediction"] for rows in (frame, doubled))
    assert first.to_numpy() == pytest.approx(frame["看護師数"], rel=0.2)
    assert second.to_numpy() == pytest.approx(2 * first.to_numpy())
    with pytest.raises(kaiki.InputError, match="人口総数"):
        model.predict(result, read_table(frame.drop(columns="人口総数")))


def test_the_page_names_the_ends_and_the_surprises(tmp_path):
    frame = places(slope=0.3)
    frame.loc[0, ["看護師数", "診療所数"]] = (frame.loc[0, "人口総数"] * np.array([0.009, 0.0001])).round()
    report = kaiki.report(frame, target="看護師数", out=tmp_path / "out")
    result, rates = report.results["analyses"]["ranking"], 1000 * frame["看護師数"] / frame["人口総数"]
    assert result["highest"][0]["value"] == pytest.approx(rates.max())
    assert [result[end][0]["name"] for end in ("highest", "above", "lowest")] == [
        "北海道",
        "北海道",
        NAMES[rates.argmin()],
    ]
    english, japanese = text(report, "en"), text(report, "ja")
    assert "Hokkaido lies far from the rest" in english and "mistyped" not in english and "Row 1" not in english
    assert "人口1,000人あたりの看護師数" in japanese and "人口総数で割り" in japanese and "都道府県別" in japanese


def test_the_ranking_leads_when_no_link_is_clear_or_there_is_no_model(tmp_path):
    for index, frame in enumerate([places(), places()[["都道府県", "人口総数", "看護師数"]]]):
        report = kaiki.report(frame, target="看護師数", out=tmp_path / str(index))
        top = NAMES[(frame["看護師数"] / frame["人口総数"]).argmax()]
        assert f"人口1,000人あたりの看護師数は{top}" in text(report, "ja") and "その開きは約1." in text(report, "ja")
        assert report.results["analyses"]["ranking"]["claims"] == []


def test_places_that_are_shown_as_equal_share_the_title(tmp_path):
    doctors = np.append([3261, 3259], np.linspace(1500, 2900, 45).round())
    frame = pd.DataFrame({"Prefecture": [each.english for each in PREFECTURES], "Population": places()["人口総数"]})
    frame["Doctors"] = (doctors * frame["Population"] / 1e6).round()
    english = text(kaiki.report(frame, target="Doctors", out=tmp_path / "out"), "en")
    assert "Hokkaido and Aomori have the most doctors per 1,000 residents" in english


def test_the_ranking_leads_when_the_only_clear_links_are_plain(tmp_path):
    # One hidden trait drives every count, so that no column stands out with the others held alike.
    frame, random = places()[["都道府県", "人口総数"]], np.random.default_rng(3)
    trait = random.normal(size=47)
    for name in ["看護師数", *(f"件数{letter}" for letter in "ABCDEF")]:
        frame[name] = (frame["人口総数"] * (10 + trait + random.normal(0, 0.8, 47)) / 1000).round()
    report = kaiki.report(frame, target="看護師数", out=tmp_path / "out")
    results, japanese = report.results["analyses"], text(report, "ja")
    assert {claim["kind"] for claim in results["model"]["claims"] if claim["clear"]} == {"plain"}
    top = NAMES[(frame["看護師数"] / frame["人口総数"]).argmax()]
    assert f"人口1,000人あたりの看護師数は{top}が最大" in japanese and len(results["ranking"]["claims"]) == 1
    assert "」という傾向も見られます" in japanese and "はっきりした関係は残りません" not in japanese


def test_a_plain_link_allows_for_every_column_that_was_looked_at():
    result = fit(places(noise_columns=8), search=False)
    ranks = pd.Series(result.fit.frame.variables["診療所数"].values).rank().to_numpy()
    noise = np.random.default_rng(0).normal(size=47)
    by_strength = {
        pd.Series(y).rank().corr(pd.Series(ranks)): y for y in (ranks + size * noise for size in range(5, 60))
    }
    # Alone, a correlation of 0.47 would pass.
    weak, strong = (min(by_strength, key=lambda r: abs(r - wanted)) for wanted in (0.47, 0.7))
    assert find_plain_link(result, by_strength[weak]) is None
    link = find_plain_link(result, by_strength[strong])
    assert link.id == "診療所数" and link.estimate == pytest.approx(strong)


def test_a_row_of_totals_and_people_are_never_ranked(run):
    frame = places()[["都道府県", "看護師数"]]
    frame.loc[47] = ["全国", frame["看護師数"].sum()]
    assert run(ranking, frame, target="看護師数").highest[0].name in NAMES
    with pytest.raises(kaiki.NotApplicable):
        run(ranking, frame, target="看護師数", people=True)


def test_the_map_has_every_prefecture_and_needs_most_of_them():
    assert sorted(name.replace("-", "") for name in TILES) == sorted(each.english for each in PREFECTURES)
    assert len(by_prefecture(NAMES[:40], range(40))) == 40 and not by_prefecture(NAMES[:10], range(10))


def test_a_tie_for_the_last_named_place_is_named_too(tmp_path):
    frame = places()[["都道府県"]].assign(score=[9.5, 8.5, 7.5, 7.5, *np.linspace(6.5, 1.5, 43)])
    kaiki.report(frame, target="score", out=tmp_path / "out")
    opening = re.search("上位は.*?下位", (tmp_path / "out/ja/index.html").read_text(encoding="utf-8"))[0]
    assert all(name in opening for name in frame["都道府県"][:4]) and frame["都道府県"][4] not in opening


@pytest.mark.parametrize("asked", [[], ["--with", "ranking"]])
def test_beside_findings_the_figures_of_the_ranking_are_folded_unless_asked_for(kaiki_command, tmp_path, asked):
    places(slope=0.3).to_csv("places.csv", index=False)
    assert kaiki_command("report", "places.csv", "-y", "看護師数", "--out", "out", *asked).status == 0
    article = (tmp_path / "out/ja/index.html").read_text(encoding="utf-8").partition("<summary>付録")[0]
    assert "上位は" in article and ("5段階に分けています" in article) == bool(asked)


def test_the_trend_through_a_skewed_column_does_not_follow_its_giant():
    size, noise = np.random.default_rng(0).normal(size=(2, 47))
    model = fit_model(pd.DataFrame({"x": np.exp(2 * size), "y": size + noise / 5}), search=False)
    link = find_plain_link(model, model.fit.data.y)
    assert np.abs(link.y - link.line).max() < 1


def test_changes_that_differ_only_by_single_precision_share_a_rank():
    before = np.float32(np.arange(47) / 10 + 2)
    change = np.float32(before + np.float32(np.arange(47) % 5 / 10)) - before
    data = read_table(pd.DataFrame({"都道府県": NAMES, "変化": change.astype(float)}))
    assert len({row.rank for row in NamedValues.of(data, "変化", False, []).rows}) == 5


def test_many_that_tie_are_counted_and_none_of_them_is_singled_out(tmp_path):
    frame = places()[["都道府県"]].assign(score=[9.5, 8.5, 7.5, 6.5, *[0] * 43])
    kaiki.report(frame, target="score", out=tmp_path / "out")
    english, japanese = ((tmp_path / f"out/{each}/index.html").read_text(encoding="utf-8") for each in ("en", "ja"))
    assert re.search("<h1>.*lowest for 43 that are tied</h1>", english)
    opening = re.search("下位は.*?です", japanese)[0]
    assert "同じ値の43件" in opening and not any(name in opening for name in NAMES)
