"""Whether a page may call one link the strongest. The model and the plain data must both put it first."""

import numpy as np
import pandas as pd

from ..models.comparisons.comparison import Comparer
from ..models.frame.variables import Variable
from ..numerics.arrays import Floats, weighted
from .claim import Claim

# A link that has this share of another's size is tied with it.
TIED = 0.9
MAX_BINS, ROWS_PER_BIN = 10, 10


def leads_both_ways(claims: list[Claim], comparer: Comparer) -> bool:
    """Whether the first claim is ahead of the other clear or evident ones, and of every column in the plain data."""
    links = [claim for claim in claims if claim.kind != "interaction"]
    if not (links and links[0].clear):
        return False
    first, *others = links
    others = [claim for claim in others if first.columns[0] not in claim.columns]
    if any((claim.clear or claim.evident_in) and claim.importance > TIED * first.importance for claim in others):
        return False
    data = comparer.averager.data
    ranks = pd.DataFrame(np.atleast_2d(data.response.outcomes).T).rank().to_numpy().T
    own, *rivals = (
        _plain_strength(data.frame.variables[claim.association.variable], ranks, data.frame.fit_weights)
        for claim in (first, *others)
    )
    return own >= TIED * max(rivals, default=0)


def _plain_strength(variable: Variable, outcomes: Floats, weights: Floats | None) -> float:
    """The correlation ratio over its levels or bins, less what chance would give (Kelley 1935)."""
    values, rows = variable.values, len(variable.values)
    if variable.can_bend:
        bins = np.clip(rows // ROWS_PER_BIN, 3, MAX_BINS)
        # Ranks give a value that many rows share a bin of its own.
        values = np.ceil(pd.Series(values).rank(pct=True).to_numpy() * bins)
    codes = pd.factorize(values)[0]
    centred = outcomes - np.average(outcomes, axis=1, weights=weights, keepdims=True)
    sums = np.array([np.bincount(codes, weighted(outcome, weights)) for outcome in centred])
    sizes = np.bincount(codes, weights)
    explained = (np.square(sums) / sizes).sum() / (weighted(np.square(centred), weights).sum() or 1)
    by_chance = (len(sizes) - 1) * (1 - explained) / max(sizes.sum() - len(sizes), 1)
    return float(np.sqrt(max(explained - by_chance, 0)))
