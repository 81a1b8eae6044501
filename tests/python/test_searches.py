"""searchsorted, beside a count by exact comparisons."""

import datetime
import math
import tracemalloc
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clsort
from keys import LAYOUTS, NUMBERS, arrays, stable_order

SECONDS = {"W": 604800, "D": 86400, "h": 3600, "s": 1, "10ms": Fraction(1, 100), "ns": Fraction(1, 10**9)}
SECONDS["as"] = Fraction(1, 10**18)
MONTHS = {"Y": 12, "3M": 3, "M": 1}
EDGES = [
    sign * (2**power + step) for sign in (1, -1) for power in (0, 7, 8, 11, 24, 31, 53, 63, 64) for step in (-1, 0, 1)
]
sides = st.sampled_from(["left", "right"])


def exact_values(array):
    """Python's numbers, which it compares exactly. Times are in seconds."""
    if array.dtype.kind not in "Mm":
        return array.tolist()

    def seconds(count, unit):
        if unit in SECONDS:
            return count * SECONDS[unit]
        years, month = divmod(count * MONTHS[unit], 12)
        days = datetime.date(1970 + years % 400, month + 1, 1) - datetime.date(1970, 1, 1)
        return (years // 400 * 146097 + days.days) * 86400

    unit = array.dtype.name.partition("[")[2][:-1]
    return [math.nan if count == -(2**63) else seconds(count, unit) for count in array.astype("i8").tolist()]


def true_places(keys, queries, side, descending):
    def before(a, b):
        return a == a and (b != b or (a > b if descending else a < b))

    return [sum(before(key, q) if side == "left" else not before(q, key) for key in keys) for q in queries]


def assert_true_places(way, data, keys, queries, exact_queries):
    """Both for many queries and for one, with the keys in order and by a sorter."""
    side, descending = data.draw(sides), data.draw(st.booleans())
    live = data.draw(st.none() | st.integers(0, len(keys)))
    order = stable_order(keys, 0, descending)
    right = true_places(exact_values(keys[order[:live]]), exact_queries, side, descending)
    ordered = data.draw(st.sampled_from(way.layouts))(keys[order])
    live = live if live is None or data.draw(st.booleans()) else way.put(np.array([live]))
    for a, sorter in [(ordered, None), (keys, order), (keys, way.put(order))]:
        for cut in (slice(None), slice(1)):
            found = way.sorter.searchsorted(
                way.put(a), queries[cut], side, sorter, descending=descending, live_count=live
            )
            assert way.get(found).tolist() == right[cut]


def some(dtypes, layouts, most=200):
    return arrays(dtypes, st.tuples(st.integers(0, most)), layouts)


def key_dtypes(way):
    return ["?", *NUMBERS] if len(way.dtypes) > 2 else ["f8", "i4"]


@given(st.data())
def test_numbers_of_any_two_dtypes(way, data):
    keys, queries = data.draw(some(key_dtypes(way), way.layouts)), data.draw(some(["?", *NUMBERS], LAYOUTS[:1], 9))
    with np.errstate(all="ignore"):
        near = keys[:9].astype(queries.dtype)
        edges = np.array([each % 2**64 for each in EDGES], "u8").view("i8").astype(queries.dtype)
    queries = np.concatenate([queries, near, edges])
    given_queries = way.put(data.draw(st.sampled_from(way.layouts))(queries)) if data.draw(st.booleans()) else queries
    assert_true_places(way, data, keys, given_queries, queries.tolist())


@settings(max_examples=settings().max_examples // 2)
@given(st.data())
def test_numbers_of_python(way, data):
    keys = data.draw(some(key_dtypes(way), way.layouts))
    tiny = Fraction(1, 10**400)
    near = [Fraction(each) + step for each in keys[:3].tolist() if math.isfinite(each) for step in (-tiny, 0, tiny)]
    numbers = st.sampled_from([*EDGES, *near, 10**400, -(10**400)]) | st.floats() | st.fractions()
    queries = data.draw(st.lists(numbers, max_size=9))
    assert_true_places(way, data, keys, queries, queries)


@pytest.mark.parametrize("way", ["host"], indirect=True)
@settings(max_examples=settings().max_examples * 2)
@given(st.data(), st.sampled_from("Mm"))
def test_times_in_any_two_units(way, data, kind):
    dtypes = [f"{kind}8[{unit}]" for unit in [*SECONDS, *(MONTHS if kind == "M" else ())]]
    keys, queries = data.draw(some(dtypes, LAYOUTS)), data.draw(some(dtypes, LAYOUTS, 9))
    assert_true_places(way, data, keys, queries, exact_values(queries))


def test_wide_integers_are_not_compared_as_floats(way):
    keys = way.put(np.arange(40, dtype="u8") + 17 * 10**17)
    for query in (17 * 10**17 + 17, np.int64(17 * 10**17 + 17), [17 * 10**17 + 17, 0.5]):
        assert way.get(way.sorter.searchsorted(keys, query)).flat[0] == 17
    assert way.get(way.sorter.searchsorted(keys, [[17e17, 2**64]], "right")).tolist() == [[1, 40]]


def test_dates_of_every_kind():
    years = np.array(["2001", "2002", "NaT"], "M8[ns]")
    queries = [np.datetime64("1600"), np.datetime64("9999"), np.datetime64("2002-01-01T00:00:00.000000001")]
    assert clsort.searchsorted(years, queries).tolist() == [0, 2, 2]
    assert clsort.searchsorted(years, [datetime.date(2002, 1, 1), datetime.datetime(1, 1, 1)]).tolist() == [1, 0]
    # Weeks start on Thursdays, and this month on the day after.
    assert clsort.searchsorted(np.array(["2021-01"], "M8[M]"), np.datetime64("2020-12-31", "W"), "right") == 0
    assert clsort.searchsorted(np.array(["2020-12-31"], "M8[W]"), np.datetime64("2021-01")) == 1
    assert clsort.searchsorted(
        np.array([1, 2], "m8[D]"), [datetime.timedelta(1, 1), datetime.timedelta.max]
    ).tolist() == [1, 2]
    assert clsort.searchsorted(np.array([1, 2], "m8[D]"), 2) == 1


def test_lists_of_times_that_share_no_unit():
    keys = np.array([0, 1], "M8[ns]")
    late, exact = np.array(["9999", "1600"], "M8[Y]"), np.array([1, 0], "M8[as]")
    assert clsort.searchsorted(keys, [late, exact]).tolist() == [[2, 0], [1, 0]]
    assert clsort.searchsorted(keys, [np.array(keys[1]), datetime.date.max]).tolist() == [1, 2]
    with pytest.raises(TypeError, match="keys are numbers"):
        clsort.searchsorted([1, 2], [np.array([1], "m8[ns]"), [Fraction(1, 2)]])


def test_times_of_pandas():
    pd = pytest.importorskip("pandas")
    keys = np.array([0, 1, 2, "NaT"], "M8[ns]")
    assert clsort.searchsorted(keys, [pd.Timestamp(2), pd.NaT]).tolist() == [2, 3]
    assert clsort.searchsorted(keys.view("m8[ns]"), pd.Timedelta(1)) == 1
    with pytest.raises(TypeError, match="time zone"):
        clsort.searchsorted(keys, pd.Timestamp(2, tz="UTC"))


def test_decimals_long_doubles_and_bfloat16():
    assert clsort.searchsorted([0.1], [Decimal("0.1"), Decimal("NaN")], "right").tolist() == [0, 1]
    extremes = map(Decimal, ["-1e999999999", "-1e-999999999", "0e999999999", "1e-999999999", "1e999999999"])
    assert clsort.searchsorted([-np.inf, 0, 5e-324, np.inf], list(extremes), "right").tolist() == [1, 1, 2, 2, 3]
    assert clsort.searchsorted([1.0], np.nextafter(np.longdouble(1), 2)) == 1
    keys = np.array([256, 258], pytest.importorskip("ml_dtypes").bfloat16)
    assert (clsort.searchsorted(keys, 257), clsort.searchsorted([257, 258], keys[1])) == (1, 1)


@pytest.mark.parametrize(
    ("keys", "query"),
    [
        ("M8[D]", np.timedelta64(1, "D")),
        ("M8[D]", 1),
        ("m8[M]", np.timedelta64(1, "D")),
        ("i8", datetime.date.min),
        ("f8", "a"),
    ],
)
def test_what_has_no_order_with_the_keys_is_refused(keys, query):
    with pytest.raises(TypeError):
        clsort.searchsorted(np.zeros(2, keys), query)


@pytest.mark.parametrize("dtype", ["i2", ">i8", "?", "M8[s]"])
def test_one_query_copies_no_keys(dtype):
    keys, sorter = np.ones(2**21, dtype), np.arange(2**21)
    query = np.datetime64(1500, "ms") if keys.dtype.kind == "M" else 1.5
    tracemalloc.start()
    found = [
        clsort.searchsorted(a, query, sorter=order) for a, order in [(keys, None), (keys[::2], None), (keys, sorter)]
    ]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found, peak < 2**17) == ([2**21, 2**20, 2**21], True)


def test_strided_keys_and_a_bad_sorter(way):
    keys = way.put(np.arange(1000.0))
    assert way.get(way.sorter.searchsorted(keys[::-3], [500], descending=True)).tolist() == [167]
    with pytest.raises(ValueError, match="index -1"):
        way.sorter.searchsorted(keys, 3, sorter=np.full(1000, -1))
