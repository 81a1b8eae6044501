"""What the public functions share: the choice between host memory and a queue, and arguments that several take."""

import sys
from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._conversion import take
from ._host import Host
from ._numpy import ForNumPyError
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
        if type(array) is np.ndarray or not is_on_device(array):
            for other in others:
                if other is not None and type(other) is not np.ndarray and is_on_device(other):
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


def take_all(place: Place, given: Sequence[Any]) -> list[Any]:
    """None goes to NumPy while another would lose its order there."""
    arrays, refusal = [], None
    for index in range(len(given)):
        try:
            arrays.append(place.take(given[index]))
        except ForNumPyError as error:
            refusal = error
    if refusal:
        raise refusal
    return arrays


def columns_of(place: Place, keys: Sequence[Any], axis: int | None, descending: Directions) -> list[Rows]:
    arrays = [place.take(each) for each in keys]
    directions = [descending] * len(arrays) if isinstance(descending, int | np.bool_) else descending
    if len(directions) != len(arrays):
        raise ValueError(f"there are {len(arrays)} arrays of keys, and {len(directions)} directions")
    if len({array.shape for array in arrays}) > 1:
        raise ValueError(f"the arrays of keys differ in shape: {[array.shape for array in arrays]}")
    return [place.rows(array, axis, bool(down)) for array, down in zip(arrays, directions, strict=True)]


def integers(given: Any, what: str) -> Any:
    """Of 4 or 8 bytes, wherever they lie."""
    if not is_on_device(given):
        given = take(given)
        if given.size == 0 or (given.dtype.kind in "iu" and (given.itemsize < 4 or not given.dtype.isnative)):
            given = given.astype(np.int64)
    if given.dtype.kind not in "iu" or given.dtype.itemsize < 4 or not given.dtype.isnative:
        raise TypeError(f"the dtype of {what} is {given.dtype}, and must be of integers of 32 or 64 bits")
    return given


def placed(place: Place, numbers: Any) -> Any:
    """In C order. Those in host memory serve on a device too."""
    return place.contiguous(place.take(numbers) if is_on_device(numbers) else place.upload(numbers))


def is_uploaded(place: Place, numbers: Any) -> bool:
    """The library would find such numbers bad only after the call, so they are tested here."""
    return not isinstance(place, Host) and not is_on_device(numbers)


def check_range(numbers: NDArray[Any], name: str, size: int, among: str, *, through: bool = False) -> None:
    """Each must be from 0 up to the size, or `through` it."""
    for number in (int(numbers.min()), int(numbers.max())) if numbers.size > 0 else ():
        if not 0 <= number < size + through:
            raise ValueError(f"the {name} {number} is out of range among {size} {among}")


def indices_in(place: Place, indices: Any, size: int) -> Any:
    """Integers that choose among this many values."""
    if is_uploaded(place, indices):
        check_range(indices, "index", size, "values")
    return placed(place, indices)


def one_count(given: Any) -> Any:
    live_count = integers(given, "live_count")
    if live_count.size != 1:
        raise ValueError(f"the live_count is one integer, not {live_count.size}")
    return live_count


def live_keys(given: Any, count: int) -> Any:
    """A number, unless it lies on a device."""
    live_count = one_count(given)
    if is_on_device(live_count):
        return live_count
    check_range(live_count, "live count", count, "keys", through=True)
    return live_count.item()


def within(place: Place, rows: Rows, offsets: Any, live_count: Any) -> Rows:
    """Confines a job to ragged segments, or to the first keys."""
    if offsets is None and live_count is None:
        return rows
    if rows.keys.ndim != 1:
        raise ValueError(f"offsets and a live_count are for keys of one dimension, not {rows.keys.ndim}")
    count = rows.keys.size
    if live_count is not None:
        live_count = one_count(live_count)
        if is_uploaded(place, live_count):
            rows.shortest = count = live_keys(live_count, count)
        rows.extent["live_count"] = placed(place, live_count)
    if offsets is not None:
        offsets = integers(offsets, "offsets")
        if offsets.ndim != 1 or offsets.size == 0:
            raise ValueError(f"the offsets have the shape {offsets.shape}, and n segments need n + 1 in a row")
        if is_uploaded(place, offsets):
            check_range(offsets, "offset", count, "keys", through=True)
            lengths = np.diff(offsets.astype(np.int64))
            rows.shortest = int(lengths.min(initial=count))
            if rows.shortest < 0:
                raise ValueError(f"the offsets fall at index {np.argmax(lengths < 0) + 1}")
        rows.extent["offsets"] = placed(place, offsets)
    return rows


def like(given: Any, result: Any) -> Any:
    """Keys that came in a subclass of ndarray go back in it, unless it would change their shape."""
    if type(given) is np.ndarray or not isinstance(given, np.ndarray):
        return result
    wrapped = given.__array_wrap__(np.asarray(result))
    return wrapped if type(wrapped) is not np.ndarray and wrapped.shape == result.shape else result
