"""Over random tables, a finding's numbers, its direction and its plot are its claim's, which lies in the data."""

import re

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model
from scipy.special import expit

from kaiki import Translator
from kaiki.analyses import model as analysis
from kaiki.analyses.writeup.figures.effects import profile_of
from kaiki.analyses.writeup.findings.plain_levels import missed_levels
from kaiki.analyses.writeup.voice import Voice

SHAPES = (lambda x: x, np.tanh, np.abs, lambda x: np.maximum(x, 0), lambda x: np.sin(2 * x), lambda x: 0 * x)
TARGETS = (
    lambda linear, random: 20 + 3 * linear + random.normal(size=len(linear)),
    lambda linear, random: random.poisson(np.exp(1 + linear / 2)),
    lambda linear, random: np.clip(np.round(3.5 + linear + random.normal(size=len(linear))), 1, 5),
    lambda linear, random: np.where(random.random(len(linear)) < expit(2 * linear), "yes", "no"),
)
NUMBER = re.compile(r"(?<![\w.])\d[\d,]*(?:\.\d+)?")


def random_table(seed):
    random = np.random.default_rng(seed)
    rows = int(random.integers(80, 600))
    frame = pd.DataFrame(random.normal(size=(rows, 3)), columns=["a", "b", "c"])
    frame["kind"] = random.choice(["p", "q", "r"], rows)
    linear = sum(random.choice([-1, 1]) * SHAPES[random.integers(len(SHAPES))](frame[name]) for name in "ab")
    linear += (frame.kind == "q") * (random.normal() + random.integers(2) * frame.c)
    frame["a"] = frame.a.mask(random.random(rows) < 0.1 * random.integers(2))
    return frame.assign(y=TARGETS[seed % len(TARGETS)](linear.to_numpy(), random))


def numbers_of(claim, voice):
    """Every size that the claim holds, plain and in percent. A category holds the means that its plot draws."""
    source = claim.source
    if claim.kind == "interaction":
        comparisons, own = [each.comparison for each in source.subgroups], [each.at for each in source.subgroups]
    else:
        comparisons, own = [claim.comparison, source.lead, *source.legs], [source.count]
        own += missed_levels(voice, claim).values()
    fields = ("estimate", "ci_low", "ci_high", "before", "after", "start", "end", "step", "unadjusted")
    own += [
        claim.estimate,
        claim.ci_low,
        claim.ci_high,
        *(getattr(each, name) for each in comparisons for name in fields),
    ]
    own += profile_of(voice, claim).means[0].tolist() if claim.kind == "link" and claim.comparison.level else []
    ratios = [ratio for each in comparisons for ratio in (each.ratio, each.ratio_low, each.ratio_high) if ratio]
    # Two levels may be told either way round.
    ratios += [1 / ratio for ratio in ratios if claim.comparison.level]
    sizes = np.abs([each for each in (*own, *ratios, *np.subtract(ratios, 1)) if isinstance(each, int | float)])
    return np.concatenate([sizes, 100 * sizes])


def is_rounded_from(text, sizes):
    digits = text.replace(",", "")
    unit = (
        10.0 ** -len(digits.partition(".")[2])
        if "." in digits
        else 10.0 ** (len(digits) - len(digits.rstrip("0") or "0"))
    )
    return bool((np.abs(sizes - float(digits)) <= unit).any())


@pytest.fixture(scope="module", params=range(16))
def page(request):
    frame = random_table(request.param)
    model, t = fit_model(frame), Translator("en").beside(analysis.__file__)
    return frame, model, analysis.present(model, t), Voice(model, t)


def test_a_finding_holds_only_its_claims_numbers_and_direction(page):
    _, model, blocks, voice = page
    for claim in model.clear_claims:
        text = blocks[f"claims[{claim.id}]"][0].items[0].replace("95% interval", "")
        assert [each for each in NUMBER.findall(text) if not is_rounded_from(each, numbers_of(claim, voice))] == [], (
            text
        )
        assert claim.ci_low * claim.ci_high > 0 and claim.ci_low <= claim.estimate <= claim.ci_high
        if claim.kind == "link" and claim.association.shape not in ("turns", "waves") and not claim.comparison.level:
            ups, downs = (re.search(words, text) for words in (r"\b(rises?|higher \(|times)", r"\b(falls?|lower)\b"))
            assert not (downs if claim.estimate > 0 else ups), text


def test_a_claim_lies_within_the_data_and_on_its_plot(page):
    frame, model, _, voice = page
    low, high = model.fit.response.possible_range
    for claim in (each for each in model.clear_claims if each.kind == "link"):
        profile, column = profile_of(voice, claim), frame[claim.columns[0]]
        assert low <= profile.band.min() <= profile.band.max() <= high
        for leg in claim.association.legs or [claim.comparison] * bool(claim.comparison.level):
            assert all(np.isclose(profile.means[leg.outcome], height).any() for height in (leg.before, leg.after))
            assert leg.level or column.min() <= leg.start < leg.end <= column.max()


def test_a_level_stretch_is_level_and_a_ratio_agrees_with_its_difference(page):
    _, model, _, _ = page
    for association in (each for each in model.associations if each.shape in ("levels_off", "takes_off")):
        (leg,), values, means = association.legs, association.profile.values, association.profile.means[0]
        flat = means[values >= leg.end] if association.shape == "levels_off" else means[values <= leg.start]
        assert np.ptp(flat) <= 0.3 * abs(leg.estimate)
    for each in model.comparisons:
        assert each.ratio_low is None or each.spans_zero == (each.ratio_low <= 1 <= each.ratio_high)
