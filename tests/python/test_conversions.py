"""Other libraries' containers keep their values and their order, or are refused."""

import collections
import contextlib
import datetime
from decimal import Decimal

import numpy as np
import pytest

import clsort

pd, pl, pa = map(pytest.importorskip, ("pandas", "polars", "pyarrow"))

# Each holds a row of integers beside a row of floats.
TABLES = [
    lambda a, b: [a, b],
    lambda a, b: (np.array(a), np.array(b)),
    lambda a, b: [[[*a, *b]]],
    lambda a, b: [*map(np.int64, a), *b],
    lambda a, b: collections.deque([a, b]),
    lambda a, b: [pd.Series(a), pl.Series(b)],
    lambda a, b: pd.DataFrame({"dtype": a, "type": b}),
    lambda a, b: [pd.DataFrame({"a": a, "b": b})],
    lambda a, b: pl.DataFrame({"a": a, "b": b}),
    lambda a, b: pl.DataFrame({"a": a, "b": b}).to_struct(),
    lambda a, b: pa.table({"a": a, "b": b}),
    lambda a, b: pa.record_batch({"a": a, "b": b}),
]
# Each holds integers, some of which are missing.
COLUMNS = [
    lambda a: pd.Series(a, dtype="Int64"),
    lambda a: pd.Series(a, dtype="int64[pyarrow]"),
    lambda a: pd.Categorical(pd.array(a, "Int64")),
    pl.Series,
    lambda a: pl.Series([a], dtype=pl.Array(pl.Int64, len(a))),
    pa.array,
    lambda a: pa.chunked_array([a]),
]


@pytest.mark.parametrize("table", TABLES)
def test_integers_beside_floats(table):
    with pytest.raises(TypeError, match=f"{2**60 + 1} would be rounded"):
        clsort.argsort(table([2**60, 2**60 + 1], [0.5, 1.0]))
    for integers, floats in [([2, 1], [np.inf, 1e20]), ([2**60, -(2**63)], [0.5, 1.0])]:
        assert clsort.sort(table(integers, floats), None).tolist() == sorted(integers + floats)


@pytest.mark.parametrize("column", COLUMNS)
def test_integers_beside_a_missing_value(column):
    assert clsort.argsort(column([2, None, 1]), None).tolist() == [2, 0, 1]
    assert clsort.argsort(column([2**60 + 1, 2**60]), None).tolist() == [1, 0]
    with pytest.raises(TypeError, match="would be rounded"):
        clsort.argsort(column([2**63 - 1, None, 1]))


def test_signed_integers_beside_unsigned_ones():
    with pytest.raises(TypeError, match="would be rounded"):
        clsort.sort([np.array([2**64 - 1], "u8"), np.array([-1])])


def test_times_in_different_units():
    old, exact = np.array(["1600"], "M8[D]"), np.array([5], "M8[ns]")
    assert clsort.argsort([old + np.timedelta64(150000, "D"), exact], 0).tolist() == [[1], [0]]
    for keys in ([old, exact], [old[0], exact[0]]):
        # The newest NumPy notices some of these itself.
        with pytest.raises((TypeError, OverflowError), match=r"1600-01-01 would not fit|Overflow"):
            clsort.sort(keys)


def test_lists_of_series():
    assert clsort.median([pd.Series([3, 1, 2]), pd.Series([9, 8, 7])], axis=0).tolist() == [6, 4.5, 4.5]


def test_categories_must_rise():
    def kinds(listed):
        column = pd.Series(pd.Categorical([2, 1, 3], listed, ordered=True))
        chunks = pa.chunked_array([pa.array(column)])
        arrow = [chunks.chunk(0), chunks, pd.Series(pd.arrays.ArrowExtensionArray(chunks))]
        return [column, column.array, [column], column.to_frame(), *arrow]

    for keys in kinds([1, 2, 3]):
        assert clsort.argsort(keys, None).tolist() == [1, 0, 2]
    for keys in kinds([3, 2, 1]):
        with pytest.raises(TypeError, match="lose their order"):
            clsort.argsort(keys)


def test_a_mask_must_hide_nothing():
    assert clsort.sort(np.ma.array([2, 1], mask=False)).tolist() == [1, 2]
    for keys in ([np.ma.array([2, 1], mask=[1, 0])], [[[1, 2], np.ma.array([2, 1], mask=[1, 0])]]):
        with pytest.raises(TypeError, match="mask"):
            clsort.sort(keys)
    with pytest.raises(TypeError, match="mask"):
        clsort.searchsorted([1], np.ma.array([1, 2**70], mask=[1, 0]))


def test_objects_are_named_with_a_way_on():
    zoned, periods = pd.Series(pd.to_datetime(["2002", "2001"], utc=True)), pd.PeriodIndex(["2002", "2001"], freq="M")
    with pytest.raises(TypeError, match=r"Series of datetime64\[.*UTC\].*to_numpy\('datetime64\[ns\]'\)"):
        clsort.top_k(zoned, 1)
    with pytest.raises(TypeError, match=r"PeriodIndex of period\[M\].*to_timestamp"):
        clsort.top_k(periods, 1)
    for keys in (zoned, periods, zoned.to_numpy("datetime64[ns]"), periods.to_timestamp()):
        assert clsort.argsort(keys).tolist() == [1, 0]


MISSING_OBJECTS = {
    "zoned": lambda: pd.Series(pd.to_datetime(["2024", None, "2023"], utc=True)),
    "periods": lambda: pd.PeriodIndex(["2024", None, "2023"], freq="M"),
    "truths": lambda: pd.Series([True, None, False], dtype="boolean"),
    "array": lambda: np.array([3.0, np.nan, 1.0], object),
    "list": lambda: [2**70, np.nan, 1],
}


@pytest.mark.parametrize("name", MISSING_OBJECTS)
def test_objects_with_a_missing_one_are_not_left_out_of_order(name):
    keys, texts = MISSING_OBJECTS[name](), np.array(["a", "a", "a"])
    for call in (
        lambda: clsort.sort(keys),
        lambda: clsort.argsort(a=keys),
        lambda: clsort.lexsort((texts, keys)),
        lambda: clsort.partition(keys, 1),
        lambda: clsort.unique(keys),
        lambda: clsort.median(keys),
    ):
        with pytest.raises(TypeError, match="no order beside a NaN"):
            call()


def test_a_nan_that_has_a_place_goes_to_numpy():
    assert clsort.nanmedian(np.array([3.0, np.nan, 1.0], object)) == 2
    assert clsort.lexsort((np.array(["b", "a", "a"], object), [1.0, np.nan, 1.0])).tolist() == [2, 0, 1]


def test_what_cannot_be_written_is_named():
    with pytest.raises(TypeError, match="cannot write into a list"):
        clsort.sort_pairs([2, 1], [1, 2], in_place=True)


class Opaque:
    """It has NumPy's protocol, and nothing else."""

    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array


def test_containers_that_show_only_an_array():
    large, floats = np.array([2**60 + 1, 2]), [0.5, 1.0]
    for wrap in (Opaque, memoryview):
        with pytest.raises(TypeError, match="would be rounded"):
            clsort.sort([wrap(large), floats])
        assert clsort.sort([wrap(large - 1), floats], None).tolist() == [0.5, 1, 1, 2**60]
        assert clsort.searchsorted(large[:1], [wrap(large), floats], "right").tolist() == [[1, 0], [0, 0]]
    with pytest.raises(TypeError, match="mask"):
        clsort.sort(Opaque(np.ma.array([2, 1], mask=[1, 0])))


def test_a_missing_key_never_gets_a_value():
    column = pa.chunked_array([pa.array(each).dictionary_encode() for each in ([2.0, None], [1.0])])
    for keys in (column, pa.table({"a": column})):
        # Arrow may mend this.
        with contextlib.suppress(TypeError):
            assert np.isnan(clsort.sort(keys, None)[-1])


def test_columns_that_floats_cannot_hold():
    def beside_floats(column):
        return pl.DataFrame({"a": column, "b": [1e20]})

    for column in ([Decimal(2**60 + 1)], pl.Series([2**60 + 1], dtype=pl.Int128)):
        with pytest.raises(TypeError, match="would be rounded"):
            clsort.sort(beside_floats(column))
    for column in ([Decimal("2.5")], pl.Series([2], dtype=pl.Int128)):
        assert clsort.sort(beside_floats(column)).tolist() == [[column[0], 1e20]]
    with pytest.raises(TypeError, match="2020-01-02 would become a number"):
        clsort.sort(beside_floats([datetime.date(2020, 1, 2)]))


def test_sparse_integers():
    def sparse(large):
        return pd.Series(np.array([large, 1, np.nan], object), dtype=pd.SparseDtype("int64", np.nan))

    assert clsort.argsort(sparse(2**60)).tolist() == [1, 0, 2]
    with pytest.raises(TypeError, match="would be rounded"):
        clsort.argsort(sparse(2**60 + 1))


def test_a_table_of_nullable_columns():
    table = pd.DataFrame({"a": pd.array([3, None], "Int64"), "b": pd.array([1, 2], "int32[pyarrow]"), "c": True})
    assert clsort.argsort(table).tolist() == [[1, 2, 0], [2, 1, 0]]
    table.loc[0, "a"] = 2**60 + 1
    with pytest.raises(TypeError, match="would be rounded"):
        clsort.argsort(table)
