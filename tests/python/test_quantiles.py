"""Medians and quantiles, beside exact rational arithmetic."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import clsort
from keys import NUMBERS, arrays, assert_equal, axes, sorters
from quantile_cases import HARD_FRACTIONS, KNOWN_QUANTILES, METHODS, any_q, methods, neighbours_of_any_bits, one_q

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def true_position(count, q, method):
    """From 0, by Hyndman and Fan's definitions and NumPy's."""
    gaps, share, half = q * (count - 1), q * count, Fraction(1, 2)
    return {
        "linear": gaps,
        "lower": math.floor(gaps),
        "higher": math.ceil(gaps),
        "nearest": round(gaps),
        "midpoint": (math.floor(gaps) + math.ceil(gaps)) * half,
        "inverted_cdf": math.ceil(share) - 1,
        "averaged_inverted_cdf": (math.ceil(share) - 1 + math.floor(share)) * half,
        "closest_observation": round(share) - 1,
        "interpolated_inverted_cdf": share - 1,
        "hazen": share - half,
        "weibull": share + q - 1,
        "median_unbiased": share + (q + 1) / 3 - 1,
        "normal_unbiased": share + q / 4 + Fraction(3, 8) - 1,
    }[method]


def true_quantile(keys, q, method):
    """A Fraction, or a float that is not finite."""
    if (keys != keys).any():
        return math.nan
    ordered = sorted((keys.astype("i8") if keys.dtype.kind in "Mm" else keys).tolist())
    position = min(max(true_position(len(ordered), q, method), 0), len(ordered) - 1)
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
    (q, meant), axis = q, data.draw(reductions(array))
    shape = np.zeros(array.shape).sum(axis, keepdims=keepdims).shape
    for sorter in sorters(array):
        medians = sorter.median(array, axis, keepdims=keepdims)
        quantiles = sorter.quantile(array, q, axis, method=method, keepdims=keepdims)
        assert (medians.shape, quantiles.shape) == (shape, np.shape(q) + shape)
        assert_true_quantiles(medians, array, Fraction(1, 2), axis, "linear")
        assert_true_quantiles(quantiles, array, meant, axis, method)


@pytest.mark.parametrize("dtype", ["f8", "f4", "f2", "i8", "i4"])
def test_many_rows_of_any_bits(dtype):
    array = neighbours_of_any_bits(dtype)
    for q in HARD_FRACTIONS:
        assert_true_quantiles(clsort.quantile(array, q, 1), array, Fraction(str(q)), 1, "linear")


@pytest.mark.parametrize(("keys", "dtype", "q", "right"), KNOWN_QUANTILES)
def test_known_quantiles(keys, dtype, q, right):
    assert clsort.quantile(np.array(keys, dtype), q).tolist() == right


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [1, 2, 11, 100, 101, 298])
def test_a_float_means_the_fraction_that_it_was_rounded_from(method, count):
    keys = 4.0 ** np.arange(count)
    for parts in {10, 100, max(count - 1, 1), count, count + 1}:
        meant = [Fraction(each, parts) for each in range(parts + 1)]
        right = clsort.quantile(keys, meant, method=method)
        assert_true_quantiles(right[::7], keys, meant[::7], None, method)
        for dtype in ("f8", "f4"):
            assert_equal(clsort.quantile(keys, np.linspace(0, 1, parts + 1, dtype=dtype), method=method), right)
            assert_equal(clsort.percentile(keys, np.linspace(0, 100, parts + 1, dtype=dtype), method=method), right)


@pytest.mark.parametrize(("dtype", "count"), [("f2", 300), ("f4", 1_000_004), ("f8", 3_000_018)])
def test_a_position_that_is_whole_within_the_rounding_of_q_is_that_key(dtype, count):
    ranks = np.random.default_rng(1).integers(0, count, 200)
    for method in ("linear", "lower", "higher"):
        assert (clsort.quantile(np.arange(count), (ranks / (count - 1)).astype(dtype), method=method) == ranks).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [4, 11, 3001])
def test_results_rise_with_q(method, count):
    every_half = np.arange(np.float16(1).view("u2") + 1, dtype="u2").view("f2")[-4000:]
    around = [
        (np.linspace(0, 1, 31, dtype=f"f{size}")[1:-1].view(f"i{size}")[:, None] + np.arange(-4, 5, dtype=f"i{size}"))
        .ravel()
        .view(f"f{size}")
        for size in (4, 8)
    ]
    for q in [every_half, *around]:
        assert (np.diff(clsort.quantile(np.arange(count) ** 3, q, method=method)) >= 0).all()


def test_methods_that_jump_do_so_at_the_meant_rank():
    assert clsort.quantile(np.arange(11), np.float32(0.7), method="lower") == 7
    assert clsort.percentile(np.arange(1, 101), 7, method="inverted_cdf") == 7


def test_a_fraction_of_any_length():
    assert clsort.quantile([0, 1e308], Fraction(1, 10**400)) == float(Fraction(1e308) / 10**400)
    assert clsort.quantile([1, 4], Fraction(10**3000, 3 * 10**3000 + 1)) == 2
    assert clsort.quantile([1, 1 + 2**-52], Fraction(1, 2) + Fraction(1, 10**2000)) > 1
    assert clsort.quantile([0, 1], Decimal("1e-999999999"), method="higher") == 1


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


def test_only_a_median_is_cut_short_to_fit_out():
    keys, out = np.array([[1, 2], [-2, -1], [2**60 + 1, 2**60 + 2]]), np.zeros(3, int)
    assert clsort.median(keys, 1, out=out).tolist() == [1, -1, 2**60 + 1]
    assert clsort.median(keys[:2] * 1.0, 1, out=out[:2]).tolist() == [1, -1]
    with pytest.raises(TypeError, match="out has the dtype"):
        clsort.quantile(keys, 0.5, 1, out=out)


def test_no_keys_and_no_rows():
    assert np.isnan(clsort.median([]))
    assert clsort.quantile([1, 2], []).shape == (0,)
    assert clsort.nanquantile(np.zeros((0, 5)), [0.1, 0.2], axis=1).shape == (2, 0)
    assert_equal(clsort.nanquantile(np.zeros((0, 5), "f4"), [0.1, 0.2], axis=0), np.full((2, 5), np.nan))
    with pytest.raises(IndexError, match="no keys"):
        clsort.quantile([], 0.5)


def test_bfloat16():
    keys = np.array([1, 1 + 2**-7, -3e38, 3e38], pytest.importorskip("ml_dtypes").bfloat16)
    assert (clsort.median(keys), clsort.median(keys[2:]), clsort.median(keys).dtype) == (1, 0, keys.dtype)
    assert clsort.quantile(keys[:2], 0.5 + 2**-40, out=np.zeros((), keys.dtype)) == keys[1]
    assert_equal(clsort.quantile(np.array([256, 258], keys.dtype), 0.5), np.float32(257))
    assert_equal(clsort.quantile(np.arange(11), keys.dtype.type(0.7)), np.float64(7))


@pytest.mark.parametrize("method", METHODS)
def test_each_method_means_what_it_does_in_numpy(method):
    # Binary fractions, which NumPy's arithmetic does not move off a key.
    q = np.arange(129) / 128 * 100
    for count in (1, 2, 5, 16, 17, 100):
        keys = np.random.default_rng(count).permutation(count) ** 2.0
        # Before NumPy 2, this method broke its ties the other way.
        if method != "closest_observation" or np.lib.NumpyVersion(np.__version__) >= "2.1.0":
            theirs = np.percentile(keys, q, method=method)
            np.testing.assert_allclose(clsort.percentile(keys, q, method=method), theirs, atol=1e-9)
            np.testing.assert_allclose(clsort.quantile(keys, q / 100, method=method), theirs, atol=1e-9)


@given(arrays(["f4", "f8", "i2", "m8[D]"]), one_q, st.sampled_from(METHODS), st.data())
def test_nans_are_left_out(array, q, method, data):
    assume(array.size > 0)
    (q, _), axis = q, data.draw(st.integers(0, array.ndim - 1))
    rows = np.moveaxis(array, axis, -1).reshape(-1, array.shape[axis])
    numbers = [row[row == row] if (row == row).any() else row for row in rows]
    ours = clsort.nanquantile(array, q, axis, method=method)
    np.testing.assert_array_equal(np.ravel(ours), [clsort.quantile(row, q, method=method) for row in numbers])
    np.testing.assert_array_equal(np.ravel(clsort.nanmedian(array, axis)), [clsort.median(row) for row in numbers])
