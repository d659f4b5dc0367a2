"""Unusual rows are a caution only if leaving them out changes what the page says."""

from dataclasses import replace

import numpy as np

from ..models.checks.influential import Influential
from ..models.comparisons.interactions import Interaction
from ..models.fits import Fit
from ..models.model import Model
from ..numerics.arrays import Floats
from .claim import Claim

# A clear claim changes when its estimate leaves its interval and moves by this share, or is no longer apart from zero.
MIN_CHANGE = 0.25
# One that is not clear changes when its estimate lies this many standard errors from zero.
SURELY_CLEAR = 3.5


def with_sway(claims: list[Claim], model: Model) -> tuple[list[Claim], Model]:
    """Mark the claims that the influential rows sway. If they sway nothing, the searched model's check has passed."""
    check = next((each for each in model.verdicts if isinstance(each, Influential) and each.found), None)
    fit = model.comparer.fit
    if check is None or not fit.has_residuals or fit.frame.weights is not None:
        return claims, model
    shift = _shift_without(fit, check.rows or [])
    claims = [replace(claim, is_swayed=_changes(claim, fit, shift)) for claim in claims]
    if not fit.is_searched:
        return claims, model
    swayed = list(dict.fromkeys(claim.columns[0] for claim in claims if claim.is_swayed))
    verdict = replace(check, columns=swayed) if swayed or check.changes_the_fit(model.fit) else Influential(found=False)
    verdicts = [verdict if each is check else each for each in model.verdicts]
    findings = [
        verdict.record if each.code == check.code else each
        for each in model.findings
        if each.code != check.code or verdict.found
    ]
    return claims, replace(model, verdicts=verdicts, checks=[each.record for each in verdicts], findings=findings)


def _shift_without(fit: Fit, numbers: list[int]) -> Floats:
    """How the parameters move when the table's rows with these numbers are left out, by one Newton step."""
    rows = np.flatnonzero(np.isin(fit.frame.positions + 1, numbers))
    whitened = np.hstack([fit.inverse_root.T @ block for _, block in fit.matrix.arrays(rows)]) * np.sqrt(
        fit.variances[rows]
    )
    left_out = np.linalg.lstsq(np.eye(len(rows)) - whitened.T @ whitened, fit.pearson[rows], rcond=1e-10)[0]
    return np.asarray(-fit.inverse_root @ (whitened @ left_out))


def _changes(claim: Claim, fit: Fit, shift: Floats) -> bool:
    gradient = claim.comparison.gradient
    if not claim.is_adjusted:
        return False
    if isinstance(claim.source, Interaction):
        gradient = claim.source.extremes[1].comparison.gradient - gradient
    move, margin = float(gradient @ shift), (claim.ci_high - claim.ci_low) / 2
    if not claim.clear:
        # The rows themselves widen a robust interval, so the plain error stands for the one without them.
        error = np.sqrt(fit.dispersion) * np.linalg.norm(gradient @ fit.inverse_root)
        is_freed = abs(claim.estimate) < SURELY_CLEAR * max(error, margin / 2) and abs(move) > margin / 3
        return bool(is_freed and abs(claim.estimate + move) > SURELY_CLEAR * error)
    is_lost = (claim.estimate + move) * np.sign(claim.estimate) < margin
    return bool(is_lost or abs(move) > max(margin, MIN_CHANGE * abs(claim.estimate)))
