"""Each function beside NumPy's."""

from itertools import compress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import clsort
from keys import arrays, assert_equal, assert_same_bits, axes, places, shapes, sorters, stable_order

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
NEW_NUMPY = np.lib.NumpyVersion(np.__version__) >= "2.5.0"


@given(arrays(), st.booleans(), st.data())
def test_sort_and_argsort(array, descending, data):
    axis = data.draw(axes(array))
    before = array.copy()
    order = stable_order(array, axis, descending)
    expected = np.take_along_axis(array, order, axis)
    if NEW_NUMPY or not descending:
        assert_equal(expected, np.sort(array, axis, **({"descending": True} if descending else {})))
    for sorter in sorters(array):
        assert_equal(sorter.argsort(array, axis, descending=descending), order)
        assert_equal(sorter.sort(array, axis, descending=descending), expected)
        assert_same_bits(sorter.sort(array, axis, stable=True, descending=descending), expected)
    assert_same_bits(array, before)


@given(arrays(), st.data())
def test_out_of_any_layout_or_the_array_itself(array, data):
    axis = data.draw(st.integers(0, array.ndim - 1))
    expected = np.sort(array, axis)
    for dtype, function, right in [
        (array.dtype, clsort.sort, expected),
        ("i4", clsort.argsort, stable_order(array, axis)),
    ]:
        out = data.draw(arrays([np.dtype(dtype).newbyteorder("=")], array.shape).filter(lambda a: a.flags.writeable))
        assert function(array, axis, out=out) is out
        np.testing.assert_array_equal(out, right)
    if array.flags.writeable:
        assert_equal(clsort.sort(array, axis, out=array), expected)


@given(shapes, st.data())
def test_lexsort(shape, data):
    keys = data.draw(st.lists(arrays(shape=shape), min_size=1, max_size=3))
    axis = data.draw(st.integers(-len(shape), len(shape) - 1))
    directions = [data.draw(st.booleans()) for _ in keys]
    assert_equal(clsort.lexsort(keys, axis), np.lexsort([places(each, False) for each in keys], axis))
    expected = np.lexsort([places(*pair) for pair in zip(keys, directions, strict=True)], axis)
    assert_equal(clsort.lexsort(keys, axis, descending=directions), expected)


@pytest.mark.parametrize("count", [8, 9, 16, 23])
def test_lexsort_of_more_arrays_than_one_job_takes(count):
    keys = (np.random.default_rng(count).random((count, 3, 500)) < 0.1).astype("f4")
    assert_equal(clsort.lexsort(keys), np.lexsort(keys))


@given(arrays(), st.booleans(), st.data())
def test_top_k(array, descending, data):
    axis = data.draw(axes(array))
    k = data.draw(st.integers(0, array.size if axis is None else array.shape[axis]))
    order = stable_order(array, axis, descending).take(np.arange(k), axis)
    for sorter in sorters(array):
        keys, indices = sorter.top_k(array, k, axis, descending=descending)
        assert_equal(indices, order)
        assert_same_bits(keys, np.take_along_axis(array, order, axis))


@given(arrays(), st.tuples(st.booleans(), st.booleans(), st.booleans()), st.booleans(), st.data())
def test_unique(array, wanted, equal_nan, data):
    # NumPy has changed what an axis does to NaNs, and the shape of the inverse. Along one it puts float16's NaNs first.
    axis = data.draw(axes(array)) if (NEW_NUMPY and array.itemsize > 2) or (array == array).all() else None
    ours = clsort.unique(array, *wanted, axis, equal_nan=equal_nan)
    # Only when it is asked for indices does NumPy keep unequal NaNs apart and in order.
    theirs = compress(np.unique(array, True, True, True, axis, equal_nan=equal_nan), [True, *wanted])
    for mine, right in zip(ours if any(wanted) else [ours], theirs, strict=True):
        assert_equal(mine if NEW_NUMPY else mine.reshape(right.shape), right)


@given(arrays(["f4"]), st.booleans())
def test_bfloat16(wide, descending):
    array = wide.astype("f4").astype(pytest.importorskip("ml_dtypes").bfloat16)
    order = stable_order(array.astype("f4"), -1, descending)
    assert_equal(clsort.argsort(array, descending=descending), order)
    assert_same_bits(clsort.sort(array, stable=True, descending=descending), np.take_along_axis(array, order, -1))
    assert_equal(clsort.unique(array).astype("f4"), np.unique(array.astype("f4")))


@pytest.mark.parametrize("dtype", ["f8", "i4", "M8[s]"])
@pytest.mark.parametrize(("choice", "path"), [({}, "host"), ({"type": "all"}, "radix")])
def test_large_arrays_on_the_host_and_on_the_device(dtype, choice, path):
    sorter = clsort.Sorter(**choice)
    array = np.random.default_rng(1).integers(-50000, 50000, (3, 100001)).astype(dtype)
    if dtype != "i4":
        array[0, ::7] = "NaT" if dtype == "M8[s]" else np.nan
    for axis in (None, 1):
        assert_equal(sorter.sort(array, axis), np.sort(array, axis))
        assert clsort.last_path().startswith(path)
        assert_equal(sorter.argsort(array, axis), np.argsort(array, axis, "stable"))
        # NumPy rounds nothing at these shares.
        assert_equal(sorter.quantile(array[1:], [0.25, 0.5], axis), np.quantile(array[1:], [0.25, 0.5], axis))
    assert_equal(sorter.lexsort(array[1:]), np.lexsort(array[1:]))
    assert_equal(sorter.unique(array, return_counts=True)[1], np.unique(array, return_counts=True)[1])


@pytest.mark.parametrize("columns", [9, 16, 17, 300])
@pytest.mark.parametrize("rarity", [2, 30, 300])
def test_unique_rows_of_a_wide_table_whose_rows_differ_late(columns, rarity):
    table = (np.random.default_rng(columns).integers(0, rarity, (200, columns)) == 0).astype("f4")
    table[::3] = table[1]
    table[::5] *= -1
    for ours, theirs in zip(
        clsort.unique(table, True, True, True, 0), np.unique(table, True, True, True, 0), strict=True
    ):
        assert np.array_equal(ours.ravel(), theirs.ravel())
