"""Triangular factors."""

import numpy as np
import pytest

from kaiki.analyses.models.matrix.factors import (
    dependent_columns,
    inverse_triangle,
    rough_factor_from_products,
    triangle,
)
from kaiki.analyses.models.matrix.model_matrix import ROUGH_NOISE


@pytest.mark.parametrize("rows", [3, 6, 7, 20])
@pytest.mark.parametrize("diagonals_below", [0, 1])
def test_the_short_cut_for_a_triangular_matrix_gives_what_qr_does(rows, diagonals_below):
    matrix = np.triu(np.random.default_rng(0).normal(size=(rows, 6)), -diagonals_below)
    assert np.array_equal(triangle(matrix), np.linalg.qr(matrix, mode="r"))


def test_a_large_triangle_is_inverted_by_halves():
    factor = np.linalg.qr(np.random.default_rng(0).normal(size=(300, 131)), mode="r")
    np.testing.assert_allclose(inverse_triangle(factor) @ factor, np.eye(131), atol=1e-12)


@pytest.mark.parametrize("is_rough", [False, True])
@pytest.mark.parametrize("near_miss", [0, 1e-4])
def test_repeated_columns_are_found_and_one_that_is_merely_close_is_kept(is_rough, near_miss):
    columns = np.random.default_rng(0).normal(size=(400, 8))
    columns[:, 3] = (columns[:, 0] - columns[:, 2]) / np.sqrt(2)
    columns[:, 6] = columns[:, 5] + near_miss * columns[:, 6]
    factor = rough_factor_from_products(columns.T @ columns) if is_rough else triangle(columns)
    noise = np.full(8, ROUGH_NOISE if is_rough else 1e-14)
    assert dependent_columns(factor, noise, 400) == ([3] if near_miss else [3, 6])
