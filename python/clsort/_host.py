"""NumPy arrays, and whatever NumPy can see as one."""

import math
import operator
from collections.abc import Sequence
from itertools import combinations, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._builds import Build
from ._conversion import from_dlpack, take
from ._core import Array, Handle, Request, compute
from ._numpy import ForNumPyError
from ._rows import (
    Further,
    RecordsRequest,
    Rows,
    are_shifted,
    axis_index,
    check_apart_from_itself,
    check_out,
    describe_further,
    has_work,
    key_type_of,
)


class Host:
    def __init__(self, handle: Handle, is_direct: bool) -> None:
        self.handle, self.is_direct = handle, is_direct

    take = staticmethod(take)
    refusal: type[TypeError] = ForNumPyError

    def writable(self, out: Any) -> NDArray[Any]:
        if isinstance(out, np.ndarray):
            array = self.take(out)
        elif hasattr(out, "__dlpack__"):
            array = from_dlpack(out)
        else:
            try:
                array = np.asarray(memoryview(out))
            except TypeError:
                raise TypeError(f"clsort cannot write into a {type(out).__name__}: give a NumPy array") from None
        if not array.flags.writeable:
            raise ValueError("an array that must be written is read-only")
        if not array.flags.c_contiguous:
            check_apart_from_itself(array)
        return array

    def check_keys(self, array: NDArray[Any]) -> int:
        return key_type_of(array.dtype, ForNumPyError)

    def rows(self, array: NDArray[Any], axis: int | None, descending: bool, key: np.dtype[Any] | None = None) -> Rows:
        dtype = array.dtype
        key_type = self.check_keys(array) if key is None else key_type_of(key)
        copied = axis is None and not array.flags.c_contiguous
        if axis is None:
            array = array.ravel()
        axis = axis_index(-1 if axis is None else axis, array.ndim)
        rows = Rows(array.swapaxes(axis, -1), key_type, bool(descending), axis, dtype, copied)
        if not (rows.keys.flags.c_contiguous and dtype.isnative) or are_shifted(rows.dtype, rows.descending):
            rows.keys = rows.keys.astype(dtype.newbyteorder("="), order="C")
            rows.copied = True
            if are_shifted(rows.dtype, rows.descending):
                rows.keys.view(np.int64)[...] -= 1
        if dtype.kind == "b" and rows.keys.view(np.uint8).max(initial=0) > 1:
            # Any byte but 0 is true.
            rows.keys, rows.copied = rows.keys.view(np.uint8) != 0, True
        return rows

    def field(self, records: NDArray[Any], dtype: np.dtype[Any], offset: int = 0) -> NDArray[Any]:
        return records.getfield(dtype, offset)

    def is_same(self, a: NDArray[Any], b: NDArray[Any]) -> bool:
        return (a.ctypes.data, a.strides) == (b.ctypes.data, b.strides)

    def empty(self, shape: tuple[int, ...], dtype: Any) -> NDArray[Any]:
        return np.empty(shape, dtype)

    def upload(self, array: NDArray[Any]) -> NDArray[Any]:
        return array

    def filled(self, shape: tuple[int, ...], dtype: Any, byte: int) -> NDArray[Any]:
        array = np.empty(shape, dtype)
        array.view(np.uint8).fill(byte)
        return array

    def count_runs(self, number: NDArray[Any], most: int) -> int:
        return int(number[0])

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

    def fill_where(self, marks: NDArray[Any], value: NDArray[Any], target: NDArray[Any]) -> None:
        target[marks] = value.item()

    def compute(self, build: Build, name: str, size: int, table: bytes, *arrays: NDArray[Any]) -> None:
        compute(name, size, table, *arrays)

    def run(self, request: Request, more: Sequence[Further] = (), **arrays: NDArray[Any]) -> None:
        if has_work(request):
            for field, array in arrays.items():
                setattr(request, field, Array.on_host(array))
            if self.is_direct and isinstance(request, RecordsRequest):
                request.fields.on_host.run(request)
            else:
                self.handle.sort_host(request, describe_further(request, more, Array.on_host))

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
        if keys and are_shifted(rows.dtype, rows.descending):
            result.view(np.int64)[...] += 1
        result = result.swapaxes(rows.axis, rows.keys.ndim - 1)
        if out is None:
            return result.astype(rows.dtype, copy=False) if keys else result
        # NumPy copies nothing if the two are the same memory.
        self.writable(out)[...] = result
        return out
