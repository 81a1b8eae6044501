"""Sorts, argsorts, selections and gathers, in any place."""

import math
import operator
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from ._core import (
    APART,
    ARGSORT,
    GATHER,
    LOCAL_INDICES,
    MOST_KEY_ARRAYS,
    MOST_VALUE_BYTES,
    RANKS,
    SORT,
    TOP,
    Request,
)
from ._rows import Further, Place, Rows, key_type_of


def run_into(place: Place, rows: Rows, request: Request, result: Any, **arrays: Any) -> None:
    """Runs a job that replaces the keys, or writes as many results to another array."""
    if result is not rows.keys:
        if rows.extent:
            # Keys outside the segments keep their places.
            place.copy(rows.keys, result)
        request.flags |= APART
        arrays["out_keys"] = result
    place.run(request, keys=rows.keys, **arrays, **rows.extent)


def sort(place: Place, rows: Rows, out: Any, stable: bool) -> Any:
    result = place.target(rows, rows.keys.dtype, out, [rows])
    # Rising, the library's own order differs only in how it breaks NumPy's ties, and is quicker.
    run_into(place, rows, rows.request(SORT, numpy_order=stable or rows.descending), result)
    return place.deliver(rows, result, out, keys=True)


def add_columns(request: Request, more: Sequence[Rows], results: Sequence[Any] = ()) -> list[Further]:
    """Gives a request the flags of its further keys. Returns those, each with any array for its results."""
    for each in more:
        request.flags |= each.request(request.operation).flags
    return list(zip_longest(more, results))


def value_size(values: Any, key_axes: int) -> int:
    """The bytes of one value, which has all the axes that the keys lack."""
    if values.dtype.hasobject:
        raise TypeError(f"values of the dtype {values.dtype} refer to objects, and clsort moves only plain data")
    return int(values.dtype.itemsize * math.prod(values.shape[key_axes:]))


def turn_values(place: Place, rows: Rows, values: Any) -> Any:
    """Exchanges the axes that were exchanged in the keys."""
    return place.swap(values, rows.axis, rows.keys.ndim - 1)


def pairs_request(place: Place, first: Rows, values: Any) -> tuple[Request, Any]:
    """Also gives the values with the keys' axes. There may be none."""
    request = first.request(SORT)
    if values is None:
        return request, None
    if values.shape[: first.keys.ndim] != first.as_given(first.keys.shape):
        raise ValueError(f"the values have the shape {values.shape}, and the keys {first.as_given(first.keys.shape)}")
    turned = turn_values(place, first, values)
    request.value_size = value_size(turned, first.keys.ndim)
    return request, turned


def sort_pairs(place: Place, columns: Sequence[Rows], values: Any) -> list[Any]:
    """The sorted columns, and then the values."""
    first, *more = columns
    request, turned = pairs_request(place, first, values)
    request.flags |= APART

    def room_for(array: Any) -> Any:
        # Entries outside the segments keep their places.
        return place.contiguous(array, copy=True) if first.extent else place.empty(array.shape, array.dtype)

    results = [room_for(each.keys) for each in columns]
    moved, arrays = None if turned is None else room_for(turned), dict(first.extent)
    if request.value_size > 0:
        arrays.update(values=place.contiguous(turned, unit=request.value_size), out_values=moved)
    place.run(request, add_columns(request, more, results[1:]), keys=first.keys, out_keys=results[0], **arrays)
    delivered = [place.deliver(rows, result, keys=True) for rows, result in zip(columns, results, strict=True)]
    return [*delivered, None if moved is None else turn_values(place, first, moved)]


def sort_pairs_in_place(place: Place, columns: Sequence[Rows], keys: Sequence[Any], values: Any) -> None:
    """The columns were made of `keys`. All the arrays change in one step, so that no key is parted from its value."""
    first, *more = columns
    request, turned = pairs_request(place, first, values)
    arrays = dict(first.extent)
    if request.value_size > 0:
        arrays["values"] = place.contiguous(turned, unit=request.value_size)
    # The library works on the caller's own memory only if it can on all of it.
    by_copies = any(each.copied for each in columns) or arrays.get("values", turned) is not turned
    if by_copies:
        for each in columns:
            each.keys = place.contiguous(each.keys, copy=not each.copied)
        if request.value_size > 0 and arrays["values"] is turned:
            arrays["values"] = place.contiguous(turned, copy=True)
    place.run(request, add_columns(request, more), keys=first.keys, **arrays)
    if by_copies:
        copies = [(place.deliver(each, each.keys, keys=True), own) for each, own in zip(columns, keys, strict=True)]
        place.copy_all([*copies, (arrays["values"], turned)] if request.value_size > 0 else copies)


def find_order(place: Place, columns: Sequence[Rows], order: Any) -> None:
    """Each column orders what those before it leave tied."""
    first, *more = columns
    request = first.request(ARGSORT, 0 if first.extent else LOCAL_INDICES)
    request.value_size = order.dtype.itemsize
    if first.extent:
        # Keys outside the segments keep their places.
        place.number(order)
    place.run(request, add_columns(request, more), keys=first.keys, values=order, **first.extent)


def gather(place: Place, order: Any, values: Any) -> Any:
    """values[order]. The order is contiguous."""
    gathered = place.empty(order.shape + values.shape[1:], values.dtype)
    request = Request(GATHER, key_type_of(order.dtype), False, order.size)
    request.value_size, request.source_count = value_size(values, 1), values.shape[0]
    if request.value_size > MOST_VALUE_BYTES >= values.dtype.itemsize and order.size > 0:
        # Long rows go a few columns at a time.
        width, step = math.prod(values.shape[1:]), MOST_VALUE_BYTES // values.dtype.itemsize
        table, target = place.reshape(values, (len(values), width)), place.reshape(gathered, (order.size, width))
        for begin in range(0, width, step):
            part = gather(place, place.reshape(order, (order.size,)), table[:, begin : begin + step])
            place.copy(part, target[:, begin : begin + step])
    elif request.value_size > 0:
        place.run(request, keys=order, values=place.contiguous(values, unit=request.value_size), out_values=gathered)
    return gathered


def as_few_columns(place: Place, columns: Sequence[Rows]) -> Sequence[Rows]:
    """No more than the library takes, which give the same order."""
    while len(columns) > MOST_KEY_ARRAYS:
        # The last columns become one: each key's place in their order, which is the inverse of that order.
        columns, last = columns[:-MOST_KEY_ARRAYS], columns[-MOST_KEY_ARRAYS:]
        for _ in range(2):
            found = place.empty(columns[0].keys.shape, np.intp)
            find_order(place, last, found)
            last = [place.rows(found, -1, False)]
        columns = [*columns, *last]
    return columns


def argsort(place: Place, columns: Sequence[Rows], out: Any) -> Any:
    first = columns[0]
    order = place.target(first, None, out, columns)
    if out is not None and first.keys.shape[-1] - 1 > np.iinfo(order.dtype).max:
        raise TypeError(f"out has the dtype {order.dtype}, which cannot hold every index")
    find_order(place, as_few_columns(place, columns), order)
    return place.deliver(first, order, out)


def top_k(place: Place, rows: Rows, k: int) -> tuple[Any, Any]:
    length = rows.keys.shape[-1]
    if operator.index(k) < 0 or (k > length and not rows.extent):
        raise ValueError(f"k is {k}, and the axis has {length} keys")
    shape = rows.shape_of_results(k)
    keys = place.filled(shape, rows.keys.dtype, 0) if rows.extent else place.empty(shape, rows.keys.dtype)
    indices = place.filled(shape, np.intp, 0xFF) if rows.extent else place.empty(shape, np.intp)
    if k > 0:
        request = rows.request(TOP, 0 if rows.extent else LOCAL_INDICES)
        request.top, request.value_size = k, indices.dtype.itemsize
        place.run(request, keys=rows.keys, top_keys=keys, values=indices, **rows.extent)
    return place.deliver(rows, keys, keys=True), place.deliver(rows, indices)


def at_ranks(place: Place, rows: Rows, ranks: Any) -> Any:
    """The keys that would sort to these places of each row, along the last axis."""
    found = place.empty(rows.shape_of_results(ranks.size), rows.keys.dtype)
    request = rows.request(RANKS, numpy_order=rows.descending)
    request.top = ranks.size
    place.run(request, keys=rows.keys, ranks=ranks, out_keys=found, **rows.extent)
    return place.deliver(rows, found, keys=True)
