"""Correlations between numeric columns, and which columns have most to do with a target."""

from collections.abc import Sequence

import numpy as np

from kaiki import Data, InputError

from .arrays import Floats
from .columns import level_codes

BLOCK_CELLS = 1 << 18


def numbers(data: Data, name: str) -> Floats:
    values: Floats = data.frame[name].to_numpy(dtype=np.float64)
    return values


def present_values(values: Floats) -> Floats:
    missing = np.isnan(values)
    return values[~missing] if missing.any() else values


def choose_columns(data: Data, asked: Sequence[str], target: str | None, limit: int) -> tuple[list[str], int]:
    """The numeric columns to draw, with the target last, and how many there were to choose from."""
    if asked:
        names = list(dict.fromkeys(data.column(name).name for name in asked))
        if unfit := [name for name in names if name not in data.names("number")]:
            raise InputError(f'"{unfit[0]}" cannot be drawn: it is not a numeric column, or it is an identifier.')
        return names, len(names)
    names = [name for name in data.names("number") if data.frame[name].min() < data.frame[name].max()]
    target = None if target is None else data.column(target).name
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
        variation[(variation <= 1e-12 * squares) | (counts < 3)] = np.nan
        result: Floats = np.clip((products - sums * sums.T / counts) / np.sqrt(variation * variation.T), -1, 1)
    return result


def _strengths(data: Data, names: list[str], target: str) -> dict[str, float]:
    """The share of variance that each column has in common with a numeric or categorical target."""
    if data.columns[target].type == "number":
        y = numbers(data, target)
        return {name: float(np.nan_to_num(correlations([numbers(data, name), y])[0, 1] ** 2)) for name in names}
    codes, strengths = level_codes(data.frame[target])[0], {}
    for name in names:
        usable = (codes >= 0) & ~np.isnan(numbers(data, name))
        values, groups = numbers(data, name)[usable], codes[usable]
        centred = values - values.sum() / max(len(values), 1)
        between = (np.bincount(groups, centred) ** 2 / np.maximum(np.bincount(groups), 1)).sum()
        strengths[name] = float(between / (centred @ centred or 1.0))
    return strengths
