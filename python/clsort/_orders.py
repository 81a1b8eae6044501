"""Sorts, argsorts and selections, in any place."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._library import APART, ARGSORT, GATHER, LOCAL_INDICES, MOST_KEY_ARRAYS, RANKS, SORT, TOP, Keys, Request
from ._rows import REQUEST_SIZE, Place, Rows, key_type_of


def sort(place: Place, rows: Rows, out: Any, stable: bool) -> Any:
    result = place.target(rows, rows.keys.dtype, out, [rows])
    # Rising, the library's own order differs only in how it breaks NumPy's ties, and is quicker.
    numpy_order = stable or rows.descending
    if result is rows.keys:
        place.run(rows.request(SORT, numpy_order=numpy_order), keys=result)
    else:
        place.run(rows.request(SORT, APART, numpy_order=numpy_order), keys=rows.keys, out_keys=result)
    return place.deliver(rows, result, out, keys=True)


def find_order(place: Place, columns: Sequence[Rows], order: Any) -> None:
    """Each column orders what those before it leave tied."""
    first, *more = columns
    request = first.request(ARGSORT, LOCAL_INDICES)
    request.value_size = order.dtype.itemsize
    if more:
        further = [Keys(place.address(each.keys), each.key_type, each.descending) for each in more]
        request.more_keys, request.more_key_count = (Keys * len(more))(*further), len(more)
        for each in more:
            request.flags |= each.request(ARGSORT).flags
    place.run(request, [each.keys for each in more], keys=first.keys, values=order)


def gather(place: Place, order: Any, values: Any) -> Any:
    gathered = place.empty(order.shape, values.dtype)
    request = Request(REQUEST_SIZE, GATHER, key_type_of(order.dtype), 0, order.size)
    request.value_size, request.source_count = values.dtype.itemsize, values.size
    place.run(request, keys=order, values=values, out_values=gathered)
    return gathered


def argsort(place: Place, columns: Sequence[Rows], out: Any) -> Any:
    first = columns[0]
    order = place.target(first, None, out, columns)
    if out is not None and first.keys.shape[-1] - 1 > np.iinfo(order.dtype).max:
        raise TypeError(f"out has the dtype {order.dtype}, which cannot hold every index")
    while len(columns) > MOST_KEY_ARRAYS:
        # The last columns become one: each key's place in their order, which is the inverse of that order.
        columns, last = columns[:-MOST_KEY_ARRAYS], columns[-MOST_KEY_ARRAYS:]
        for _ in range(2):
            found = place.empty(first.keys.shape, np.intp)
            find_order(place, last, found)
            last = [place.rows(found, -1, False)]
        columns = [*columns, *last]
    find_order(place, columns, order)
    return place.deliver(first, order, out)


def top_k(place: Place, rows: Rows, k: int) -> tuple[Any, Any]:
    *others, length = rows.keys.shape
    if not 0 <= operator.index(k) <= length:
        raise ValueError(f"k is {k}, and the axis has {length} keys")
    keys, indices = place.empty((*others, k), rows.keys.dtype), place.empty((*others, k), np.intp)
    if k > 0:
        request = rows.request(TOP, LOCAL_INDICES)
        request.top, request.value_size = k, indices.dtype.itemsize
        place.run(request, keys=rows.keys, top_keys=keys, values=indices)
    return place.deliver(rows, keys, keys=True), place.deliver(rows, indices)


def at_ranks(place: Place, rows: Rows, ranks: Sequence[int]) -> Any:
    """The keys that would sort to these places of each row, along the last axis."""
    found = place.empty((*rows.keys.shape[:-1], len(ranks)), rows.keys.dtype)
    request = rows.request(RANKS, numpy_order=False)
    request.top = len(ranks)
    place.run(request, keys=rows.keys, ranks=place.upload(np.array(ranks, np.uint64)), out_keys=found)
    return place.deliver(rows, found, keys=True)
