"""The jobs around a sort, on the host, from host memory on a device, and in a device's memory."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clsort
from keys import arrays, places, stable_order

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
few = settings(max_examples=settings().max_examples // 3)


def rows(way, size=None, dtypes=None):
    return arrays(dtypes or way.dtypes, st.tuples(st.integers(0, 300)) if size is None else (size,), way.layouts)


def assert_values(ours, theirs):
    np.testing.assert_array_equal(ours, theirs)
    assert (ours.shape, ours.dtype.newbyteorder("=")) == (theirs.shape, theirs.dtype.newbyteorder("="))


@few
@given(st.data(), st.booleans(), st.booleans())
def test_pairs_by_two_keys(way, data, descending, in_place):
    first = data.draw(rows(way))
    second = data.draw(rows(way, len(first)))
    values = np.arange(3 * len(first), dtype="f4").reshape(-1, 3)
    order = np.lexsort([places(second, False), places(first, descending)])
    given_arrays = [way.put(each.copy() if in_place else each) for each in (first, second, values)]
    keys, moved = way.sorter.sort_pairs(
        tuple(given_arrays[:2]), given_arrays[2], descending=[descending, False], in_place=in_place
    )
    for ours, argument, before in zip([*keys, moved], given_arrays, [first, second, values], strict=True):
        assert_values(way.get(ours), before[order])
        assert_values(way.get(argument), before[order] if in_place else before)


def test_no_pairs_may_have_any_strides(way):
    keys, values = way.put(np.zeros(0)), way.put(np.zeros((0, 3), "f4"))
    assert way.sorter.sort_pairs(keys, values, in_place=True)[1].shape == (0, 3)


def test_pairs_along_an_axis(way):
    keys, values = np.array([[3.0, 1], [2, 5], [1, 4]]), np.arange(6).reshape(3, 2)
    ordered, moved = way.sorter.sort_pairs(way.put(keys), way.put(values), 0)
    assert (way.get(ordered).tolist(), way.get(moved).tolist()) == ([[1, 1], [2, 4], [3, 5]], [[4, 1], [2, 5], [0, 3]])


@few
@given(st.data(), st.booleans())
def test_ragged_segments(way, data, descending):
    array = data.draw(rows(way))
    offsets = sorted(data.draw(st.lists(st.integers(0, len(array)), min_size=2, max_size=6)))
    order, best = np.arange(len(array)), np.full((len(offsets) - 1, 2), -1)
    for segment, (begin, end) in enumerate(itertools.pairwise(offsets)):
        order[begin:end] = begin + stable_order(array[begin:end], 0, descending)
        best[segment, : end - begin] = order[begin:end][:2]
    keys, how = way.put(array), {"descending": descending, "offsets": offsets}
    assert_values(way.get(way.sorter.sort(keys, **how)), array[order])
    assert_values(way.get(way.sorter.argsort(keys, **how)), order)
    assert_values(way.get(way.sorter.sort_pairs(keys, way.put(np.arange(len(array))), **how)[1]), order)
    assert_values(way.get(way.sorter.top_k(keys, 2, **how)[1]), best)


@pytest.mark.parametrize(
    ("count", "extent"), [*itertools.product([0, 3], [{"offsets": [0, 0]}, {"live_count": 0}]), (0, {"offsets": [0]})]
)
def test_jobs_with_nothing_to_do_still_end(way, extent, count):
    keys, sorter = way.put(np.arange(count, 0.0, -1)), way.sorter
    assert (way.get(sorter.top_k(keys, 2, **extent)[1]) == -1).all()
    assert way.get(sorter.at_ranks(keys, [], **extent)).size == 0
    assert way.get(sorter.sort_pairs(keys, keys, **extent)[1]).tolist() == way.get(keys).tolist()
    assert way.get(sorter.argsort(keys, **extent)).tolist() == list(range(count))
    assert way.get(sorter.searchsorted(keys, [], live_count=0)).size == 0
    assert way.get(sorter.groups(keys, live_count=0)[2]) == way.get(sorter.scan(keys, live_count=0)[1]) == 0


@few
@given(st.data(), st.booleans())
def test_ranks_and_gathers(way, data, descending):
    array = data.draw(rows(way).filter(len))
    ranks = data.draw(st.lists(st.integers(0, len(array) - 1), max_size=4))
    expected = array[stable_order(array, 0, descending)][ranks]
    assert_values(way.get(way.sorter.at_ranks(way.put(array), ranks, descending=descending)), expected)
    assert_values(way.get(way.sorter.gather(way.put(array), ranks)), array[ranks])


@few
@given(st.data())
def test_groups_and_reductions(way, data):
    array = data.draw(rows(way))
    ranks = places(array, False)
    starts = np.flatnonzero(np.diff(ranks, prepend=-1))
    values = data.draw(rows(way, len(array), ["i4", "i1"]))
    distinct, edges, number = map(way.get, way.sorter.groups(way.put(array)))
    assert_values(distinct, array[starts])
    assert (edges.tolist(), number.tolist()) == ([*starts, len(array)], [len(starts)])
    assert_values(way.get(way.sorter.reduce_by_key(way.put(array), None, "count")[1]), np.diff(edges))
    for name, function in {"sum": np.add, "min": np.minimum, "max": np.maximum}.items():
        results = way.sorter.reduce_by_key(way.put(array), way.put(values), name)[1]
        assert_values(way.get(results), function.reduceat(values, starts))


def test_a_float_sum_is_as_accurate_as_a_pairwise_one_and_the_same_everywhere(way):
    values = np.random.default_rng(1).random(1_000_003, "f4")
    keys = (np.arange(len(values)) >= 77).astype("i4")
    sums = way.get(way.sorter.reduce_by_key(way.put(keys), way.put(values))[1])
    assert sums[1] == pytest.approx(math.fsum(values[77:].tolist()), rel=2e-7)
    assert sums.tobytes() == clsort.reduce_by_key(keys, values)[1].tobytes()
    assert way.get(way.sorter.scan(way.put(values))[0]).tobytes() == clsort.scan(values)[0].tobytes()


@few
@given(st.data(), st.booleans())
def test_scans(way, data, inclusive):
    array = data.draw(rows(way, dtypes=["?", "i4", "u8"]))
    sums = np.cumsum(np.concatenate([np.zeros(1, array.dtype), array]))
    ours, total = way.sorter.scan(way.put(array), inclusive=inclusive)
    assert_values(way.get(ours), sums[1:] if inclusive else sums[:-1])
    assert_values(way.get(total), sums[-1:])


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("count", [22, 1000, 300_001])
def test_a_scan_of_floats_follows_its_numbers(way, dtype, count):
    random = np.random.default_rng(count)
    for signs in ([0, 1], [0, 0, 1, 1, -1]):
        for sizes in (0.1, 10 ** random.uniform(-6, 6, count)):
            numbers = (random.choice(signs, count) * sizes).astype(dtype)
            (before, total), (through, same) = (
                map(way.get, way.sorter.scan(way.put(numbers), inclusive=each)) for each in (False, True)
            )
            assert np.concatenate([before[1:], total]).tobytes() == through.tobytes()
            assert (before[:1].tobytes(), same) == (bytes(numbers.itemsize), total)
            assert (through >= before)[numbers >= 0].all()
            assert (through <= before)[numbers <= 0].all()
            assert through.tobytes() == clsort.scan(numbers, inclusive=True)[0].tobytes()
            for end in (count // 3, count):
                terms = numbers[:end].tolist()
                bound = end.bit_length() * np.finfo(dtype).eps / 2 * math.fsum(map(abs, terms))
                assert abs(float(through[end - 1]) - math.fsum(terms)) <= bound


def test_a_scan_stays_level_at_zeros_and_keeps_their_sign(way):
    sums = way.get(way.sorter.scan(way.put(np.array([0.1] * 13 + [0.0] * 9)), inclusive=True)[0])
    assert len(set(sums[12:])) == 1
    sums = way.get(way.sorter.scan(way.put(np.array([-0.0, -0.0, 2])), inclusive=True)[0])
    assert np.signbit(sums).tolist() == [True, True, False]


def test_counts_stay_where_they_are_made(way):
    counts = way.put(np.array([2, 0, 1, 1], "i4"))
    firsts, total = way.sorter.scan(counts, out=counts)
    assert (firsts is counts, way.get(counts).tolist()) == (True, [0, 2, 2, 3])
    cells = way.sorter.sort(way.put(np.array([4, 1, 4, 2, 0, 0], "i4")), live_count=total)
    assert way.get(cells).tolist() == [1, 2, 4, 4, 0, 0]
    distinct, lengths, number = way.sorter.reduce_by_key(cells, None, "count", size=4, live_count=total)
    assert (way.get(distinct).tolist(), way.get(lengths).tolist()) == ([1, 2, 4, 0], [1, 1, 2, 0])
    assert way.get(way.sorter.dense_starts(distinct, 5, live_count=number)).tolist() == [0, 0, 1, 2, 2, 3]
