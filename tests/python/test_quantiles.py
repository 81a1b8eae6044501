"""Medians and quantiles, beside exact rational arithmetic."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import clsort
from keys import NUMBERS, arrays, assert_equal, axes, sorters
from quantile_cases import HARD_FRACTIONS, KNOWN_QUANTILES, METHODS, any_q, methods, neighbours_of_any_bits, one_q

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def true_quantile(keys, q, method):
    """A Fraction, or a float that is not finite."""
    if (keys != keys).any():
        return math.nan
    ordered = sorted((keys.astype("i8") if keys.dtype.kind in "Mm" else keys).tolist())
    last = len(ordered) - 1
    position = Fraction(q * last) if method != "linear" and isinstance(q, float) else Fraction(q) * last
    low, high = math.floor(position), math.ceil(position)
    position = {"lower": low, "higher": high, "nearest": round(position), "midpoint": Fraction(low + high, 2)}.get(
        method, position
    )
    below, above = ordered[math.floor(position)], ordered[math.ceil(position)]
    if math.isinf(below) or math.isinf(above):
        return below + above
    return Fraction(below) + (Fraction(above) - Fraction(below)) * (position % 1)


def assert_nearest(result, true):
    if isinstance(true, float):
        assert result != result if math.isnan(true) else result == true
    elif result.dtype.kind in "biuMm":
        assert int(result.astype("i8") if result.dtype.kind in "Mm" else result) == round(true)
    else:
        error = abs(Fraction(float(result)) - true)
        for way in (-np.inf, np.inf):
            if np.isfinite(rival := np.nextafter(result, result.dtype.type(way))):
                is_even = result.tobytes()[0] % 2 == 0
                assert (error, not is_even) < (abs(Fraction(float(rival)) - true), True)


def assert_true_quantiles(results, array, q, axis, method):
    reduced = range(array.ndim) if axis is None else np.atleast_1d(axis)
    rows = np.moveaxis(array, reduced, range(-len(reduced), 0)).reshape(-1, math.prod(array.shape[i] for i in reduced))
    each_q = np.ravel(q).tolist()
    for one, found in zip(each_q, np.reshape(results, (len(each_q), len(rows))), strict=True):
        for row, result in zip(rows, found, strict=True):
            assert_nearest(result, true_quantile(row, one, method))


def reductions(array):
    return axes(array) | st.lists(st.integers(0, array.ndim - 1), min_size=1, unique=True).map(tuple)


@given(arrays(), any_q, methods, st.booleans(), st.data())
def test_results_are_true_values_rounded_once(array, q, method, keepdims, data):
    assume(array.size > 0)
    axis = data.draw(reductions(array))
    shape = np.zeros(array.shape).sum(axis, keepdims=keepdims).shape
    for sorter in sorters(array):
        medians = sorter.median(array, axis, keepdims=keepdims)
        quantiles = sorter.quantile(array, q, axis, method=method, keepdims=keepdims)
        assert (medians.shape, quantiles.shape) == (shape, np.shape(q) + shape)
        assert_true_quantiles(medians, array, 0.5, axis, "linear")
        assert_true_quantiles(quantiles, array, q, axis, method)


@pytest.mark.parametrize("dtype", ["f8", "f4", "f2", "i8", "i4"])
def test_many_rows_of_any_bits(dtype):
    array = neighbours_of_any_bits(dtype)
    for q in HARD_FRACTIONS:
        assert_true_quantiles(clsort.quantile(array, q, 1), array, q, 1, "linear")


@pytest.mark.parametrize(("keys", "dtype", "q", "right"), KNOWN_QUANTILES)
def test_known_quantiles(keys, dtype, q, right):
    assert clsort.quantile(np.array(keys, dtype), q).tolist() == right


@pytest.mark.parametrize("method", ["lower", "higher", "nearest", "midpoint"])
def test_methods_that_jump_do_so_where_numpy_does(method):
    q = np.arange(101) / 100
    for keys in (np.arange(11), np.arange(101)):
        assert_equal(clsort.quantile(keys, q, method=method), np.quantile(keys, q, method=method))


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.5.0", reason="earlier NumPys chose other dtypes")
@pytest.mark.parametrize("dtype", [*NUMBERS, "m8[s]"])
def test_dtypes_are_those_of_numpy(dtype):
    keys = np.array([1, 5, 3], dtype)
    assert_equal(clsort.median(keys), np.median(keys))
    for q in [0.5, 1, [0.5], [0, 1], np.float32(0.5), np.float64(0.5), np.array([0.5], "f4")]:
        for method in ("linear", "midpoint", "lower"):
            assert_equal(clsort.quantile(keys, q, method=method), np.quantile(keys, q, method=method))


def test_out_gets_a_value_that_is_rounded_once():
    out = np.zeros(1, "f4")
    assert clsort.quantile([1, 1 + 2**-23], [Fraction(1, 2) + Fraction(1, 2**90)], out=out) is out
    assert out[0] == 1 + 2**-23
    with np.errstate(over="ignore"):
        assert clsort.median([np.finfo("f8").max] * 2, out=out)[0] == np.inf


def test_no_keys_give_what_numpy_gives():
    assert np.isnan(clsort.median([]))
    assert clsort.quantile([1, 2], []).shape == (0,)


def test_bfloat16():
    keys = np.array([1, 1 + 2**-7, -3e38, 3e38], pytest.importorskip("ml_dtypes").bfloat16)
    assert (clsort.median(keys), clsort.median(keys[2:]), clsort.median(keys).dtype) == (1, 0, keys.dtype)
    assert clsort.quantile(keys[:2], 0.5 + 2**-40) == keys[1]


@pytest.mark.parametrize("method", METHODS)
def test_each_method_means_what_it_does_in_numpy(method):
    q = np.arange(101)
    for count in (1, 2, 5, 10, 11, 100):
        keys = np.random.default_rng(count).permutation(count) ** 2.0
        # Before NumPy 2, this method broke its ties the other way.
        if method != "closest_observation" or np.lib.NumpyVersion(np.__version__) >= "2.1.0":
            theirs = np.percentile(keys, q, method=method)
            np.testing.assert_allclose(clsort.percentile(keys, q, method=method), theirs, atol=1e-9)
            np.testing.assert_allclose(clsort.quantile(keys, q / 100, method=method), theirs, atol=1e-9)


@given(arrays(["f4", "f8", "i2", "m8[D]"]), one_q, st.sampled_from(METHODS), st.data())
def test_nans_are_left_out(array, q, method, data):
    assume(array.size > 0)
    axis = data.draw(st.integers(0, array.ndim - 1))
    rows = np.moveaxis(array, axis, -1).reshape(-1, array.shape[axis])
    numbers = [row[row == row] if (row == row).any() else row for row in rows]
    ours = clsort.nanquantile(array, q, axis, method=method)
    np.testing.assert_array_equal(np.ravel(ours), [clsort.quantile(row, q, method=method) for row in numbers])
    np.testing.assert_array_equal(np.ravel(clsort.nanmedian(array, axis)), [clsort.median(row) for row in numbers])
