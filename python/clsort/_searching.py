"""searchsorted: the library's search where the keys suit it, and one that reads them where they lie otherwise."""

import struct
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import check_range, indices_in, integers, is_on_device, live_keys, within
from ._builds import Searching
from ._conversion import as_array, change_of, numbers_in
from ._core import INCLUSIVE, SEARCH, format_of
from ._orders import gather
from ._queries import Search, fit_numbers, fit_on_host
from ._rows import Place, lie_ready

# From one query for so many keys on, it is quicker to lay the keys out for the library.
KEYS_FOR_A_QUERY = 64


def exact_queries(given: Any) -> NDArray[Any]:
    """A list whose members no dtype holds gives objects."""
    is_list = isinstance(given, list | tuple)
    try:
        queries = as_array(given)
    except OverflowError:
        queries = np.array(given, object)  # Its times have no unit in common.
    change = change_of(given, queries)
    if change and not (change.of_value and is_list):
        raise TypeError(change.message)
    if is_list and (change or queries.dtype.kind == "O"):
        return np.fromiter(numbers_in(given), object).reshape(queries.shape)
    return queries


def take_queries(place: Place, host: Place, given: Any, search: Search) -> tuple[tuple[int, ...], Any, Any]:
    """Their shape, a row of keys that stand for them, and perhaps a row that marks those beyond every key."""
    if is_on_device(given):
        row = place.rows(place.take(given), None, False).keys
        return given.shape, *((row, None) if row.dtype == search.dtype else fit_numbers(place, row, search))
    queries = exact_queries(given)
    fitted, beyond = fit_on_host(host, queries, search)
    return queries.shape, place.upload(fitted), None if beyond is None else place.upload(beyond)


def bisection_table(keys: Any, sorter: Any, count: int, search: Search) -> bytes:
    def layout(array: Any) -> tuple[int, int, bool]:
        return format_of(array.dtype), array.strides[0], array.dtype.str[0] == ">"

    layouts = (*layout(keys), *((0, 0, 0) if sorter is None else layout(sorter)))
    return struct.pack("=10q", *layouts, keys.size, count, search.descending, search.right)


def bisect(place: Place, keys: Any, sorter: Any, count: int, queries: Any, places: Any, search: Search) -> None:
    """It tests only those indices of the sorter that it meets."""
    if sorter is not None and is_on_device(keys) and not is_on_device(sorter):
        sorter = indices_in(place, sorter, keys.size)
    bad = place.upload(np.zeros(1, np.int64))
    table = bisection_table(keys, sorter, count, search)
    place.compute(
        Searching(), "bisect", places.size, table, keys, keys if sorter is None else sorter, queries, places, bad
    )
    if sorter is not None and is_on_device(bad):
        # The library reports the index, once the device has found it.
        gather(place, bad, bad)
    elif sorter is not None:
        check_range(bad, "index", keys.size, "values")


def searchsorted(place: Place, host: Place, keys: Any, given: Any, sorter: Any, live_count: Any, search: Search) -> Any:
    if keys.ndim != 1:
        raise ValueError(f"the keys have {keys.ndim} dimensions, and must have one")
    if sorter is not None:
        sorter = integers(sorter, "the sorter")
        if sorter.shape != keys.shape:
            error = ValueError if sorter.ndim == 1 else TypeError
            raise error(f"the sorter has the shape {sorter.shape}, and the keys {keys.shape}")
    count = keys.size if live_count is None else live_keys(live_count, keys.size)
    shape, queries, beyond = take_queries(place, host, given, search)
    places = place.empty(queries.shape, np.int64)
    few = KEYS_FOR_A_QUERY * queries.size < keys.size
    if few and not is_on_device(count) and (sorter is not None or not lie_ready(keys, search.descending)):
        bisect(place, keys, sorter, count, queries, places, search)
    else:
        keys = keys if sorter is None else gather(place, indices_in(place, sorter, keys.size), keys)
        rows = within(place, place.rows(keys, -1, search.descending), None, live_count)
        request = rows.request(SEARCH, INCLUSIVE if search.right else 0)
        request.query_count, request.value_size = places.size, places.dtype.itemsize
        flat = place.rows(queries, None, search.descending).keys
        place.run(request, keys=rows.keys, queries=flat, values=places, **rows.extent)
    if beyond is not None:
        if search.right or not is_on_device(count):
            end = place.upload(np.array([0 if search.right else count], np.int64))
        else:
            # Only the library tests such a count.
            end = searchsorted(place, host, keys, np.nan, None, count, replace(search, right=True))
        place.fill_where(beyond, end, places)
    return place.reshape(places, shape)
