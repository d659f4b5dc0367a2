"""What the page would say without a few rows. Unusual ones are a caution only if leaving them out changes that."""

from dataclasses import replace

import numpy as np

from ..models.checks.influential import Influential
from ..models.comparisons.interactions import Interaction
from ..models.fits import Fit
from ..models.model import Model
from ..numerics.arrays import Floats, Integers
from ..numerics.limits import LIMITS
from .claim import Claim
from .fences import beyond_quartiles, few_outside

# A clear claim changes when its estimate leaves its interval and moves by this share, or is no longer apart from zero.
MIN_CHANGE = 0.25
# One that is not clear changes when its estimate lies this many standard errors from zero.
SURELY_CLEAR = 3.5


def with_sway(claims: list[Claim], model: Model) -> tuple[list[Claim], Model]:
    """Doubt the claims that a few rows make, and mark those that the influential rows sway.

    If they sway nothing, the searched model's check has passed.
    """
    fit = model.comparer.fit
    if not fit.has_residuals or fit.frame.weights is not None:
        return claims, model
    if fit.is_searched and fit.frame.rows <= LIMITS.averaged_rows:
        claims = [_without_rows_apart(claim, fit) for claim in claims]
    check = next((each for each in model.verdicts if isinstance(each, Influential) and each.found), None)
    if check is None:
        return claims, model
    # The comparisons may have left the rows out already, for their gaps.
    if len(rows := np.flatnonzero(np.isin(fit.frame.positions + 1, check.rows or []))):
        without = _Without(fit, rows)
        claims = [replace(claim, is_swayed=claim.is_adjusted and without.changes(claim)) for claim in claims]
        claims = [without.judged(claim) if claim.is_swayed and fit.is_searched else claim for claim in claims]
    if not fit.is_searched:
        return claims, model
    swayed = list(dict.fromkeys(claim.columns[0] for claim in claims if claim.is_swayed))
    matters = swayed or check.changes_the_fit(model.fit) or _spoil_the_score(check, model)
    verdict = replace(check, columns=swayed) if matters else Influential(found=False)
    verdicts = [verdict if each is check else each for each in model.verdicts]
    findings = [
        verdict.record if each.code == check.code else each
        for each in model.findings
        if each.code != check.code or verdict.found
    ]
    return claims, replace(model, verdicts=verdicts, checks=[each.record for each in verdicts], findings=findings)


def _spoil_the_score(check: Influential, model: Model) -> bool:
    """Whether the rows make most of the held-out error, which would otherwise be taken for overfitting."""
    held_out, rows = model.held_out, model.held_out.split.predicted
    squares = np.square(held_out.data.response.outcomes[0, rows] - held_out.means[-1])
    return bool(squares[np.isin(held_out.data.frame.positions[rows] + 1, check.rows or [])].sum() > squares.sum() / 2)


def _without_rows_apart(claim: Claim, fit: Fit) -> Claim:
    """A few rows that lie apart together hide one another from every test of a single row."""
    if not (claim.clear and claim.is_adjusted):
        return claim
    numbers = [each.values for each in fit.frame.variables.values() if each.column in claim.columns and each.can_bend]
    # The long tail of a skewed amount is not apart, as its logarithms show.
    logarithms = (np.log(values) if values.min() > 0 else values for values in numbers)
    rows = few_outside(np.minimum(beyond_quartiles(numbers), beyond_quartiles(logarithms)))
    if not len(rows):
        return claim
    without = _Without(fit, rows)
    return without.judged(_without_weak_side(claim, without))


def _without_weak_side(claim: Claim, without: "_Without") -> Claim:
    """Of a single turn, only the surer side is told if the other is the work of the rows that are left out."""
    if claim.kind != "link" or claim.association.shape != "turns":
        return claim
    other = next(leg for leg in claim.association.legs if leg is not claim.comparison)
    if without.judged(replace(claim, comparison=other, estimate=other.estimate)).clear:
        return claim
    return replace(claim, source=replace(claim.association, shape="partly", legs=(claim.comparison,)))


def _gradient(claim: Claim) -> Floats:
    own = claim.comparison.gradient
    return claim.source.extremes[1].comparison.gradient - own if isinstance(claim.source, Interaction) else own


class _Without:
    """A fit with some rows left out, by one Newton step."""

    def __init__(self, fit: Fit, rows: Integers) -> None:
        self.fit, root = fit, fit.inverse_root
        self.whitened = np.hstack([root.T @ block for _, block in fit.matrix.arrays(rows)]) * np.sqrt(
            fit.variances[rows]
        )
        # A term that only these rows inform stays where it is, and has no precision left.
        self.inverse_room = np.linalg.inv((1 + 1e-8) * np.eye(len(rows)) - self.whitened.T @ self.whitened)
        self.errors = fit.pearson[rows]
        self.dispersion = fit.dispersion
        if fit.family.has_dispersion:
            degrees, removed = fit.residual_degrees_of_freedom, float(self.errors @ self.inverse_room @ self.errors)
            self.dispersion = max(fit.dispersion * degrees - removed, 0) / max(degrees - len(rows), 1)

    def move(self, claim: Claim) -> tuple[float, float]:
        """How far the estimate moves, and its plain standard error, since the rows themselves widen a robust one."""
        direction = _gradient(claim) @ self.fit.inverse_root
        pulls = direction @ self.whitened
        variance = direction @ direction + pulls @ self.inverse_room @ pulls
        return float(-pulls @ self.inverse_room @ self.errors), float(np.sqrt(self.dispersion * variance))

    def changes(self, claim: Claim) -> bool:
        (move, error), margin = self.move(claim), (claim.ci_high - claim.ci_low) / 2
        if not claim.clear:
            is_freed = abs(claim.estimate) < SURELY_CLEAR * max(error, margin / 2) and abs(move) > margin / 3
            return is_freed and abs(claim.estimate + move) > SURELY_CLEAR * error
        is_lost = (claim.estimate + move) * np.sign(claim.estimate) < margin
        return bool(is_lost or abs(move) > max(margin, MIN_CHANGE * abs(claim.estimate)))

    def judged(self, claim: Claim) -> Claim:
        """A clear claim is in doubt if it shrinks to what chance could give."""
        move, error = self.move(claim)
        left = (claim.estimate + move) * np.sign(claim.estimate)
        is_overturned = left < min((1 - MIN_CHANGE) * abs(claim.estimate), self.fit.covariance.critical_value * error)
        return replace(claim, clear=False, doubt="few_rows") if claim.clear and is_overturned else claim
