"""Structured arrays, against NumPy's `order`."""

import numpy as np
import pytest

import clsort

DTYPES = {
    "pair": [("key", "u4"), ("value", "u4")],
    "key last": [("value", "f8"), ("key", "i8")],
    "packed": [("flag", "u1"), ("key", "f4"), ("mass", "f8"), ("half", "f2")],
    "aligned": np.dtype([("flag", "i1"), ("key", "i2"), ("mass", "f8")], align=True),
    "one field": [("key", "f8")],
    "many fields": [*((f"x{i}", "f4") for i in range(11)), ("key", "u2")],
    "subarray": [("position", "f4", 3), ("key", "i4"), ("alive", "?")],
    "texts": [("name", "S11"), ("key", "U3"), ("note", ">U2")],
    "nested": [("key", [("a", "i1"), ("b", "f4")]), ("inner", [("c", "u8"), ("d", "S1")])],
    "swapped": [("key", ">f8"), ("count", ">i2"), ("table", ">i4", (2, 2))],
    "titled": [(("Title", "key"), "i4"), ("other", "u1")],
    "widest": [("key", "u1"), ("rest", "u1", 255)],
}
TIMES = [("key", "M8[s]"), ("span", ">m8[ms]"), ("id", "u1")]


def fill(array, random, values):
    if array.dtype.names:
        for name in array.dtype.names:
            fill(array[name], random, values)
        return
    numbers = random.integers(-(values // 2), values - values // 2, array.shape)
    if array.dtype.kind == "b":
        array.view("u1")[...] = numbers % 3
    else:
        array[...] = numbers.astype(array.dtype)
    if array.dtype.char in "fdMm":
        for odd in (np.nan, -np.nan, -0.0) if array.dtype.kind == "f" else ("NaT",):
            array[random.random(array.shape) < 0.1] = odd


def records(dtype, shape, values=3):
    array = np.zeros(shape, dtype)
    fill(array, np.random.default_rng(array.size), values)
    return array


def assert_same(found, expected):
    """In every bit of every field."""
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    if found.dtype.names:
        for name in found.dtype.names:
            assert_same(found[name], expected[name])
    else:
        assert found.tobytes() == expected.tobytes()


def check(sorter, array, axis=-1, order="key", send=lambda array: array, fetch=lambda array: array):
    expected = np.argsort(array, axis, "stable", order)
    assert_same(fetch(sorter.argsort(send(array), axis, order=order)), expected)
    assert_same(fetch(sorter.sort(send(array), axis, order=order)), np.take_along_axis(array, expected, axis))


@pytest.mark.parametrize("dtype", [*DTYPES.values(), TIMES], ids=[*DTYPES, "times"])
def test_ties_fall_to_the_other_fields(dtype):
    for count, values in [(0, 3), (1, 3), (40, 3), (700, 2), (5000, 900), (70001, 3), (70001, 30000)]:
        check(clsort, records(dtype, count, values))
    names = np.dtype(dtype).names
    for order in (None, [], list(names[::-1]), names[-1:]):
        check(clsort, records(dtype, 3000), order=order)
    assert clsort.last_path() == "host"


@pytest.mark.parametrize("axis", [0, 1, 2, None])
def test_any_axis_and_layout(axis):
    array = records(DTYPES["packed"], (5, 300, 8))
    for each in (array, array[::-1, ::2], np.asfortranarray(array)):
        check(clsort, each, axis)


@pytest.mark.parametrize("name", ["pair", "many fields", "subarray"])
def test_rows_segments_and_out_in_each_place(way, name):
    sorter, send, fetch = way.sorter, way.put, way.get
    for shape, axis in [(3000, -1), ((30, 7), 0), ((30, 7), None)]:
        check(sorter, records(DTYPES[name], shape), axis, "key", send, fetch)
    array = records(DTYPES[name], 1000)
    expected = array.copy()
    for part in (expected[5:600], expected[600:900]):
        part[...] = part[np.argsort(part, kind="stable", order="key")]
    given, other = send(array.copy()), send(np.zeros_like(array))
    for out in (None, other, given):
        result = sorter.sort(given, order="key", out=out, offsets=[5, 600, 900], live_count=950)
        assert out is None or result is out
        assert_same(fetch(result), expected)


def test_each_named_field_has_its_direction(way):
    sorter, send, fetch = way.sorter, way.put, way.get
    array = records(DTYPES["packed"], 2000)
    columns = [array[name] for name in ("half", "flag", "mass", "key")]
    for descending, each in [(True, True), ([True, False], [False, False, False, True])]:
        found = sorter.argsort(send(array), order=["key", "mass"], descending=descending)
        assert_same(fetch(found), clsort.lexsort(columns, descending=each))


def test_nans_of_16_bits_come_last_though_numpy_puts_them_first():
    array = np.array([(np.nan, 0), (1, 1), (-np.inf, 2)], "f2,u1")
    assert clsort.argsort(array).tolist() == [2, 1, 0]


def test_fields_that_a_view_hides_are_not_lost():
    array, other = records(DTYPES["packed"], 500, 50), records(DTYPES["packed"], 501, 50)[1:]
    before, some = other.copy(), ["key", "half"]
    order = np.argsort(array[some], kind="stable")
    clsort.sort(array[some], out=other[some])
    assert_same(other[some], array[some][order])
    assert_same(other[["flag", "mass"]], before[["flag", "mass"]])
    expected = array[order]
    clsort.sort(array[some], out=array[some])
    assert_same(array, expected)


def test_a_view_of_the_key_keeps_ties_in_their_order(way):
    array = records(DTYPES["pair"], 3000, 40)
    given = way.put(array.copy())
    keys = given.view(given.dtype[["key"]])
    way.sorter.sort(keys, out=keys)
    assert_same(way.get(given), array[np.argsort(array["key"], kind="stable")])


def test_what_passes_a_cap_on_memory_goes_to_the_host():
    check(clsort.Sorter(type="all", device_memory=1 << 20), records(DTYPES["subarray"], 100000))
    assert clsort.last_path() == "host"


def test_overlapping_fields_hide_no_gap():
    dtype = np.dtype({"names": ["a", "b", "c"], "formats": ["u4"] * 3, "offsets": [0, 0, 4]})
    array, other = np.arange(8, 0, -1, "u4").view(dtype), np.zeros(4, dtype)
    clsort.sort(array[["a", "b"]], out=other[["a", "b"]])
    assert other.view("u4").tolist() == [2, 0, 4, 0, 6, 0, 8, 0]


def test_numbers_are_not_records():
    numbers = np.array([65536, -1, 2], "i4").view((np.int32, {"low": ("i2", 0), "high": ("i2", 2)}))
    assert clsort.argsort(numbers, live_count=3).tolist() == [1, 2, 0]
    for function in (clsort.sort, clsort.argsort):
        with pytest.raises(TypeError, match="list of directions"):
            function(np.arange(3), descending=[False])


def test_partitions_subclasses_and_numpys_place():
    array = records([("key", "i4"), ("mask", "u1")], 100, 50)
    expected = np.sort(array, order="key")
    assert clsort.partition(array, [3, -2], order="key")[3] == expected[3]
    assert array[clsort.argpartition(array, 7, order="key")[7]] == expected[7]
    with pytest.raises(ValueError, match="kth is 100"):
        clsort.partition(array, 100, order="key")
    found = clsort.sort(array.view(np.recarray), order="key")
    assert type(found) is np.recarray
    assert found.key.tolist() == expected["key"].tolist()
    with pytest.raises(TypeError, match="mask"):
        clsort.sort(np.ma.array(array, mask=array["key"] > 0), order="key")
    with clsort.patch_numpy():
        assert_same(np.sort(array, order="key"), expected)
        assert_same(np.unique(array), expected[np.r_[True, expected[1:] != expected[:-1]]])


@pytest.mark.parametrize("other", ["O", "c16", "S300"])
def test_other_records_go_to_numpy(other):
    array = np.array([(2, 5), (1, 7), (2, 3)], [("key", "i4"), ("other", other)])
    assert clsort.sort(array, order="key").tolist() == array[[1, 2, 0]].tolist()
    assert clsort.argsort(array, order="key").tolist() == [1, 2, 0]
    with pytest.raises(TypeError, match=r"cannot sort records that have .* NumPy refuses"):
        clsort.sort(array, out=array)


@pytest.mark.parametrize("way", ["queue"], indirect=True)
def test_a_device_refuses_them(way):
    with pytest.raises(TypeError, match="records that have a field of the dtype complex128"):
        clsort.sort(way.put(np.zeros(3, "i4,c16")))


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"order": "kee"}, "'kee', which is no field"),
        ({"order": ["key", "key"]}, "did before"),
        ({"order": 1}, "must be the name"),
        ({"order": "key", "descending": [True, False]}, "2 directions"),
        ({"kind": "bogus"}, "none of NumPy's"),
        ({"offsets": [0, 9]}, "offset at index 1"),
    ],
)
def test_a_bad_argument_changes_nothing(keywords, words):
    array = records(DTYPES["pair"], 8)
    before = array.copy()
    with pytest.raises(ValueError, match=words):
        clsort.sort(array, out=array, **keywords)
    assert_same(array, before)
