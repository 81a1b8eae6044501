"""The public functions: NumPy's arguments, and the choice between host memory and a queue."""

import sys
from collections.abc import Sequence
from typing import Any, Protocol, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _orders, _quantiles
from ._devices import Device, Handle
from ._host import Host, writable
from ._library import OPTION_ALGORITHM, OPTION_CHECK_RESULTS, OPTION_DEVICE_MEMORY, check, library
from ._rows import Place, axis_index, key_type_of
from ._unique import unique


class DeviceArray(Protocol):
    """A pyopencl array."""

    @property
    def base_data(self) -> Any: ...


OnDevice = TypeVar("OnDevice", bound=DeviceArray)
Axes = int | tuple[int, ...] | None


def is_on_device(array: object) -> bool:
    arrays = sys.modules.get("pyopencl.array")
    return arrays is not None and isinstance(array, arrays.Array)


def is_stable(kind: str | None, stable: bool | None) -> bool:
    if kind not in (None, "quicksort", "heapsort", "mergesort", "stable"):
        raise ValueError(f"the kind {kind!r} is none of NumPy's")
    return bool(stable) or kind in ("mergesort", "stable")


class Sorter:
    """Sorts on one device, whatever the array's size.

    `device` is a `Device`, an index or part of a name. `platform` and `type` narrow the choice, and the best match
    wins. Or give a pyopencl `queue`. With none of these it is like the module's functions, with options of its own.
    """

    def __init__(
        self,
        device: Device | int | str | None = None,
        *,
        platform: int | str | None = None,
        type: str | None = None,
        queue: Any = None,
        algorithm: str = "auto",
        device_memory: int = 0,
        check_results: bool = False,
    ) -> None:
        if isinstance(device, Device):
            platform, type, device = device.platform_index, None, device.index
        if device_memory < 0:
            raise ValueError(f"device_memory is {device_memory}, and a number of bytes is not negative")
        handle = Handle.create(
            None if queue is None else queue.int_ptr, platform=platform, device_type=type, device=device
        )
        check(library.clsort_set_text_option(handle, OPTION_ALGORITHM, algorithm.encode()))
        check(library.clsort_set_option(handle, OPTION_DEVICE_MEMORY, device_memory))
        check(library.clsort_set_option(handle, OPTION_CHECK_RESULTS, check_results))
        self._host = Host(handle)
        self._queue = queue

    def __reduce__(self) -> str:
        if self is not shared:
            raise TypeError("a Sorter cannot go to another process: make one there, from a Device if you like")
        return "shared"

    @property
    def device_name(self) -> str:
        return self._host.handle.device_name()

    def release_memory(self) -> None:
        """Frees what the sorter keeps between jobs."""
        check(library.clsort_release_memory(self._host.handle))

    def _place_of(self, array: Any, out: Any = None) -> Any:
        if not is_on_device(array):
            if out is not None and is_on_device(out):
                raise TypeError("out is on a device, and the keys are not")
            return self._host
        from ._queue import Queue

        if self._queue is not None and (array.queue is None or array.queue == self._queue):
            return Queue(self._queue, self._host.handle)
        if self is not shared:
            raise ValueError("the array's queue is not this Sorter's: use the module's functions, or with_queue()")
        return Queue(array.queue, None)

    @overload
    def sort(
        self,
        a: OnDevice,
        axis: int | None = -1,
        kind: str | None = None,
        *,
        stable: bool | None = None,
        descending: bool = False,
        out: Any = None,
    ) -> OnDevice: ...
    @overload
    def sort(
        self,
        a: ArrayLike,
        axis: int | None = -1,
        kind: str | None = None,
        *,
        stable: bool | None = None,
        descending: bool = False,
        out: Any = None,
    ) -> NDArray[Any]: ...
    def sort(
        self,
        a: Any,
        axis: int | None = -1,
        kind: str | None = None,
        *,
        stable: bool | None = None,
        descending: bool = False,
        out: Any = None,
    ) -> Any:
        """As `numpy.sort`. With `out=a` it sorts in place."""
        place: Place = self._place_of(a, out)
        return _orders.sort(place, place.rows(place.take(a), axis, descending), out, is_stable(kind, stable))

    @overload
    def argsort(
        self,
        a: OnDevice,
        axis: int | None = -1,
        kind: str | None = None,
        *,
        stable: bool | None = None,
        descending: bool = False,
        out: Any = None,
    ) -> OnDevice: ...
    @overload
    def argsort(
        self,
        a: ArrayLike,
        axis: int | None = -1,
        kind: str | None = None,
        *,
        stable: bool | None = None,
        descending: bool = False,
        out: Any = None,
    ) -> NDArray[np.intp]: ...
    def argsort(
        self,
        a: Any,
        axis: int | None = -1,
        kind: str | None = None,
        *,
        stable: bool | None = None,
        descending: bool = False,
        out: Any = None,
    ) -> Any:
        """As `numpy.argsort`, and always stable. `out` may have integers of 32 bits."""
        is_stable(kind, stable)
        place: Place = self._place_of(a, out)
        array = place.take(a)
        return _orders.argsort(place, [place.rows(array if array.ndim else array.reshape(1), axis, descending)], out)

    def lexsort(self, keys: Any, axis: int = -1, *, descending: bool | Sequence[bool] = False, out: Any = None) -> Any:
        """As `numpy.lexsort`: the last array of keys comes first. Each may have its own direction."""
        if len(keys) == 0:
            raise TypeError("lexsort needs at least one array of keys")
        place: Place = self._place_of(keys[0], out)
        arrays = [place.take(keys[index]) for index in range(len(keys))]
        directions = [descending] * len(arrays) if isinstance(descending, int | np.bool_) else descending
        if len(directions) != len(arrays):
            raise ValueError(f"there are {len(arrays)} arrays of keys, and {len(directions)} directions")
        if len({array.shape for array in arrays}) > 1:
            raise ValueError(f"the arrays of keys differ in shape: {[array.shape for array in arrays]}")
        columns = [place.rows(array, axis, bool(down)) for array, down in zip(arrays, directions, strict=True)]
        return _orders.argsort(place, columns[::-1], out)

    @overload
    def top_k(
        self, a: OnDevice, k: int, axis: int | None = -1, *, descending: bool = True
    ) -> tuple[OnDevice, OnDevice]: ...
    @overload
    def top_k(
        self, a: ArrayLike, k: int, axis: int | None = -1, *, descending: bool = True
    ) -> tuple[NDArray[Any], NDArray[np.intp]]: ...
    def top_k(self, a: Any, k: int, axis: int | None = -1, *, descending: bool = True) -> tuple[Any, Any]:
        """The first k of the stable sort, and their indices: by default the greatest. NaNs come last."""
        place: Place = self._place_of(a)
        return _orders.top_k(place, place.rows(place.take(a), axis, descending), k)

    def reserve(
        self,
        a: DeviceArray,
        job: str = "sort",
        axis: int | None = -1,
        *,
        k: int = 1,
        stable: bool | None = None,
        descending: bool | None = None,
        out: Any = None,
    ) -> None:
        """Compiles and allocates what `sort`, `argsort` or `top_k` will need for these arguments, and for fewer keys.

        It neither reads nor writes the arrays.
        """
        if not is_on_device(a):
            raise TypeError("reserve takes a pyopencl array: a job in host memory needs nothing reserved")
        if job not in ("sort", "argsort", "top_k"):
            raise ValueError(f"the job {job!r} is none of 'sort', 'argsort' and 'top_k'")
        from ._queue import Reservation

        queue = self._place_of(a, out)
        place = Reservation(queue.queue, queue.handle)
        rows = place.rows(place.take(a), axis, job == "top_k" if descending is None else descending)
        if job == "sort":
            _orders.sort(place, rows, out, bool(stable))
        elif job == "argsort":
            _orders.argsort(place, [rows], out)
        else:
            _orders.top_k(place, rows, k)

    def unique(
        self,
        ar: ArrayLike | DeviceArray,
        return_index: bool = False,
        return_inverse: bool = False,
        return_counts: bool = False,
        axis: int | None = None,
        *,
        equal_nan: bool = True,
    ) -> Any:
        """As `numpy.unique`."""
        place = self._place_of(ar)
        array = place.take(ar)
        key_type_of(array.dtype)
        wanted = (return_index, return_inverse, return_counts)
        if place is self._host:
            results = unique(place, array, None if axis is None else axis_index(axis, array.ndim), wanted, equal_nan)
        elif axis is not None or not equal_nan:
            raise ValueError("in a device's memory, unique takes neither an axis nor equal_nan=False")
        else:
            from . import _on_queue

            results = _on_queue.unique(place, array, wanted)
        return tuple(results) if any(wanted) else results[0]

    def median(self, a: ArrayLike | DeviceArray, axis: Axes = None, out: Any = None, *, keepdims: bool = False) -> Any:
        """As `numpy.median`."""
        return self._quantiles(a, _quantiles.MEDIAN, axis, out, keepdims)

    def quantile(
        self,
        a: ArrayLike | DeviceArray,
        q: ArrayLike,
        axis: Axes = None,
        out: Any = None,
        *,
        method: str = "linear",
        keepdims: bool = False,
    ) -> Any:
        """As `numpy.quantile`, with the methods linear, lower, higher, nearest and midpoint."""
        return self._quantiles(a, _quantiles.read_quantiles(q, method), axis, out, keepdims)

    def _quantiles(self, a: Any, wanted: _quantiles.Quantiles, axis: Axes, out: Any, keepdims: bool) -> Any:
        place = self._place_of(a, out)
        array = place.take(a)
        key_type_of(array.dtype)
        axes = _quantiles.reduced_axes(axis, array.ndim)
        if array.size == 0 or not wanted.values:
            if place is not self._host:
                raise ValueError("there are no keys, or no quantiles to find")
            if wanted is _quantiles.MEDIAN:
                return np.median(array, axis, out, keepdims=keepdims)
            return np.quantile(array, wanted.given, axis, out, method=wanted.method, keepdims=keepdims)
        if place is not self._host:
            from . import _on_queue

            return _on_queue.quantiles(place, array, axes, wanted, keepdims, out)
        selection = _quantiles.select(place, array, axes, wanted, keepdims)
        result = _quantiles.quantiles_on_host(selection, wanted, None if out is None else writable(out))
        return result if out is None else out


# It opens no driver until a job needs one.
shared = Sorter.__new__(Sorter)
shared._host = Host(Handle())
shared._queue = None
