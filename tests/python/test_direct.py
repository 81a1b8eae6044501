"""The compiled module's own ways, on arrays that are long enough for the library to look at their keys."""

import inspect
import itertools
import pickle
import pydoc
import threading
from fractions import Fraction

import numpy as np
import pytest

import clsort
from keys import assert_equal, assert_same_bits, stable_order

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
# With an option of its own, a sorter describes each request in Python.
by_requests = clsort.Sorter(algorithm="host")
DTYPES = ["?", "i1", "u2", "i2", "f2", "i4", "f4", "u8", "i8", "f8", "m8[s]"]


def draw_numbers(random, size):
    spread = random.choice([1, 3, 12, 100, 3000, 2**20, 2**40])
    numbers = np.round(random.normal(size=size) * spread)
    numbers *= random.choice([1, 1, 2**15]) if spread < 100 else 1
    cuts = np.sort(random.integers(0, size + 1, random.choice([0, 1, 1, 2, 6])))
    if random.random() < 0.7:
        for part in np.split(numbers, cuts):
            part[:] = np.sort(part)[:: random.choice([1, 1, -1])]
    if random.random() < 0.2:
        few = size // random.integers(9, 60) + 1
        numbers[slice(few) if random.random() < 0.5 else slice(-few, None)] = random.choice(numbers, few)
    strays = random.integers(0, size, random.choice([0, 0, 1, size // 50]))
    numbers[strays] = random.normal(size=strays.size) * spread * random.choice([1, 1000])
    return numbers


def draw_keys(random, shape):
    """Runs, strays and repeats, in any dtype and layout."""
    numbers, dtype = draw_numbers(random, int(np.prod(shape))), np.dtype(random.choice(DTYPES))
    keys = numbers > 0 if dtype.kind == "b" else numbers.astype("f8" if dtype.kind == "f" else "i8").astype(dtype)
    if dtype.kind in "fm" and random.random() < 0.3:
        keys[random.integers(0, keys.size, 3)] = "NaT" if dtype.kind == "m" else [np.nan, -np.nan, -0.0]
    keys = keys.reshape(shape)
    layouts = [
        lambda: keys,
        lambda: keys,
        lambda: keys.copy("F"),
        lambda: np.repeat(keys, 2, -1)[..., ::2],
        lambda: np.flip(np.flip(keys).copy()),
        lambda: np.moveaxis(np.moveaxis(keys, 0, -1).copy(), -1, 0),
        lambda: keys.astype(dtype.newbyteorder()),
    ]
    return layouts[random.integers(len(layouts))]()


def draw_shape(random):
    size = int(2 ** random.uniform(7, 18.2 if random.random() < 0.2 else 14))
    others = [int(2 ** random.uniform(0, 6)) for _ in range(random.choice([0, 0, 1, 1, 2]))]
    return tuple(random.permutation([max(size // int(np.prod(others)), 1), *others]).tolist())


@pytest.mark.parametrize("seed", range(250))
def test_orders_and_selections(seed):
    random = np.random.default_rng(seed)
    keys = draw_keys(random, draw_shape(random))
    axis, way = random.choice([None, *range(-1, keys.ndim)]), {"descending": random.random() < 0.3}
    order = stable_order(keys, axis, **way)
    ordered, along = np.take_along_axis(keys, order, axis), axis or 0
    assert_equal(clsort.argsort(keys, axis, **way), order)
    assert_equal(clsort.sort(keys, axis, **way), ordered)
    assert_same_bits(clsort.sort(keys, axis, "stable", **way), ordered)

    length = order.shape[along]
    k = int(random.integers(1, length + 1) ** random.random())
    top, indices = clsort.top_k(keys, k, axis, **way)
    assert_equal(indices, order.take(range(k), along))
    assert_same_bits(top, ordered.take(range(k), along))

    kth = random.integers(-length, length, random.choice([1, 1, 2, 9])).tolist()
    edges = sorted({each % length + step for each in kth for step in (0, 1)})
    wanted = kth[0] if len(kth) == 1 else kth
    parting = clsort.argpartition(keys, wanted, axis, **way)
    assert_equal(np.sort(parting, along), np.sort(order, along))
    for parted in (clsort.partition(keys, wanted, axis, **way), np.take_along_axis(keys, parting, axis)):
        for part, right in zip(np.split(parted, edges, along), np.split(ordered, edges, along), strict=True):
            assert_equal(np.sort(part, along), np.sort(right, along))

    if axis is not None:
        other = draw_keys(random, keys.shape)
        for result, given in zip(clsort.sort_pairs(keys, other, axis, **way), (keys, other), strict=True):
            assert_same_bits(result, np.take_along_axis(given, order, axis))
        second = stable_order(other, axis)
        both = np.take_along_axis(second, stable_order(np.take_along_axis(keys, second, axis), axis), axis)
        assert_equal(clsort.lexsort((other, keys), axis), both)


@pytest.mark.parametrize("seed", range(250))
def test_summaries_and_steps_equal_those_by_requests(seed):
    random = np.random.default_rng(1000 + seed)
    keys = draw_keys(random, draw_shape(random))
    axes = [None, tuple(random.permutation(keys.ndim)[: random.integers(1, 3)].tolist()), -1][random.integers(3)]
    line = keys[(0,) * (keys.ndim - 1)]
    rising, queries = np.sort(line), draw_keys(random, [(1,), (3,), (20, 40)][random.integers(3)])
    queries = queries if (queries.dtype.kind == "m") == (keys.dtype.kind == "m") else line[::-1]
    side, q = str(random.choice(["left", "right"])), [0.3, [[0, 0.95], [1, 0.25]], random.random(3)][seed % 3]
    calls = [
        lambda sorter: sorter.median(keys, axes, keepdims=seed % 2 == 0),
        lambda sorter: sorter.quantile(keys, q, axes),
        lambda sorter: sorter.nanquantile(keys, q, axes, method="midpoint"),
        lambda sorter: sorter.unique(keys, return_counts=True),
        lambda sorter: sorter.unique(keys, True, True),
        lambda sorter: sorter.searchsorted(rising, queries, side),
        lambda sorter: sorter.searchsorted(line, queries, side, line.argsort()),
        lambda sorter: sorter.searchsorted(clsort.sort(line, descending=True), queries, side, descending=True),
        lambda sorter: sorter.groups(line),
        lambda sorter: sorter.reduce_by_key(rising, np.arange(line.size, dtype="i2")),
        lambda sorter: sorter.gather(keys, np.arange(len(keys), dtype="i4")[::-2]),
    ]
    for call in calls:
        ours, others = call(clsort), call(by_requests)
        for each, other in zip(ours, others, strict=True) if isinstance(ours, tuple) else [(ours, others)]:
            assert_equal(each, other)
    assert_equal(clsort.searchsorted(rising, line, side), np.searchsorted(rising, line, side))
    assert_equal(clsort.unique(keys), np.unique(keys).astype(keys.dtype))


def test_lists_keep_their_values_and_dtypes():
    for numbers in (
        [3, 1],
        [3, 0.5],
        (2**53, 0.5),
        [2**63, 1],
        [True, False],
        [np.float32(2), 1.0],
        [[2, np.int64(1)], (0, np.float64(0.5))],
    ):
        assert_equal(clsort.sort(numbers), np.sort(numbers))
    with pytest.raises(TypeError, match="rounded"):
        clsort.sort([2**53 + 1, 0.5])
    with pytest.raises(ValueError, match="inhomogeneous"):
        clsort.sort([[1, 2], [3]])


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize("axis", [0, 1, -1])
def test_the_median_of_a_matrix(axis):
    matrix = np.matrix(np.arange(24.0).reshape(4, 6))
    assert_equal(clsort.median(matrix, axis), np.median(matrix, axis))


@pytest.mark.parametrize("dtype", ["f8", "f4", "f2", "i8", "m8[s]"])
@pytest.mark.parametrize("q", [Fraction(1, 2), Fraction(19, 20), Fraction(10**17 // 7, 10**17), Fraction(3**50, 2**80)])
def test_many_quantiles_are_rounded_once(dtype, q):
    random = np.random.default_rng(1)
    spread = {"f8": 80, "f4": 40, "f2": 6}.get(dtype, 25)
    keys = (random.normal(size=(2000, 2)) * 2.0 ** random.integers(-spread, spread, (2000, 2))).astype("f8")
    keys = keys.astype(dtype) if dtype[0] == "f" else (keys * 2**34).astype("i8").astype(dtype)
    found = clsort.quantile(keys, q, 1)
    for (low, high), result in zip(np.sort(keys.view("i8") if dtype[0] == "m" else keys).tolist(), found, strict=True):
        exact = Fraction(low) + q * (Fraction(high) - Fraction(low))
        if dtype[0] == "m":
            assert result.view("i8") == round(exact)
        else:
            errors = [
                abs(Fraction(float(np.nextafter(result, type(result)(way)))) - exact) for way in (-np.inf, np.inf)
            ]
            assert abs(Fraction(float(result)) - exact) <= min(errors)


def test_a_shortcut_passes_for_its_function():
    assert pickle.loads(pickle.dumps(clsort.sort)) is clsort.sort
    assert list(inspect.signature(clsort.sort).parameters)[:2] == ["a", "axis"]
    assert "sorts in place" in pydoc.render_doc(clsort.sort)
    assert clsort.searchsorted(side="right", v=1, a=[1, 2]) == 1
    for call in (lambda: clsort.sort([1], 0, axis=0), lambda: clsort.sort(axis=0), lambda: clsort.sort([1], axes=0)):
        with pytest.raises(TypeError, match="argument"):
            call()


def test_a_flag_is_read_once():
    class Fickle:
        def __init__(self):
            self.answers = iter([False, True])

        def __bool__(self):
            return next(self.answers)

    assert clsort.unique(np.arange(5000) % 2, Fickle()).tolist() == [0, 1]


@pytest.mark.filterwarnings("ignore:Setting the shape")
def test_another_thread_may_reshape_the_keys():
    keys, done = np.arange(2**16) % 1000, threading.Event()

    def reshape():
        for shape in itertools.takewhile(lambda _: not done.is_set(), itertools.cycle([(2**16,), (2, 4, 8, -1)])):
            keys.shape = shape

    thread = threading.Thread(target=reshape)
    thread.start()
    try:
        for _ in range(20):
            assert np.array_equal(clsort.unique(keys, return_inverse=True)[1].ravel(), np.arange(2**16) % 1000)
    finally:
        done.set()
        thread.join()


@pytest.mark.parametrize("seed", range(60))
def test_quick_quantiles_have_the_bits_of_the_exact_kernel(seed):
    random, shape = np.random.default_rng(seed), (500, 2)
    dtype = np.dtype(random.choice([each for each in DTYPES if each != "?"]))
    numbers = [
        random.normal(size=shape) * 2.0 ** random.integers(-30, 62),
        random.integers(-9, 9, shape) * 2.0 ** random.integers(-1074, 1000) * random.choice([1, 1, -0.0], shape),
        1 + random.integers(-5, 5, shape) * 2.0 ** random.choice([-52, -23, -10]),
    ]
    any_bits = random.integers(0, 256, (500, 2 * dtype.itemsize), "u1").view(dtype)
    keys = np.concatenate(
        [any_bits, *(each.astype(dtype if dtype.kind == "f" else "i8").astype(dtype) for each in numbers)]
    )
    for q in (0.0, 0.5, 0.25, 0.95, 1 / 3, random.random(), 1e-300, 1 - Fraction(1, 2**70), Fraction(2**89 + 1, 2**90)):
        assert_same_bits(clsort.quantile(keys, q, 1), by_requests.quantile(keys, q, 1))
