"""Each operation on blocks gives what numpy gives on the same rows."""

import numba
import numpy as np
import pytest

from reprec._core.simd import (
    ALL_LANES,
    LANES,
    add_rows,
    aligned_zeros,
    keep,
    lanes_below,
    load,
    outer,
    prefetch,
    row_totals,
    spread,
    store,
    total,
)


@pytest.fixture(params=[np.float32, np.float64])
def rows(request):
    """Six rows of small whole numbers, on which float arithmetic is exact in any order."""
    return np.random.default_rng(0).integers(1, 50, (6, LANES)).astype(request.param)


@numba.njit
def copy_rows(source, out):
    prefetch(source, (0, LANES), 0)
    store(out, (2 * LANES, 0), 3, load(source, (LANES, 4 * LANES), 5))


@numba.njit
def arithmetic(rows, out):
    two, one = load(rows, (0, LANES), 0), load(rows, 2 * LANES, 0)
    store(out, (0, LANES), 0, two + one)
    store(out, (2 * LANES, 3 * LANES), 0, one - two)
    store(out, (4 * LANES, 5 * LANES), 0, two * two * 0.5)
    store(out, 6 * LANES, 0, 3.0 / one)
    one += one
    store(out, 7 * LANES, 0, one)


@numba.njit
def products(rows, out):
    left, right = load(rows, (0, LANES), 0), load(rows, (2 * LANES, 3 * LANES, 4 * LANES), 0)
    store(out, 0, 0, row_totals(outer(left, right)))
    store(out, LANES, 0, add_rows(load(rows, 5 * LANES, 0), spread(rows, 7, right) * right))
    return total(load(rows, LANES, 0))


@numba.njit
def masked(rows, out, lanes, limit):
    store(out, (0, LANES), 0, keep(load(rows, (0, LANES), 0), lanes))
    return lanes_below(load(rows, 0, 0), limit)


def test_load_and_store_move_rows_from_any_offset(rows):
    source, out = rows.ravel(), np.zeros(4 * LANES, rows.dtype)
    copy_rows(source, out)
    wanted = np.zeros_like(out)
    wanted[2 * LANES + 3 :][:LANES] = source[LANES + 5 :][:LANES]
    wanted[3:][:LANES] = source[4 * LANES + 5 :][:LANES]
    np.testing.assert_array_equal(out, wanted)


def test_arithmetic_broadcasts_rows_and_numbers(rows):
    out = np.zeros((8, LANES), rows.dtype)
    arithmetic(rows, out)
    two, one = rows[:2], rows[2]
    wanted = np.vstack([two + one, one - two, two * two / 2, 3 / one, 2 * one])
    np.testing.assert_array_equal(out, wanted)


def test_products_and_totals_are_matrix_products(rows):
    out = np.zeros((2, LANES), rows.dtype)
    assert products(rows, out) == rows[1].sum()
    dots = (rows[:2] @ rows[2:5].T).ravel()
    np.testing.assert_array_equal(out[0], np.pad(dots, (0, LANES - len(dots))))
    np.testing.assert_array_equal(out[1], rows[5] + rows[0, 7:10] @ rows[2:5])


@pytest.mark.parametrize("lanes", [0, 1, 0b1000_0000_0010_0110, ALL_LANES])
def test_bit_k_of_a_mask_is_lane_k(rows, lanes):
    out, bits = np.zeros((2, LANES), rows.dtype), 2 ** np.arange(LANES)
    rows[0, 3] = np.nan
    limit = float(rows[0, 5])
    assert masked(rows, out, lanes, limit) == bits[rows[0] < limit].sum()
    np.testing.assert_array_equal(out, np.where(lanes & bits, rows[:2], 0))


@pytest.mark.parametrize("shape", [(1,), (3, 5), (2, 7, LANES)])
def test_aligned_zeros_start_on_a_cache_line(shape):
    zeros = aligned_zeros(shape, np.float32)
    assert zeros.shape == shape and zeros.dtype == np.float32 and not zeros.any()
    assert zeros.ctypes.data % 64 == 0
