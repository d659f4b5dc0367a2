"""Tables that look plainer than they are: sums with slips, times that an event ends, replicates and split rows."""

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model
from recognizing import having, noise, plain_table, read, roles_of
from scipy.special import expit

import kaiki
from kaiki.analyses.roles.codes import is_shared_name
from kaiki.analyses.roles.events import find_event
from kaiki.analyses.roles.experiments import find_experiment
from kaiki.analyses.roles.exposures import find_exposure
from kaiki.analyses.roles.sample import Sample
from kaiki.analyses.roles.unmodelled import are_intervals, are_stacked, is_undated_series

TABLE = plain_table()
SLIPS = (TABLE.index % 6 == 0) * noise() * 4


@pytest.mark.parametrize("weights", [(1, 1), (0.48, 0.52)])
def test_a_formula_with_a_slip_in_one_row_of_six_is_found(weights):
    frame = TABLE.assign(y=(TABLE[["alpha", "beta"]] @ weights + SLIPS).round(1))
    assert having(roles_of(frame), "outcome") == {"alpha", "beta"}


def test_one_column_that_mostly_equals_the_target_stays():
    assert not having(roles_of(TABLE.assign(y=(TABLE.alpha + SLIPS).round(1))), "outcome")


def test_a_total_per_day_leaves_with_the_total_and_the_days():
    frame = TABLE.assign(days=25 + TABLE.index % 11, whole=TABLE.y + TABLE.gamma)
    frame = frame.assign(own=frame.y / frame.days, both=(frame.whole / frame.days).round(3))
    assert set(roles_of(frame).predictors) == {"alpha", "beta", "kind"}


@pytest.mark.parametrize(("rows", "count"), [(30, 1), (300, 3)])
def test_a_total_stands_alone_where_rows_are_few(rows, count):
    frame = plain_table(rows).assign(whole=lambda f: f.alpha + f.beta + f.gamma, y=noise(rows))
    roles = roles_of(frame)
    assert "whole" in roles.predictors and len(set(roles.predictors) - {"kind"}) == count


def test_what_two_scores_have_in_common_is_an_outcome():
    first, second = np.random.default_rng(0).random((2, len(TABLE), 25)) < 0.88
    frame = TABLE.assign(y=first.sum(axis=1), again=second.sum(axis=1), shared=(first & second).sum(axis=1))
    assert having(roles_of(frame.assign(gain=frame.again - frame.y)), "outcome") == {"again", "gain", "shared"}


@pytest.mark.parametrize(
    ("event", "time", "leaves"),
    [
        ("died", "time", True),
        ("死亡", "観察期間", True),
        ("stroke", "age at stroke", True),
        ("stroke", "age at onset or censoring", True),
        ("died", "age at diagnosis", False),
        ("churned", "tenure", False),
        ("bought", "time", False),
    ],
)
def test_a_time_that_the_event_ends_cannot_explain_it(event, time, leaves):
    frame = TABLE.assign(y=(noise() > 0).astype(int)).rename(columns={"y": event, "gamma": time})
    assert having(roles_of(frame, event), "outcome") == ({time} if leaves else set())


def test_other_timed_events_leave_with_the_time_to_the_target():
    frame = TABLE.assign(y=(noise() > 0).astype(int), rash=(noise(seed=2) > 0).astype(int))
    frame = frame.rename(columns={"y": "fever", "gamma": "days to fever", "beta": "days to rash"})
    assert set(roles_of(frame, "fever").predictors) == {"alpha", "kind"}


def assays(heading):
    runs, dose = np.repeat(np.arange(1, 6), 12), np.tile([0, 1, 3, 9], 15)
    y = np.array([5, 3, 4, 6, 4])[runs - 1] - 0.2 * dose + 0.2 * noise(60)
    return pd.DataFrame({heading: runs, "solvent": np.where(runs < 4, "salt", "acid"), "dose": dose, "y": y})


def test_a_few_assays_of_each_solvent_are_its_replicates():
    roles = roles_of(assays("assay"))
    assert roles.structure.groups.is_sample and set(roles.predictors) == {"solvent", "dose"}


def test_numbers_that_lie_within_a_category_are_labels_under_any_heading():
    steady = assays("rig").assign(y=lambda frame: frame.rig + noise(60))
    assert roles_of(steady).categorical == ("rig",)
    assert not roles_of(steady.drop(columns="solvent")).categorical


def test_a_few_numbers_whose_link_turns_are_labels_though_a_strong_column_hides_it():
    frame = assays("rig").drop(columns="solvent")
    assert roles_of(frame.assign(y=frame.y + 5 * frame.dose)).categorical == ("rig",)


def test_a_cause_that_sets_a_tight_group_apart_is_no_band_of_the_target():
    random, fast = np.random.default_rng(0), np.arange(80) % 2
    y = np.where(fast, random.uniform(700, 2500, 80), random.uniform(380, 520, 80))
    assert not having(roles_of(pd.DataFrame({"fast": fast, "alpha": noise(80), "y": y})), "outcome")


def test_a_skewed_amount_and_its_deciles_form_a_set():
    amount = np.exp(1.5 * noise())
    roles = roles_of(TABLE.assign(amount=amount, decile=pd.qcut(amount, 10, labels=False)))
    assert {"amount", "decile"} in map(set, roles.sets)


def test_the_visit_of_one_row_does_not_unbalance_a_trial():
    unit, visit = np.repeat(np.arange(40), 4), np.tile([1, 2, 3, 4], 40)
    frame = pd.DataFrame({"subject": unit, "visit": visit, "treatment": np.where(unit % 2, "drug", "placebo")})
    sample = Sample(read(frame), np.arange(160)[np.argsort(np.where(unit % 2, visit, -visit), kind="stable")])
    assert find_experiment(sample, "y", ["treatment"], ["treatment", "visit"], [], unit[sample.positions])


def test_the_day_on_which_a_monthly_reading_was_taken_is_no_part_of_the_time():
    month = np.arange(60)
    frame = pd.DataFrame(
        {"year": 2000 + month // 12, "month": month % 12 + 1, "day": np.where(month == 7, 2, 26 + month % 2)}
    )
    assert roles_of(frame.assign(y=month + noise(60))).structure.timeline.columns == ("year", "month")


def test_codes_that_were_measured_at_the_same_ages_are_units():
    codes, age = np.repeat(np.arange(12), 5), np.tile([2, 4, 8, 12, 20], 12)
    frame = pd.DataFrame({"source": 401 + 2 * codes, "age": age, "y": 3 * age + noise(12)[codes] + 0.2 * noise(60)})
    assert having(roles_of(frame), "unit") == {"source"}


def test_kinds_of_which_some_are_common_are_no_units():
    codes = np.repeat(np.arange(13), [14, 12, 6, 5, 4, 4, 3, 3, 2, 2, 2, 2, 1])
    frame = plain_table(60).assign(kind=[f"kind {chr(97 + code)}" for code in codes], acute=codes % 2)
    assert not having(roles_of(frame), "unit")


def intervals():
    first, more = np.random.default_rng(0).integers(1, 400, (2, 40))
    before = pd.DataFrame({"start": 0, "stop": first, "event": 0, "treated": 0})
    after = pd.DataFrame({"start": first, "stop": first + more, "event": more % 2, "treated": 1})
    return pd.concat([before, after], ignore_index=True)


def walks():
    return pd.DataFrame(np.random.default_rng(0).normal(size=(200, 4)).cumsum(axis=0), columns=["y", "a", "b", "c"])


def paired_times():
    """Two events, each timed until it came or the watching ended."""
    rash, fever, end = np.random.default_rng(0).exponential(30, (3, 150)).round(1) + 5
    frame = pd.DataFrame({"dose": noise(150)})
    for name, time in {"rash": rash, "fever": fever}.items():
        frame[f"{name}.time"], frame[f"{name}.stat"] = np.minimum(time, end), (time <= end).astype(int)
    return frame


def late_entries():
    return paired_times().assign(entry=np.arange(150) % 4)


def stacked(heading="indicator"):
    return TABLE.rename(columns={"kind": heading, "y": "value"}).head(40)


@pytest.mark.parametrize(
    ("make", "target", "words"),
    [
        (intervals, "event", "one stretch"),
        (late_entries, "rash.time", "Late entry"),
        (walks, "y", "says when"),
        (stacked, "value", "different quantities"),
    ],
)
def test_split_rows_undated_series_and_stacked_quantities_get_no_model(make, target, words, tmp_path):
    kaiki.report(make(), target=target, languages=["en"], out=tmp_path / "site")
    page = (tmp_path / "site/en/index.html").read_text(encoding="utf-8")
    assert words in page and "Main findings" not in page


def test_times_that_each_have_a_status_are_durations_and_explain_nothing():
    roles = fit_model(paired_times(), target="rash.time", search=False).recognized
    assert roles.predictors == ("dose",) and roles.columns["rash.stat"].role == "event"
    assert roles_of(paired_times(), "rash.stat").predictors == ("dose",)
    untied = paired_times().assign(**{"fever.time": noise(150, 2) + 9})
    assert find_event(read(untied), "rash.time", ["rash.stat"]) is None


def test_an_author_who_names_the_event_gets_a_model_despite_late_entry():
    assert "dose" in fit_model(late_entries(), target="rash.time", event="rash.stat", search=False).predictors


def test_a_formula_that_some_rows_break_is_told_with_their_count(tmp_path):
    frame = TABLE[["alpha", "beta", "gamma"]].assign(y=TABLE.alpha - TABLE.beta + 9 * (TABLE.index % 10 == 0))[:100]
    kaiki.report(frame.assign(gamma=noise(100, 7)), target="y", languages=["en"], out=tmp_path / "site")
    page = (tmp_path / "site/en/index.html").read_text(encoding="utf-8")
    assert "In most rows, y" in page and "holds in 90 of the 100 rows" in page


def test_rows_that_only_resemble_those_are_modelled():
    assert not are_stacked(read(stacked("variable")), "value", np.ones(40, dtype=bool))
    assert not are_stacked(read(stacked()), "value", (stacked().indicator == "red").to_numpy())
    assert not are_intervals(read(intervals().assign(start=lambda f: f.start / 1.37)), "event")
    assert not is_undated_series(read(walks().sample(frac=1, random_state=0)), "y")
    assert not is_undated_series(read(walks().assign(depth=0.5 * np.arange(200))), "y")
    twins = pd.DataFrame({name: TABLE.y + noise(seed=seed) for seed, name in enumerate("yabc")})
    assert not is_undated_series(read(twins.sort_values("a")), "y")


@pytest.mark.parametrize(("sales", "is_likely"), [(60, False), (900, True)])
def test_a_firm_called_total_is_no_total_unless_it_is_the_largest(sales, is_likely):
    firms = [f"Firm {chr(65 + index)}" for index in range(20)]
    frame = pd.DataFrame({"company": firms, "sales": np.geomspace(100, 2, 20).round(1)})
    frame.loc[6] = ["Total", sales]
    assert bool(read(frame).likely_totals) == is_likely


@pytest.mark.parametrize(("target", "custom"), [("売上（円）", "客数"), ("Revenue", "Number of orders")])
def test_the_custom_that_makes_the_sales_is_an_outcome_too(target, custom):
    random = np.random.default_rng(0)
    rain, count = random.random(200) < 0.3, random.normal(200, 30, 200).round()
    count -= 40 * rain
    frame = pd.DataFrame({"rain": 1 * rain, custom: count, target: (count * random.normal(900, 60, 200)).round()})
    assert fit_model(frame, target, search=False).predictors == ["rain"]
    assert custom in fit_model(frame, target, search=False, features=("rain", custom)).predictors
    assert custom in fit_model(frame.assign(**{custom: count[::-1]}), target, search=False).predictors


def test_a_sum_with_a_constant_loses_its_last_column_despite_a_slip():
    frame = TABLE.assign(span=TABLE.alpha + TABLE.beta + 6 + 4 * (TABLE.index == 7))
    assert having(roles_of(frame), "unused") == {"span"}


def test_the_size_of_a_family_names_no_family():
    size = np.random.default_rng(0).geometric(0.35, 6000).clip(max=13)
    frame = plain_table(6000).assign(family=size)
    assert roles_of(frame.assign(y=frame.y + 9 * (size % 2))).structure.groups is None


def test_dummies_of_the_repeated_unit_are_no_predictor():
    frame = TABLE.assign(subject=1 + TABLE.index % 15, y=TABLE.y + 5 * (TABLE.index % 15 % 4))
    roles = roles_of(frame.join(pd.get_dummies(frame.subject, prefix="c", dtype=int)))
    assert roles.structure.groups.column == "subject" and set(roles.predictors) == {"alpha", "beta", "gamma", "kind"}


def test_items_that_are_crossed_by_design_do_not_tie_their_factors_together():
    item = TABLE.index % 12
    design = {"mode": item % 2, "tone": item // 2 % 3, "item": item}
    roles = roles_of(TABLE.assign(**{name: [f"{name} {each}" for each in codes] for name, codes in design.items()}))
    assert having(roles, "derived") == {"item"} and not roles.sets


def test_the_parts_of_a_rounded_harmonic_mean_are_outcomes():
    city = (TABLE.alpha).round()
    road = (1.2 * city + 2 * noise() + 5).round()
    frame = TABLE.drop(columns=["alpha", "y"]).assign(city_mpg=city, road_mpg=road)
    frame["mean_mpg"] = (1 / (0.55 / city + 0.45 / road) + noise(seed=2) / 3).round()
    assert having(roles_of(frame, "mean_mpg"), "outcome") == {"city_mpg", "road_mpg"}


def test_a_sequence_number_with_gaps_is_no_predictor():
    assert "seqno" not in roles_of(TABLE.assign(seqno=np.cumsum(1 + (TABLE.index % 50 == 7)))).predictors


def test_a_rounded_mean_leads_its_parts_and_one_of_them_leaves():
    frame = TABLE.assign(overall=TABLE[["alpha", "beta", "gamma"]].mean(axis=1).round(3))
    predictors = set(roles_of(frame).predictors)
    assert "overall" in predictors and len(predictors & {"alpha", "beta", "gamma"}) == 2


@pytest.mark.parametrize(
    ("heading", "factor", "leaves"), [("edrel", 0.1, True), ("edrel", 0.9, False), ("z", 0.1, False)]
)
def test_a_number_named_after_a_flag_leaves_if_the_flag_cuts_it_short(heading, factor, leaves):
    flag = (noise() > 1).astype(int)
    days = np.random.default_rng(5).uniform(200, 5000, len(flag)) * np.where(flag, factor, 1)
    frame = TABLE.drop(columns="y").assign(rel=flag, **{heading: days.round()})
    assert (heading in having(roles_of(frame, "rel"), "outcome")) == leaves


def test_wins_are_out_of_the_decided_games_and_not_of_a_far_larger_count():
    random = np.random.default_rng(0)
    games = random.integers(60, 160, 80)
    wins = random.binomial(games, 0.5)
    frame = pd.DataFrame({"wins": wins, "losses": games - wins, "at bats": random.poisson(34 * games)})
    assert find_exposure(read(frame), "wins", ["losses", "at bats"]).column == "losses"
    assert find_exposure(read(frame.assign(attempts=games)), "wins", ["losses", "attempts"]).column == "attempts"


@pytest.mark.parametrize(("steepness", "is_share"), [(8, True), (1, False)])
def test_a_count_that_runs_from_none_to_all_of_a_total_is_a_share_of_it(steepness, is_share):
    random = np.random.default_rng(0)
    total = random.integers(40, 400, 40)
    frame = pd.DataFrame(
        {"total": total, "bloomed": random.binomial(total, expit(steepness * random.uniform(-1, 1, 40)))}
    )
    assert bool(find_exposure(read(frame), "bloomed", ["total"])) == is_share


def test_a_given_name_that_several_people_share_is_no_unit():
    frame = pd.DataFrame({"first name": np.repeat([f"n{each}" for each in range(30)], 4)})
    assert is_shared_name(read(frame.assign(last_initial=np.resize(list("ABC"), 120))), "first name")
    assert not is_shared_name(read(frame.assign(last_initial=np.repeat(list("ABC"), 40))), "first name")
    assert not is_shared_name(read(frame.assign(last_initial=np.resize(list("AB"), 120))), "first name")


def test_a_runners_number_is_no_predictor():
    assert (
        "bib" not in roles_of(TABLE.assign(bib=np.random.default_rng(0).permutation(5000)[: len(TABLE)] + 1)).predictors
    )


@pytest.mark.parametrize(("fellows", "is_label"), [(0, True), (2, False)])
def test_one_of_several_ratings_is_no_label_however_uneven_its_means(fellows, is_label):
    random = np.random.default_rng(0)
    rating = random.integers(1, 9, 300)
    frame = pd.DataFrame({name: np.clip(rating + random.integers(-2, 3, 300), 1, 8) for name in "uv"[:fellows]})
    frame = frame.assign(w=rating, y=rating % 2 + noise())
    assert (roles_of(frame).columns["w"].reason == "label") == is_label


def test_years_of_school_that_peoples_rows_repeat_are_no_schools():
    years = np.repeat(np.repeat(np.arange(6, 17), [2, 3, 5, 8, 12, 25, 70, 20, 12, 8, 5]), 6)
    person = np.arange(len(years)) // 6
    frame = pd.DataFrame({"person": person, "year": 2010 + np.arange(len(years)) % 6, "school": years})
    model = fit_model(frame.assign(y=years / 10 + 2 * noise(len(years))[person] + noise(len(years)) / 2))
    assert model.group == "person" and "school" in model.predictors


def test_numbered_communes_are_groups():
    commune = np.random.default_rng(0).integers(1, 80, 1500)
    frame = plain_table(1500).assign(commune=commune)
    assert fit_model(frame.assign(y=frame.y + 5 * noise(80)[commune])).group == "commune"


def relapses(watched=182):
    random = np.random.default_rng(0)
    times = random.exponential(150, 200).round()
    return pd.DataFrame(
        {"ttr": np.minimum(times, watched), "relapse": 1 * (times < watched), "dose": random.normal(size=200)}
    )


def test_a_time_under_any_heading_is_known_by_the_end_of_the_study():
    assert find_event(read(relapses()), "ttr", ["relapse"]).levels == ("1",)
    assert find_event(read(relapses().assign(ttr=np.arange(200.0))), "ttr", ["relapse"]) is None


@pytest.mark.parametrize(("watched", "is_said"), [(182, False), (np.arange(200) + 50, True)])
def test_a_page_about_an_event_says_if_its_rows_were_watched_unequally(watched, is_said, tmp_path):
    frame = relapses(watched).rename(columns={"ttr": "futime"})
    kaiki.report(frame, target="relapse", model="logistic", languages=["en"], out=tmp_path / "site")
    assert ("watched for longer" in (tmp_path / "site/en/index.html").read_text(encoding="utf-8")) == is_said


def test_the_time_of_entry_does_not_explain_an_event():
    assert roles_of(late_entries(), "rash.stat").predictors == ("dose",)


def test_a_clipped_heading_can_name_the_target_adjusted():
    frame = TABLE[["alpha", "beta"]].assign(depression=TABLE.y, adjdep=TABLE.y + TABLE.y.std() / 2 * noise(seed=9))
    assert roles_of(frame, "depression").columns["adjdep"].reason == "sibling"


def test_a_time_with_its_unit_is_a_duration_beside_many_causes():
    frame = pd.DataFrame({"timeWeeks": np.arange(210.0), "status": np.arange(210) % 7})
    assert len(find_event(read(frame), "timeWeeks", ["status"]).competing) == 5


@pytest.mark.parametrize("is_even", [True, False])
def test_a_plain_time_orders_the_rows_only_if_it_runs_in_even_steps(is_even):
    times = np.arange(60) / 7 if is_even else np.sort(np.random.default_rng(0).random(60))
    assert bool(fit_model(pd.DataFrame({"time": times, "y": noise(60, 1).cumsum()}), search=False).time) == is_even


@pytest.mark.parametrize(("start", "is_used"), [(30_001, False), (3, True)])
def test_long_numbers_under_a_heading_that_ends_in_num_are_codes(start, is_used):
    frame = TABLE[["alpha", "y"]].assign(provnum=start + np.random.default_rng(0).integers(0, 50, len(TABLE)))
    assert ("provnum" in roles_of(frame, "y").predictors) == is_used


def test_a_few_numbered_animals_are_no_amount():
    rabbit, dose = np.repeat(np.arange(1, 6), 12), np.tile(np.arange(12), 5)
    frame = pd.DataFrame(
        {"rabbit": rabbit, "dose": dose, "y": dose - rabbit + np.random.default_rng(0).normal(size=60)}
    )
    assert fit_model(frame).fit.frame.variables["rabbit"].levels


@pytest.mark.parametrize(
    ("levels", "slope", "is_kept"),
    [("bad good", 0.3, True), ("dead alive", 0.3, True), ("dead alive", -1, False), ("bad good", -2, False)],
)
def test_a_time_of_a_few_values_stays_unless_the_event_cuts_it_short(levels, slope, is_kept):
    random = np.random.default_rng(0)
    months = random.choice([12, 24, 36, 48, 60], 800)
    status = np.where(random.random(800) < expit(slope * (months - 36) / 24 - 1), *levels.split())
    frame = pd.DataFrame({"time": months, "income": random.normal(size=800), "status": status})
    assert ("time" in fit_model(frame, "status").predictors) == is_kept


@pytest.mark.parametrize(("starts", "is_code"), [((501, 601, 701), True), ((1901, 1961, 2021), False)])
def test_numbers_handed_out_in_batches_are_codes_unless_they_are_years(starts, is_code):
    numbers = np.concatenate([start + np.delete(np.arange(52 if is_code else 38), np.s_[3::4]) for start in starts])
    frame = pd.DataFrame({"brood": numbers, "height": noise(len(numbers)), "y": noise(len(numbers), 2)})
    assert (roles_of(frame).columns["brood"].reason == "identifier") == is_code


def test_a_sum_is_found_among_columns_that_move_together_in_a_small_table():
    found = 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame(40 + random.normal(0, 8, (22, 1)) + random.normal(0, 2, (22, 8))).round(1).add_prefix("v")
        frame["y"] = (frame.v0 + frame.v1 - frame.v2 + frame.v3).round(1)
        found += any(each.kind == "sum" for each in roles_of(frame).relations)
    assert found == 20


def test_a_few_numbered_subjects_are_no_amount_though_two_rows_were_lost():
    frame = pd.DataFrame({"subject": np.repeat(np.arange(1, 7), 60), "x": noise(360), "y": noise(360, 2)})[2:]
    roles = roles_of(frame)
    assert roles.columns["subject"].role == "unit" or roles.categorical == ("subject",)


@pytest.mark.parametrize("shape", ["schools", "wave", "spike"])
def test_scattered_numbers_under_an_odd_heading_are_groups_only_if_neighbours_share_nothing(shape):
    random = np.random.default_rng(0)
    numbers, steps = random.integers(1, 61, 3000), np.arange(61)
    means = {"schools": random.normal(size=61), "wave": np.sin(steps / 2), "spike": 5.0 * (steps == 40)}[shape]
    frame = pd.DataFrame({"skn": numbers, "x": noise(3000), "y": means[numbers] + noise(3000, 2)})
    assert roles_of(frame).columns["skn"].role == ("unit" if shape == "schools" else "predictor")


@pytest.mark.parametrize(("gaps", "merged"), [(1, {"junior", "middle", "senior"}), (40, set())])
def test_a_stray_gap_does_not_keep_dummies_apart(gaps, merged):
    ranks = np.random.default_rng(0).choice(["junior", "middle", "senior", "other"], 400)
    frame = pd.get_dummies(ranks, dtype=float).drop(columns="other").assign(y=noise(400))
    frame.loc[: gaps - 1, "senior"] = np.nan
    assert having(roles_of(frame), "derived") == merged


def test_a_sum_is_found_where_its_constant_differs_between_two_surveys():
    random = np.random.default_rng(0)
    school, work, later = random.integers(8, 17, 600), random.integers(0, 40, 600), np.arange(600) < 280
    frame = pd.DataFrame({"educ": school, "exper": work, "age": school + work + 5 + later, "year": 78 + 7 * later})
    frame.loc[0, "age"] -= 4
    assert set(roles_of(frame.assign(y=noise(600))).predictors) == {"educ", "exper", "year"}
