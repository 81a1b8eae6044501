"""What the public functions share: the choice between host memory and a queue, and arguments that several take."""

import sys
from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

import numpy as np

from ._host import Host, take
from ._rows import Place, Rows


class DeviceArray(Protocol):
    """A pyopencl array."""

    @property
    def base_data(self) -> Any: ...


OnDevice = TypeVar("OnDevice", bound=DeviceArray)
Directions = bool | Sequence[bool]


def is_on_device(array: object) -> bool:
    arrays = sys.modules.get("pyopencl.array")
    return arrays is not None and isinstance(array, arrays.Array)


class Placing:
    """The part of a Sorter that finds where a call runs."""

    _host: Host
    _queue: Any

    def _place_of(self, array: Any, *others: Any) -> Place:
        if not is_on_device(array):
            for other in others:
                if other is not None and is_on_device(other):
                    raise TypeError("an array is on a device, and the first is not")
            return self._host
        from ._queue import Queue

        if self._queue is not None and (array.queue is None or array.queue == self._queue):
            return Queue(self._queue, self._host.handle, array.allocator)
        if self._host.handle:
            raise ValueError("the array's queue is not this Sorter's: use the module's functions, or with_queue()")
        return Queue(array.queue, None, array.allocator)


def several(keys: Any) -> tuple[Any, ...]:
    """A tuple stands for several arrays of keys."""
    if isinstance(keys, tuple) and not keys:
        raise TypeError("there must be at least one array of keys")
    return keys if isinstance(keys, tuple) else (keys,)


def columns_of(place: Place, keys: Sequence[Any], axis: int | None, descending: Directions) -> list[Rows]:
    arrays = [place.take(each) for each in keys]
    directions = [descending] * len(arrays) if isinstance(descending, int | np.bool_) else descending
    if len(directions) != len(arrays):
        raise ValueError(f"there are {len(arrays)} arrays of keys, and {len(directions)} directions")
    if len({array.shape for array in arrays}) > 1:
        raise ValueError(f"the arrays of keys differ in shape: {[array.shape for array in arrays]}")
    return [place.rows(array, axis, bool(down)) for array, down in zip(arrays, directions, strict=True)]


def indices_in(place: Place, given: Any, what: str) -> Any:
    """Integers of 4 or 8 bytes, in C order. Those in host memory serve on a device too."""
    if not is_on_device(given):
        given = take(given)
        if given.size == 0 or (given.dtype.kind in "iu" and (given.itemsize < 4 or not given.dtype.isnative)):
            given = given.astype(np.int64)
    if given.dtype.kind not in "iu" or given.dtype.itemsize < 4 or not given.dtype.isnative:
        raise TypeError(f"the dtype of {what} is {given.dtype}, and must be of integers of 32 or 64 bits")
    return place.contiguous(place.take(given) if is_on_device(given) else place.upload(given))


def within(place: Place, rows: Rows, offsets: Any, live_count: Any) -> Rows:
    """Confines a job to ragged segments, or to the first keys."""
    if offsets is None and live_count is None:
        return rows
    if rows.keys.ndim != 1:
        raise ValueError(f"offsets and a live_count are for keys of one dimension, not {rows.keys.ndim}")
    rows.extent = {}
    if offsets is not None:
        rows.extent["offsets"] = offsets = indices_in(place, offsets, "offsets")
        if offsets.ndim != 1 or offsets.size == 0:
            raise ValueError(f"the offsets have the shape {offsets.shape}, and n segments need n + 1 in a row")
    if live_count is not None:
        rows.extent["live_count"] = live_count = indices_in(place, live_count, "live_count")
        if live_count.size != 1:
            raise ValueError(f"the live_count is one integer, not {live_count.size}")
    return rows


def like(given: Any, result: Any) -> Any:
    """Keys that came in a subclass of ndarray go back in it, unless it would change their shape."""
    if type(given) is np.ndarray or not isinstance(given, np.ndarray):
        return result
    wrapped = given.__array_wrap__(np.asarray(result))
    return wrapped if type(wrapped) is not np.ndarray and wrapped.shape == result.shape else result
