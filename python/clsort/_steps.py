"""The public functions that come after a sort, or lead up to one."""

import operator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _core, _orders
from ._arguments import Placing, columns_of, indices_in, integers, like, several, within
from ._core import GROUPS, INCLUSIVE, REDUCE, REDUCTIONS, SCAN, STARTS, Request
from ._numpy import or_numpy
from ._queries import Search
from ._rows import Place, Rows, axis_index, check_out, key_type_of
from ._searching import searchsorted

INDEX = np.dtype(np.intp)


def one_row(place: Place, keys: tuple[Any, ...], descending: bool, live_count: Any) -> list[Rows]:
    columns = columns_of(place, keys, -1, descending)
    if columns[0].keys.ndim != 1:
        raise ValueError(f"the keys have {columns[0].keys.ndim} dimensions, and must have one")
    within(place, columns[0], None, live_count)
    return columns


def dtype_or_none(wanted: DTypeLike | None) -> np.dtype[Any] | None:
    return None if wanted is None else np.dtype(wanted)


def index_dtype(wanted: DTypeLike, most: int) -> np.dtype[Any]:
    dtype = np.dtype(wanted)
    if dtype.kind not in "iu" or dtype.itemsize < 4 or not dtype.isnative or most > np.iinfo(dtype).max:
        raise TypeError(f"the dtype {dtype} is not of integers of 32 or 64 bits that reach {most}")
    return dtype


@lru_cache
def number_dtype(
    values: np.dtype[Any], adds: bool, wanted: np.dtype[Any] | None
) -> tuple[np.dtype[Any], np.dtype[Any]]:
    """That in which the library works, and that of the results. As in NumPy, sums of integers have 64 bits."""
    key_type_of(values)
    result = values if wanted is None else wanted
    result = result if result.isnative else result.newbyteorder("=")
    key_type_of(result)
    if "M" in (values.kind, result.kind) or "m" in (values.kind, result.kind):
        raise TypeError(f"clsort reduces and scans numbers, and not the dtype {values}")
    if wanted is None and adds and result.kind in "biu":
        result = np.dtype("u8" if result.kind == "u" else "i8")
    return result if result.itemsize >= 4 else np.dtype("i4" if result.kind in "biu" else "f4"), result


def room_for(rows: Rows, size: int | None) -> int:
    if size is not None and operator.index(size) < 0:
        raise ValueError(f"the size is {size}, and a number of groups is not negative")
    return int(rows.keys.size if size is None else size)


def find_runs(place: Place, columns: list[Rows], request: Request, size: int | None, **arrays: Any) -> tuple[Any, ...]:
    """Runs a job that lists runs. Gives their keys, their number, and how many results to keep."""
    first, *more = columns
    request.top = room = room_for(first, size)
    distinct = [room_in(place, room, each.keys.dtype, size) for each in columns]
    number = place.empty((1,), np.intp)
    further = _orders.add_columns(request, more, distinct[1:])
    place.run(request, further, keys=first.keys, out_keys=distinct[0], group_count=number, **arrays, **first.extent)
    kept = place.count_runs(number, room) if size is None else room
    keys = [
        place.deliver(rows, place.first(each, kept), keys=True) for rows, each in zip(columns, distinct, strict=True)
    ]
    return keys, number, kept


def room_in(place: Place, room: int, dtype: Any, size: int | None) -> Any:
    """With a size, the caller sees what the job leaves unwritten."""
    return place.empty((room,), dtype) if size is None else place.filled((room,), dtype, 0)


def as_keys_came(keys: Any, results: list[Any]) -> Any:
    return tuple(map(like, keys, results)) if isinstance(keys, tuple) else like(keys, results[0])


class Steps(Placing):
    """Only the first `live_count` keys take part. It is a number, or an array of one."""

    def gather(self, a: Any, indices: Any, axis: int | None = None) -> Any:
        """`a[indices]`, or with an axis `numpy.take_along_axis`. No index is negative."""
        place = self._place_of(a, indices)
        values = place.take(a)
        is_plain = place.is_direct and axis is None
        if is_plain and (result := _core.gather(values, indices)) is not None:
            return like(a, result)
        order = integers(indices, "indices")
        last = axis_index(-1, values.ndim)
        if axis is None:
            return like(a, _orders.gather(place, indices_in(place, order, values.shape[0]), values))
        axis = axis_index(axis, values.ndim)
        if order.ndim != values.ndim or any(order.shape[i] != n for i, n in enumerate(values.shape) if i != axis):
            raise ValueError(f"the indices have the shape {order.shape}, and the array {values.shape}")
        order = indices_in(place, order, values.shape[axis])
        values, order = (place.contiguous(place.swap(each, axis, last)) for each in (values, order))
        joined = place.join_rows(order, values.shape[-1])
        return like(a, place.swap(_orders.gather(place, joined, place.reshape(values, (values.size,))), axis, last))

    @or_numpy
    def searchsorted(
        self,
        a: Any,
        v: Any,
        side: str = "left",
        sorter: Any = None,
        *,
        descending: bool = False,
        live_count: Any = None,
    ) -> Any:
        """As `numpy.searchsorted`, but keys and queries are compared exactly, whatever their types."""
        if side not in ("left", "right"):
            raise ValueError(f"the side {side!r} is neither 'left' nor 'right'")
        place = self._place_of(a, v, sorter, live_count)
        keys = place.take(a)
        is_plain = place.is_direct and live_count is None
        if is_plain and (places := _core.searchsorted(keys, v, side, sorter, descending)) is not None:
            return places
        place.check_keys(keys)
        search = Search(keys.dtype.newbyteorder("="), bool(descending), side == "right")
        places = searchsorted(place, self._host, keys, v, sorter, live_count, search)
        return places[()] if place is self._host else places

    def dense_starts(self, keys: Any, size: int, *, dtype: DTypeLike = np.intp, live_count: Any = None) -> Any:
        """In rising integers, where each of 0 to `size` starts. So key k has the places from starts[k] to the next."""
        place = self._place_of(keys, live_count)
        array = place.take(keys)
        is_plain = place.is_direct and dtype is np.intp and live_count is None
        if is_plain and (starts := _core.dense_starts(array, size)) is not None:
            return starts
        [rows] = one_row(place, (array,), False, live_count)
        if rows.dtype.kind not in "biu":
            raise TypeError(f"dense starts are found in integers, and not in the dtype {rows.dtype}")
        starts = place.empty((room_for(rows, size) + 1,), index_dtype(dtype, rows.keys.size))
        request = rows.request(STARTS)
        request.query_count, request.value_size = starts.size, starts.dtype.itemsize
        place.run(request, keys=rows.keys, values=starts, **rows.extent)
        return starts

    def groups(self, keys: Any, *, size: int | None = None, live_count: Any = None) -> tuple[Any, Any, Any]:
        """The key of each run of equal keys, where each starts and the last ends, and an array of their number.

        `keys` may be a tuple of arrays. With a `size`, there are that many results, and the call need not wait.
        """
        place = self._place_of(*several(keys), live_count)
        is_plain = place.is_direct and size is live_count is None and not isinstance(keys, tuple)
        if is_plain and (results := _core.groups(place.take(keys))):
            return like(keys, results[0]), *results[1:]
        # Falling times need no copy, and runs have no direction.
        columns = one_row(place, several(keys), True, live_count)
        starts = place.empty((room_for(columns[0], size) + 1,), np.intp)
        request = columns[0].request(GROUPS)
        request.value_size = starts.dtype.itemsize
        distinct, number, kept = find_runs(place, columns, request, size, values=starts)
        return as_keys_came(keys, distinct), place.first(starts, kept + 1), number

    def reduce_by_key(
        self,
        keys: Any,
        values: Any = None,
        reduction: str = "sum",
        *,
        dtype: DTypeLike | None = None,
        size: int | None = None,
        live_count: Any = None,
    ) -> tuple[Any, Any, Any]:
        """As `groups`, but with the "sum", "min" or "max" of each run's values, or its "count", in place of starts."""
        if reduction not in REDUCTIONS:
            raise ValueError(f"the reduction {reduction!r} is none of {', '.join(REDUCTIONS)}")
        if (values is None) != (reduction == "count"):
            raise TypeError("a count takes no values, and every other reduction needs some")
        place = self._place_of(*several(keys), values, live_count)
        if place.is_direct and dtype is None and size is live_count is None and not isinstance(keys, tuple):
            numbers = None if values is None else place.take(values)
            working, own = (INDEX, INDEX) if numbers is None else number_dtype(numbers.dtype, reduction == "sum", None)
            if found := _core.reduce_by_key(place.take(keys), numbers, REDUCTIONS[reduction], working):
                return like(keys, found[0]), like(values, place.convert(found[1], own)), found[2]
        columns = one_row(place, several(keys), True, live_count)
        arrays = {}
        if values is None:
            working = dtype = index_dtype(np.intp if dtype is None else dtype, columns[0].keys.size)
        else:
            numbers = place.take(values)
            if numbers.shape != columns[0].keys.shape:
                raise ValueError(f"the values have the shape {numbers.shape}, and the keys {columns[0].keys.shape}")
            working, dtype = number_dtype(numbers.dtype, reduction == "sum", dtype_or_none(dtype))
            arrays["values"] = place.contiguous(place.convert(place.convert(numbers, dtype), working))
        results = room_in(place, room_for(columns[0], size), working, size)
        request = columns[0].request(REDUCE)
        request.reduction, request.group_count_size = REDUCTIONS[reduction], np.dtype(np.intp).itemsize
        request.value_type, request.value_size = key_type_of(working), working.itemsize
        distinct, number, kept = find_runs(place, columns, request, size, out_values=results, **arrays)
        return as_keys_came(keys, distinct), like(values, place.convert(place.first(results, kept), dtype)), number

    def scan(
        self,
        a: Any,
        *,
        inclusive: bool = False,
        dtype: DTypeLike | None = None,
        out: Any = None,
        live_count: Any = None,
    ) -> tuple[Any, Any]:
        """The sum of the numbers before each, or through each, and an array of the sum of all."""
        place = self._place_of(a, out, live_count)
        numbers, target = place.take(a), None if out is None else place.writable(out)
        if dtype is None and target is not None and numbers.dtype.kind in "fV" and target.dtype.kind in "biu":
            raise TypeError(f"out has the dtype {target.dtype}, which cannot hold sums of {numbers.dtype}")
        wanted = dtype_or_none(dtype) if dtype is not None or target is None else target.dtype
        working, dtype = number_dtype(numbers.dtype, True, wanted)
        is_plain = place.is_direct and out is live_count is None and (wanted is None or working is dtype)
        if is_plain and (found := _core.scan(numbers, working, dtype, inclusive)):
            return like(a, found[0]), found[1]
        if target is not None:
            check_out(target, numbers.shape, dtype)
        converted = place.convert(place.convert(numbers, dtype), working)
        [rows] = one_row(place, (converted,), False, live_count)
        rows = replace(rows, copied=rows.copied or converted is not numbers)
        # Sums that reach `out` by a conversion are made in the converted numbers, which are ours.
        sums = rows.keys if working != dtype and out is not None else place.target(rows, working, out, [rows])
        total = place.empty((1,), working)
        _orders.run_into(
            place, rows, rows.request(SCAN, INCLUSIVE if inclusive else 0, numpy_order=False), sums, total=total
        )
        result = place.deliver(rows, place.convert(sums, dtype), out)
        return like(a, result) if out is None else out, place.convert(total, dtype)
