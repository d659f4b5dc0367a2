"""The combinations of two inputs that the data lack."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from kaiki import SMALLEST_GROUP, count_people

from ...models.frame.frame import Frame
from ...numerics.arrays import Floats, Integers
from .inputs import Input

MAX_CELLS, MAX_BINS = 12_000, 12
# An empty cell says little of a number unless so many rows would fall there by chance.
EXPECTED_ROWS = 7


def unseen_combinations(inputs: Sequence[Input], sample: Frame, first: int) -> list[dict[str, Any]]:
    """For each pair of inputs, a table with 1 where no rows are. The first input has the index `first`.

    A number is cut into bins. Among people, a table never tells one person from none.
    """
    edges = [None if each.is_choice else _edges(each, sample) for each in inputs]
    codes = [_codes(each, cuts, sample) for each, cuts in zip(inputs, edges, strict=True)]
    sizes = [int(each.high) + 1 if cuts is None else len(cuts) + 1 for each, cuts in zip(inputs, edges, strict=True)]
    unseen, room = [], MAX_CELLS
    for i, j in sorted(combinations(range(len(inputs)), 2), key=max):
        if (cells := sizes[i] * sizes[j]) > room:
            continue
        counts = count_people(codes[i] * sizes[j] + codes[j], cells, sample.persons).reshape(sizes[i], sizes[j])
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
        is_empty = counts < (np.minimum(expected / 4, SMALLEST_GROUP) if sample.people else 1)
        if sample.people or not (inputs[i].is_choice and inputs[j].is_choice):
            is_empty &= expected >= EXPECTED_ROWS
        if is_empty.any():
            rows = ["".join(map(str, row)) for row in is_empty.astype(int)]
            cuts = [None if (own := edges[k]) is None else (own + inputs[k].day_zero).tolist() for k in (i, j)]
            unseen.append({"inputs": [first + i, first + j], "edges": cuts, "cells": rows})
            room -= cells
    return unseen


def starting_together(inputs: Sequence[Input], unseen: Sequence[dict[str, Any]]) -> list[Input]:
    """The inputs, with each category at its commonest level among those that occur beside the others' first values."""
    started = list(inputs)
    for index in reversed(range(len(inputs))):
        if not (levels := inputs[index].variable.levels):
            continue
        clashes = np.zeros(len(levels))
        for pair in (pair for pair in unseen if index in pair["inputs"]):
            side = 1 - pair["inputs"].index(index)
            other, edges = started[pair["inputs"][side]], pair["edges"][side]
            place = other.typical if edges is None else np.searchsorted(edges, other.start + other.day_zero, "right")
            clashes += np.array([list(row) for row in pair["cells"]]).take(int(place), axis=side) == "1"
        best = np.lexsort([-inputs[index].variable.counts, clashes])[0]
        started[index] = replace(inputs[index], typical=int(best))
    return started


def _edges(each: Input, sample: Frame) -> Floats:
    """Where each bin but the first begins: at stops of the slider, so that the bins hold about as many rows."""
    stops, values = np.array(each.stops), sample.variables[each.variable.name].values
    if len(stops) <= MAX_BINS:
        return stops[1:]
    bins = int(np.clip(np.sqrt(sample.rows / (2 * EXPECTED_ROWS)), 2, MAX_BINS))
    places = each.variable.in_units(np.quantile(values, np.arange(1, bins) / bins))
    return np.unique(stops[np.searchsorted(stops, places).clip(1, len(stops) - 1)])


def _codes(each: Input, edges: Floats | None, sample: Frame) -> Integers:
    values = sample.variables[each.variable.name].values
    if edges is None:
        return np.asarray(values.round(), dtype=np.int64)
    return np.searchsorted(each.as_values(edges), values, side="right")
