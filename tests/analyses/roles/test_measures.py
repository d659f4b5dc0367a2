"""What the target is taken for, and what it is not."""

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model
from measured import ANSWERS, duration_table, rate_table, scale_table, share_table, survey_table

from kaiki import InputError, Translator
from kaiki.analyses.options import SearchOptions
from kaiki.analyses.roles.measure import find_measure
from kaiki.analyses.writeup.cautions.about_data import dropped_rows
from kaiki.analyses.writeup.voice import Voice
from kaiki.core.reading_options import ReadOptions
from kaiki.tables import read_table


def measure(frame, target, **options):
    return find_measure(read_table(frame, ReadOptions(), {}), SearchOptions(target=target, **options))


def answers(levels):
    return pd.DataFrame({"x": np.arange(100) % 7, "answer": np.resize(levels, 100)})


@pytest.mark.parametrize("heading", ["population", "Person-years", "service", "人口（人）", "契約件数"])
def test_a_count_in_proportion_to_a_size_is_a_rate(heading):
    found = measure(rate_table().rename(columns={"population": heading}), "deaths")
    assert (found.kind, found.exposure.column) == ("rate", heading)


def test_a_size_is_no_exposure_without_its_heading_or_the_proportion():
    frame = rate_table()
    assert not measure(frame.rename(columns={"population": "altitude"}), "deaths").kind
    assert not measure(frame.assign(population=frame.population.to_numpy()[::-1]), "deaths").kind
    assert not measure(frame.rename(columns={"deaths": "sales"}), "sales").kind
    assert not measure(frame.assign(deaths=frame.deaths + 0.5), "deaths").kind


@pytest.mark.parametrize(
    "options",
    [
        {"exposure": False},
        {"model": "linear"},
        {"features": ("population",)},
        {"exclude": ("population",)},
        {"log": ("deaths",)},
    ],
)
def test_the_author_can_keep_the_plain_count(options):
    assert not measure(rate_table(), "deaths", **options).kind


def test_a_share_needs_values_that_fit_its_denominator():
    frame = share_table()
    unrelated = frame.drop(columns="hits").assign(rate=np.random.default_rng(0).random(len(frame)).round(4))
    assert not measure(unrelated, "rate").kind
    assert measure(unrelated, "rate", exposure="trials").kind == "share"
    assert measure(frame.assign(hits=frame.hits * 10), "hits").kind == "rate"


def test_rows_without_a_denominator_are_dropped_and_told():
    frame = rate_table()
    frame.loc[:2, "population"] = [0, np.nan, 0]
    model = fit_model(frame, "deaths")
    assert "population" in model.finding("rows_dropped").columns
    assert "size of zero" in dropped_rows(Voice(model, Translator("en")))


def test_a_rate_cannot_be_counted():
    frame = share_table()
    with pytest.raises(InputError, match="exposure"):
        measure(frame.assign(hits=frame.hits / frame.trials), "hits", weights="trials")


@pytest.mark.parametrize(
    ("heading", "running", "event"),
    [
        ("churned", 0, 1),
        ("解約", "なし", "あり"),
        ("退職", 2, 1),
        ("status", 1, 2),
        ("status", "alive", "dead"),
        ("censored", 1, 0),
        ("cens", 0, 1),
        ("状態", "継続中", "解約"),
    ],
)
def test_the_event_is_told_from_the_words_or_the_codes(heading, running, event):
    frame = duration_table()
    frame[heading] = np.where(frame.pop("churned"), event, running)
    found = measure(frame, "months").event
    assert (found.column, found.levels) == (heading, (str(event),))


def test_codes_against_the_convention_yield_to_the_longest_times():
    frame = duration_table()
    frame = frame.assign(
        months=frame.months.clip(upper=20), status=np.where(frame.pop("churned") & (frame.months < 20), 1, 2)
    )
    assert measure(frame, "months").event.levels == ("1",)


def test_the_commonest_of_several_endings_is_studied_unless_another_is_named():
    frame = duration_table()
    frame["status"] = frame.pop("churned") * np.where(frame.index % 5, 2, 1)
    assert (measure(frame, "months").event.levels, measure(frame, "months").event.competing) == (("2",), ("1",))
    assert measure(frame, "months", event="status", positive=1).event.levels == ("1",)


def test_other_statuses_and_other_times_are_no_duration():
    frame = duration_table()
    assert not measure(frame.assign(status=np.where(frame.pop("churned"), 200, 404)), "months").kind
    assert not measure(duration_table().rename(columns={"months": "price"}), "price").kind
    assert not measure(duration_table().assign(start=np.arange(400) % 9), "months").kind
    assert not measure(duration_table(), "months", event=False).kind


def test_an_event_as_the_target_stays_a_class_and_names_its_duration():
    found = measure(duration_table(), "churned")
    assert (found.kind, found.duration) == (None, "months")


@pytest.mark.parametrize(
    ("levels", "upper"),
    [
        (ANSWERS, ANSWERS[3:]),
        (ANSWERS[:4], ["satisfied"]),
        (["不満", "やや不満", "やや満足", "満足"], ["やや満足", "満足"]),
        (["low", "medium", "high"], ["high"]),
        (["300万円未満", "300～500万円", "500～800万円", "800万円以上"], ["500～800万円", "800万円以上"]),
        ([*ANSWERS, *ANSWERS, "don't know"], ANSWERS[3:]),
    ],
)
def test_worded_answers_are_a_scale(levels, upper):
    found = measure(answers(levels), "answer")
    assert (found.kind, len(found.steps.upper), found.steps.upper[0]) == ("scale", len(upper), upper[0])


@pytest.mark.parametrize(
    "levels",
    [
        ["Mon", "Tue", "Wed"],
        ["1月", "2月", "3月"],
        ["1 北海道", "2 東北", "3 関東"],
        ["1組", "2組", "3組"],
        ["cat", "dog", "rat"],
    ],
)
def test_an_order_alone_makes_no_scale(levels):
    assert not measure(answers(levels), "answer").kind


def test_numbered_answers_are_numbers_unless_an_ordinal_model_is_asked_for():
    frame = scale_table()
    ranks = frame.opinion.map(ANSWERS.index) + 1
    numbered = frame.assign(opinion=ranks.astype(str) + ". " + frame.opinion)
    worded, bare = (fit_model(each, "opinion") for each in (numbered, frame.assign(opinion=ranks)))
    assert [each.estimate for each in worded.comparisons] == pytest.approx([each.estimate for each in bare.comparisons])
    for table in (numbered, frame.assign(opinion=ranks)):
        assert fit_model(table, "opinion", model="ordinal").family == "ordinal"


def test_a_weight_is_a_surveys_only_by_its_heading_or_its_mean():
    frame = survey_table()
    plain = frame.rename(columns={"sample_weight": "weight"})
    assert not measure(plain, "spend").sampling_weights
    assert measure(plain.assign(weight=plain.weight / plain.weight.mean()), "spend").sampling_weights == "weight"
    assert not measure(frame.assign(sample_weight=60 + frame.x), "spend").sampling_weights
    assert not measure(frame, "spend", sampling_weights=False).sampling_weights


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"exposure": "plan"}, "wrong type"),
        ({"exposure": "deaths"}, "another option"),
        ({"exposure": "x"}, "negative"),
        ({"exposure": "population", "model": "linear"}, "poisson or binomial"),
        ({"exposure": False, "model": "binomial"}, "number of trials"),
        ({"model": "duration"}, "ended in the event"),
        ({"model": "ordinal"}, "steps"),
        ({"event": "plan"}, "which value"),
        ({"sampling_weights": "x"}, "negative"),
    ],
)
def test_an_option_that_cannot_work_says_why(options, words):
    with pytest.raises(InputError, match=words):
        measure(rate_table(), "deaths", **options)


@pytest.mark.parametrize("levels", [["<1Mo", "1-3Mo", "1-2Yr", "2-5Yr"], ["1993-1996", "1997-1999", "2000-"]])
def test_bands_that_may_be_out_of_order_are_no_scale(levels):
    steps = measure(answers(levels), "answer").steps
    assert steps is None or list(steps.levels) == levels


def test_a_rating_or_an_amount_for_each_head_has_no_denominator():
    frame = rate_table()
    ratings = pd.DataFrame({"exposure": frame.index % 5 + 1, "danger": frame.index % 5 + frame.index % 2})
    assert not measure(ratings, "danger").kind
    assert not measure(frame.assign(police=1000 * frame.pop("deaths") / frame.population), "police").kind


def test_what_gives_the_count_away_is_no_predictor_of_its_rate():
    frame = rate_table()
    assert fit_model(frame.assign(logged=np.log(frame.deaths + 1)), "deaths").predictors == ["x", "plan"]


def test_what_is_known_only_at_the_end_is_no_predictor_of_a_duration():
    frame = duration_table()
    reason = pd.Series(np.where(frame.index % 2, "price", "moved")).where(frame.churned == 1)
    frame = frame.assign(reason=reason, **{"months to upgrade": frame.months.clip(upper=15)})
    assert fit_model(frame, "months").predictors == ["x", "plan"]


def test_an_event_may_share_the_stem_of_its_time():
    frame = duration_table().rename(columns={"months": "rfstime", "churned": "rfsstat"})
    assert measure(frame, "rfstime").event.column == "rfsstat"


def test_y_beside_n_is_a_share():
    assert measure(share_table().rename(columns={"hits": "y", "trials": "n"}), "y").kind == "share"


def test_numbered_degrees_of_strength_are_a_scale():
    assert measure(answers(["1 なし", "2 軽い", "3 やや強い", "4 強い", "5 激しい"]), "answer").kind == "numbered"


def test_a_length_of_stay_beside_the_age_at_entry_is_a_duration():
    frame = duration_table()
    assert measure(frame.assign(entry=700 + frame.index % 90), "months").kind == "duration"


def test_numbered_flags_are_the_event_and_the_other_endings():
    old = duration_table()
    frame = old[["months"]].assign(censor1=old.churned, censor2=(old.churned == 0) * (old.index % 2), x=old.index % 7)
    found = measure(frame, "months")
    assert (found.event.column, [role.column for role in found.outcomes]) == ("censor1", ["censor2"])


@pytest.mark.parametrize(("hits", "misses"), [("smokers", "non.smokers"), ("回答者", "未回答者")])
def test_a_count_beside_its_negation_is_a_share(hits, misses):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({hits: random.poisson(9, 40), misses: random.poisson(30, 40), "x": random.normal(size=40)})
    assert measure(frame, hits).exposure.is_failures


@pytest.mark.parametrize(("mean", "spread", "is_survey"), [(8, 0.7, True), (8, 0.15, False), (3.5, 0.7, False)])
def test_a_weight_that_no_person_could_have_is_a_surveys(mean, spread, is_survey):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"age": random.integers(18, 90, 300), "gender": random.choice(["female", "male"], 300)})
    frame = frame.assign(weight=random.lognormal(mean, spread, 300).round(2), spend=random.normal(size=300))
    assert bool(measure(frame, "spend").sampling_weights) == is_survey


def test_having_survived_is_having_had_no_event():
    frame = duration_table()
    frame = frame.assign(survived=1 - frame.pop("churned"))
    assert measure(frame, "months").event.levels == ("0",)


@pytest.mark.parametrize(("size", "is_found"), [("population", True), ("n", True), ("visits", False)])
def test_deaths_have_their_denominator_though_the_small_rows_have_the_high_rates(size, is_found):
    age = np.arange(40, 95, 2)
    people = np.round(90_000 * np.exp(-(age - 40) / 20))
    deaths = np.random.default_rng(0).poisson(people * np.exp(age / 11 - 10))
    exposure = measure(pd.DataFrame({"age": age, size: people, "deaths": deaths}), "deaths").exposure
    assert bool(exposure) == is_found
