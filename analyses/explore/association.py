"""Correlations between numeric columns, and which columns have most to do with a target."""

from collections.abc import Sequence

import numpy as np

from kaiki import Data, InputError

from ..models.arrays import Floats
from ..models.columns import level_codes

BLOCK_CELLS = 1 << 18
MIN_ROWS = 3


def numbers(data: Data, name: str) -> Floats:
    values: Floats = data.frame[name].to_numpy(dtype=np.float64)
    return values


def present_values(values: Floats) -> Floats:
    missing = np.isnan(values)
    return values[~missing] if missing.any() else values


def choose_columns(
    data: Data, asked: Sequence[str], target: str | None, limit: int, most: int
) -> tuple[list[str], int]:
    """The numeric columns to draw, and how many there were to choose from.

    Those that were `asked` for come as they are. Otherwise they are the ones most related to the target, and then it.
    """
    if not 2 <= limit <= most:
        raise InputError(f"limit must be from 2 to {most}, not {limit}. More columns would be too small to read.")
    numeric = data.names("number")
    if asked:
        names = list(dict.fromkeys(data.column(name).name for name in asked))
        if len(names) > most:
            raise InputError(f"columns names {len(names)} columns, but at most {most} can be drawn.")
        for name in names:
            if name not in numeric or not data.frame[name].count():
                raise InputError(f'"{name}" cannot be drawn: it holds no numbers, or it is an identifier.')
        return names, len(names)
    names = [name for name in numeric if _varies(numbers(data, name))]
    others = [name for name in names if name != target]
    last = [target] if target in names else []
    if len(names) > limit:
        strength = _strengths(data, others, target) if target is not None else dict.fromkeys(others, 0.0)
        chosen = sorted(others, key=lambda name: -strength[name])[: limit - len(last)]
        others = [name for name in others if name in chosen]
    return others + last, len(names)


def correlations(columns: Sequence[Floats]) -> Floats:
    """Pearson's r for each pair, over the rows that have both. NaN where it is undefined."""
    means = np.array([present_values(column).mean() for column in columns])
    size = len(columns)
    counts, sums, squares, products = (np.zeros((size, size)) for _ in range(4))
    step = max(1024, BLOCK_CELLS // size)
    for start in range(0, len(columns[0]), step):
        block = np.array([column[start : start + step] for column in columns]) - means[:, None]
        missing = np.isnan(block)
        if missing.any():
            block[missing] = 0
            present = (~missing).astype(float)
            counts += present @ present.T
            sums += block @ present.T
            squares += block**2 @ present.T
        else:
            counts += block.shape[1]
            sums += block.sum(axis=1)[:, None]
            squares += np.einsum("ij,ij->i", block, block)[:, None]
        products += block @ block.T
    with np.errstate(divide="ignore", invalid="ignore"):
        variation = squares - sums**2 / counts
        variation[(variation <= 1e-12 * squares) | (counts < MIN_ROWS)] = np.nan
        result: Floats = np.clip((products - sums * sums.T / counts) / np.sqrt(variation * variation.T), -1, 1)
    return result


def _varies(values: Floats) -> bool:
    return bool(np.fmin.reduce(values) < np.fmax.reduce(values))


def _strengths(data: Data, names: list[str], target: str) -> dict[str, float]:
    """The share of variance that each column has in common with a numeric or categorical target."""
    numeric = data.columns[target].type == "number"
    outcome = numbers(data, target) if numeric else level_codes(data.frame[target])[0].astype(np.intp)
    known = ~np.isnan(outcome) if numeric else outcome >= 0
    strengths = dict.fromkeys(names, 0.0)
    for name in names:
        x, y = numbers(data, name), outcome
        if not (usable := known & ~np.isnan(x)).all():
            x, y = x[usable], y[usable]
        if len(x) < MIN_ROWS:
            continue
        x = x - x.mean()
        if numeric:
            y = y - y.mean()
            shared = (x @ y / (np.sqrt(y @ y) or 1.0)) ** 2
        else:
            shared = (np.bincount(y, x) ** 2 / np.maximum(np.bincount(y), 1)).sum()
        strengths[name] = float(shared / (x @ x or 1.0))
    return strengths
