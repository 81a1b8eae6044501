"""NumPy arrays, and whatever NumPy can see as one."""

import math
import operator
from collections.abc import Sequence
from ctypes import addressof, byref, c_char
from itertools import combinations, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._conversion import check_conversion
from ._devices import Handle
from ._dlpack import from_dlpack
from ._interpolation import Selection, interpolate
from ._library import Array, Request, check, library
from ._rows import Rows, axis_index, check_apart_from_itself, check_out, has_work, key_type_of


def is_shifted(rows: Rows) -> bool:
    """NaT is the least 64-bit integer, and must come last. One less than that is the greatest."""
    return rows.dtype.kind in "Mm" and not rows.descending


def address_of(array: NDArray[Any]) -> int:
    """Of an array in C order. The first way is the quicker by a microsecond."""
    if array.size > 0 and array.flags.writeable and array.dtype.kind in "biuf":
        return addressof(c_char.from_buffer(array))
    return array.ctypes.data


def take(given: Any) -> NDArray[Any]:
    if type(given) is np.ndarray:
        return given
    # NumPy's own protocols come first, but PyTorch has none for bfloat16.
    if hasattr(given, "__dlpack__") and (
        not hasattr(given, "__array__") or str(getattr(given, "dtype", "")).endswith(".bfloat16")
    ):
        return from_dlpack(given)
    array = np.asarray(memoryview(given) if isinstance(given, bytes) else given)
    check_conversion(given, array)
    return array


class Host:
    def __init__(self, handle: Handle) -> None:
        self.handle = handle

    take = staticmethod(take)

    def writable(self, out: Any) -> NDArray[Any]:
        if isinstance(out, np.ndarray):
            array = self.take(out)
        else:
            array = from_dlpack(out) if hasattr(out, "__dlpack__") else np.asarray(memoryview(out))
        if not array.flags.writeable:
            raise ValueError("an array that must be written is read-only")
        if not array.flags.c_contiguous:
            check_apart_from_itself(array)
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

    def filled(self, shape: tuple[int, ...], dtype: Any, byte: int) -> NDArray[Any]:
        array = np.empty(shape, dtype)
        array.view(np.uint8).fill(byte)
        return array

    def fetch(self, array: NDArray[Any]) -> NDArray[Any]:
        return array

    def first(self, array: NDArray[Any], size: int) -> NDArray[Any]:
        return array[:size] if 2 * size > array.size else array[:size].copy()

    def swap(self, array: NDArray[Any], a: int, b: int) -> NDArray[Any]:
        return array.swapaxes(a, b)

    def reshape(self, array: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
        return array.reshape(shape)

    def contiguous(self, array: NDArray[Any], *, copy: bool = False, unit: int = 0) -> NDArray[Any]:
        return array.copy() if copy or not array.flags.c_contiguous else array

    def convert(self, array: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
        return array.astype(dtype, copy=False)

    def copy(self, source: NDArray[Any], target: NDArray[Any]) -> None:
        np.copyto(target, source)

    def copy_all(self, copies: Sequence[tuple[NDArray[Any], NDArray[Any]]]) -> None:
        sources, targets = zip(*copies, strict=True)
        if any(np.shares_memory(*pair) for pair in combinations(targets, 2)):
            raise ValueError("two arrays that are sorted in place overlap")
        # This loop runs in C, where Python handles no signal.
        list(map(operator.setitem, targets, repeat(...), sources))

    def number(self, indices: NDArray[Any]) -> None:
        indices[...] = np.arange(indices.size, dtype=indices.dtype)

    def join_rows(self, indices: NDArray[Any], length: int) -> NDArray[Any]:
        if indices.size > 0 and not 0 <= indices.min() <= indices.max() < length:
            raise ValueError(f"the indices run from {indices.min()} to {indices.max()}, in an axis of {length}")
        rows = np.arange(math.prod(indices.shape[:-1])).reshape(*indices.shape[:-1], 1)
        return np.add(indices, rows * length, dtype=np.int64, casting="unsafe")  # type: ignore[no-any-return]

    def count_numbers(self, table: NDArray[Any]) -> NDArray[Any]:
        numbers = table == table
        return np.array([np.count_nonzero(numbers)] if len(table) == 1 else numbers.sum(1))

    def interpolate(self, found: NDArray[Any], selection: Selection, dtype: np.dtype[Any]) -> NDArray[Any]:
        return interpolate(found, selection, dtype)

    def address(self, array: NDArray[Any]) -> Array:
        return Array(None, address_of(array))

    def run(self, request: Request, also: Sequence[Any] = (), **arrays: NDArray[Any]) -> None:
        if has_work(request):
            for field, array in arrays.items():
                getattr(request, field).host = address_of(array)
            check(library.clsort_sort_host(self.handle, byref(request)))

    def target(self, rows: Rows, dtype: np.dtype[Any] | None, out: Any, reads: Sequence[Rows]) -> NDArray[Any]:
        keys: NDArray[Any] = rows.keys
        if out is not None:
            out = self.writable(out)
            check_out(out, rows.as_given(keys.shape), dtype)
            turned: NDArray[Any] = out.swapaxes(rows.axis, -1)
            # If the keys are a copy, `out` may be their original, which must change in one step.
            if turned.flags.c_contiguous and turned.dtype.isnative and not (rows.copied and dtype is not None):
                if dtype is not None and turned.ctypes.data == keys.ctypes.data:
                    return keys
                read = [*(each.keys for each in reads), *rows.extent.values()]
                if not any(np.may_share_memory(turned, each) for each in read):
                    return turned
        if dtype is not None and rows.copied:
            return keys
        return np.empty(keys.shape, np.intp if dtype is None else dtype)

    def deliver(self, rows: Rows, result: NDArray[Any], out: Any = None, *, keys: bool = False) -> Any:
        if keys and is_shifted(rows):
            result.view(np.int64)[...] += 1
        result = result.swapaxes(rows.axis, rows.keys.ndim - 1)
        if out is None:
            return result.astype(rows.dtype, copy=False) if keys else result
        # NumPy copies nothing if the two are the same memory.
        self.writable(out)[...] = result
        return out
