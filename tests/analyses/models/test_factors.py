"""Triangular factors."""

import numpy as np
import pytest

from kaiki.analyses.models.matrix.factors import inverse_triangle, triangle


@pytest.mark.parametrize("rows", [3, 6, 7, 20])
@pytest.mark.parametrize("diagonals_below", [0, 1])
def test_the_short_cut_for_a_triangular_matrix_gives_what_qr_does(rows, diagonals_below):
    matrix = np.triu(np.random.default_rng(0).normal(size=(rows, 6)), -diagonals_below)
    assert np.array_equal(triangle(matrix), np.linalg.qr(matrix, mode="r"))


def test_a_large_triangle_is_inverted_by_halves():
    factor = np.linalg.qr(np.random.default_rng(0).normal(size=(300, 131)), mode="r")
    np.testing.assert_allclose(inverse_triangle(factor) @ factor, np.eye(131), atol=1e-12)
