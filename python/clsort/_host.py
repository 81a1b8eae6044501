"""NumPy arrays, and whatever NumPy can see as one."""

from collections.abc import Sequence
from ctypes import addressof, byref, c_char
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._conversion import check_conversion
from ._devices import Handle
from ._library import Array, Request, check, library
from ._rows import Rows, axis_index, check_out, key_type_of


def is_shifted(rows: Rows) -> bool:
    """NaT is the least 64-bit integer, and must come last. One less than that is the greatest."""
    return rows.dtype.kind in "Mm" and not rows.descending


def address_of(array: NDArray[Any]) -> int:
    """Of an array in C order. The first way is the quicker by a microsecond."""
    if array.size > 0 and array.flags.writeable and array.dtype.kind not in "MmV":
        return addressof(c_char.from_buffer(array))
    return array.ctypes.data


def writable(out: Any) -> NDArray[Any]:
    array = out if isinstance(out, np.ndarray) else np.asarray(memoryview(out))
    if not array.flags.writeable:
        raise ValueError("out is read-only")
    return array


class Host:
    def __init__(self, handle: Handle) -> None:
        self.handle = handle

    def take(self, given: Any) -> NDArray[Any]:
        if type(given) is np.ndarray:
            return given
        array = np.asarray(memoryview(given) if isinstance(given, bytes) else given)
        check_conversion(given, array)
        return array

    def rows(self, array: NDArray[Any], axis: int | None, descending: bool) -> Rows:
        dtype = array.dtype
        key_type = key_type_of(dtype)
        copied = axis is None and not array.flags.c_contiguous
        if axis is None:
            array = array.ravel()
        axis = axis_index(-1 if axis is None else axis, array.ndim)
        rows = Rows(array.swapaxes(axis, -1), key_type, bool(descending), axis, dtype, copied)
        if not (rows.keys.flags.c_contiguous and dtype.isnative) or is_shifted(rows):
            rows.keys = rows.keys.astype(dtype.newbyteorder("="), order="C")
            rows.copied = True
            if is_shifted(rows):
                rows.keys.view(np.int64)[...] -= 1
        if dtype.kind == "b" and rows.keys.view(np.uint8).max(initial=0) > 1:
            # Any byte but 0 is true.
            rows.keys, rows.copied = rows.keys.view(np.uint8) != 0, True
        return rows

    def empty(self, shape: tuple[int, ...], dtype: Any) -> NDArray[Any]:
        return np.empty(shape, dtype)

    def upload(self, array: NDArray[Any]) -> NDArray[Any]:
        return array

    def address(self, array: NDArray[Any]) -> Array:
        return Array(None, address_of(array))

    def run(self, request: Request, also: Sequence[Any] = (), **arrays: NDArray[Any]) -> None:
        if request.count > 0:
            for field, array in arrays.items():
                getattr(request, field).host = address_of(array)
            check(library.clsort_sort_host(self.handle, byref(request)))

    def target(self, rows: Rows, dtype: np.dtype[Any] | None, out: Any, reads: Sequence[Rows]) -> NDArray[Any]:
        keys: NDArray[Any] = rows.keys
        if out is not None:
            out = writable(out)
            check_out(out, rows.as_given(keys.shape), dtype)
            turned: NDArray[Any] = out.swapaxes(rows.axis, -1)
            if turned.flags.c_contiguous and turned.dtype.isnative:
                if dtype is not None and turned.ctypes.data == keys.ctypes.data:
                    return keys
                if not any(np.may_share_memory(turned, each.keys) for each in reads):
                    return turned
        if dtype is not None and rows.copied:
            return keys
        return np.empty(keys.shape, np.intp if dtype is None else dtype)

    def deliver(self, rows: Rows, result: NDArray[Any], out: Any = None, *, keys: bool = False) -> Any:
        if keys and is_shifted(rows):
            result.view(np.int64)[...] += 1
        result = result.swapaxes(rows.axis, -1)
        if out is None:
            return result.astype(rows.dtype, copy=False) if keys else result
        # NumPy copies nothing if the two are the same memory.
        writable(out)[...] = result
        return out
