"""pyopencl arrays. Only a caller who has some imports this."""

import math
import weakref
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array
from numpy.typing import NDArray

from . import _kernels
from ._builds import Build, Conversion, Marking, Words
from ._core import INCLUSIVE, SCAN, Array, Handle, Request, wait_event
from ._orders import gather
from ._rows import (
    Further,
    Rows,
    axis_index,
    check_apart_from_itself,
    check_out,
    describe_further,
    has_work,
    key_type_of,
)

# An allocator of such buffers serves inputs, and cannot hold what kernels write and read, or the host fetches.
RESTRICTED = (
    cl.mem_flags.READ_ONLY | cl.mem_flags.WRITE_ONLY | cl.mem_flags.HOST_NO_ACCESS | cl.mem_flags.HOST_WRITE_ONLY
)
# Each keeps its queue, kernels and scratch, for as long as the caller keeps the queue.
handles: weakref.WeakValueDictionary[int, Handle] = weakref.WeakValueDictionary()


@lru_cache(maxsize=4)
def latest_handle(address: int) -> Handle:
    """For callers who make a new Python object for one queue each time."""
    return handles.get(address) or handles.setdefault(address, Handle(address))


def handle_for(queue: Any) -> Handle:
    queue.clsort_handle = handle = latest_handle(queue.int_ptr)
    return handle


def view(
    array: Any, shape: tuple[int, ...], strides: tuple[int, ...] | None = None, dtype: Any = None, offset: int = 0
) -> Any:
    """Another shape or dtype for the same memory and events."""
    where = {"data": array.base_data, "offset": array.offset + offset, "strides": strides}
    dtype = array.dtype if dtype is None else dtype
    return pyopencl.array.Array(array.queue, shape, dtype, allocator=array.allocator, events=array.events, **where)


def reach(array: Any) -> tuple[int, int]:
    """Its first byte, and the end of its last."""
    spans = [(size - 1) * stride for size, stride in zip(array.shape, array.strides, strict=True)]
    first = array.offset + sum(span for span in spans if span < 0)
    return first, first + sum(map(abs, spans)) + array.dtype.itemsize


def overlap(a: Any, b: Any) -> bool:
    return bool(a.base_data == b.base_data and reach(a)[0] < reach(b)[1] and reach(b)[0] < reach(a)[1])


class Queue:
    is_direct = False
    refusal = TypeError

    def __init__(self, queue: Any, handle: Handle | None, allocator: Any) -> None:
        if queue is None:
            raise ValueError("the array has no queue: give it one with with_queue(), or use a Sorter of a queue")
        self.queue = queue
        self.handle = handle or handle_for(queue)
        # A pool hands memory out again at once, which only a queue that keeps its order makes safe.
        unordered = queue.properties & cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
        self.allocator = None if unordered else allocator

    def take(self, given: Any) -> Any:
        if not isinstance(given, pyopencl.array.Array):
            raise TypeError(f"a call's arrays are all pyopencl's or none is, and one is a {type(given).__name__}")
        if given.size > 0 and not isinstance(given.base_data, cl.MemoryObjectHolder):
            raise TypeError(f"clsort takes arrays in buffers, and not in a {type(given.base_data).__name__}")
        return given

    def writable(self, out: Any) -> Any:
        if self.take(out).size > 0 and out.base_data.flags & cl.mem_flags.READ_ONLY:
            raise ValueError("an array that must be written is in a read-only buffer")
        check_apart_from_itself(out)
        return out

    def check_keys(self, array: Any) -> int:
        if not array.dtype.isnative or array.dtype.kind in "Mm":
            raise TypeError(f"clsort cannot sort the dtype {array.dtype} in a device's memory")
        return key_type_of(array.dtype)

    def rows(self, array: Any, axis: int | None, descending: bool, key: np.dtype[Any] | None = None) -> Rows:
        key_type = self.check_keys(array) if key is None else key_type_of(key)
        turned = array if axis is None else self.swap(array, axis_index(axis, array.ndim), -1)
        keys = self.contiguous(turned)
        if keys.dtype.kind == "b":
            stored, keys = keys, self.empty(keys.shape, bool)
            self.launch("as_truths", keys.size, stored, keys)
        copied, keys = keys is not turned, view(keys, (keys.size,)) if axis is None else keys
        return Rows(keys, key_type, bool(descending), (axis or 0) % keys.ndim, array.dtype, copied)

    def field(self, records: Any, dtype: np.dtype[Any], offset: int = 0) -> Any:
        if dtype.isnative or dtype.names is not None:
            return view(records, records.shape, records.strides, dtype, offset)
        shape, last = (*records.shape, dtype.itemsize), offset + dtype.itemsize - 1
        turned = self.contiguous(view(records, shape, (*records.strides, -1), np.dtype(np.uint8), last), copy=True)
        return view(turned, records.shape, None, dtype.newbyteorder("="))

    def is_same(self, a: Any, b: Any) -> bool:
        return bool((a.base_data, a.offset, a.strides) == (b.base_data, b.offset, b.strides))

    def empty(self, shape: tuple[int, ...], dtype: Any) -> Any:
        array = pyopencl.array.empty(self.queue, shape, dtype, allocator=self.allocator)
        if self.allocator is not None and array.size > 0 and array.base_data.flags & RESTRICTED:
            self.allocator = None
            return self.empty(shape, dtype)
        return array

    def filled(self, shape: tuple[int, ...], dtype: Any, byte: int) -> Any:
        array = self.empty(shape, dtype)
        one = self.upload(np.full(array.dtype.itemsize, byte, np.uint8).view(dtype))
        self.copy(view(one, shape, (0,) * len(shape)), array)
        return array

    def upload(self, array: NDArray[Any]) -> Any:
        """Unlike a write, this does not wait for the queue."""
        if array.size == 0:
            return self.empty(array.shape, array.dtype)
        buffer = cl.Buffer(self.queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array.ravel().view(np.uint8))
        return pyopencl.array.Array(self.queue, array.shape, array.dtype, data=buffer)

    def fetch(self, array: Any) -> NDArray[Any]:
        # This raises if the job that wrote the array went wrong.
        for event in array.events:
            wait_event(event.int_ptr)
        return np.asarray(array.get(self.queue))

    def count_runs(self, number: Any, most: int) -> int:
        return int(self.fetch(number)[0])

    def first(self, array: Any, size: int) -> Any:
        return self.contiguous(view(array, (size,)), copy=2 * size <= array.size)

    def swap(self, array: Any, a: int, b: int) -> Any:
        order = list(range(array.ndim))
        order[a], order[b] = order[b], order[a]
        return view(array, tuple(array.shape[i] for i in order), tuple(array.strides[i] for i in order))

    def reshape(self, array: Any, shape: tuple[int, ...]) -> Any:
        return view(self.contiguous(array), shape)

    def contiguous(self, array: Any, *, copy: bool = False, unit: int = 0) -> Any:
        if array.flags.c_contiguous and array.offset % (unit or array.dtype.itemsize) == 0 and not copy:
            return array
        result = self.empty(array.shape, array.dtype)
        self.copy(array, result)
        return result

    def convert(self, array: Any, dtype: np.dtype[Any]) -> Any:
        if array.dtype == dtype:
            return array
        if any(each.char not in "?bBhHiIlLqQfd" or not each.isnative for each in (array.dtype, dtype)):
            raise TypeError(f"clsort cannot convert {array.dtype} to {dtype} in a device's memory")
        source, result = self.rows(array, None, False).keys, self.empty(array.shape, dtype)
        self.launch("convert", result.size, source, result, build=Conversion(array.dtype, dtype))
        return result

    def copy(self, source: Any, target: Any) -> None:
        if source.dtype != target.dtype:
            raise TypeError(f"out has the dtype {target.dtype}, and the result {source.dtype}")
        if target.size == 0 or self.is_same(source, target):
            return
        size = source.dtype.itemsize
        unit = math.gcd(8, size, source.offset, target.offset, *source.strides, *target.strides)
        axes = [
            (size // unit, unit, unit),
            *zip(*(each[::-1] for each in (source.shape, source.strides, target.strides)), strict=True),
        ]
        layout = [(length, a // unit, b // unit) for length, a, b in axes if length > 1]
        table = self.upload(np.array([len(layout), *np.ravel(layout)], np.int64))
        self.launch("copy", source.nbytes // unit, table, source, target, unit=unit)

    def copy_all(self, copies: Sequence[tuple[Any, Any]]) -> None:
        try:
            for source, target in copies:
                self.copy(source, target)
        except BaseException:
            # Some may be enqueued, and no copy is the worse for being made twice.
            for source, target in copies:
                self.copy(source, target)
            raise

    def number(self, indices: Any) -> None:
        self.launch("number", indices.size, indices, unit=indices.dtype.itemsize)

    def join_rows(self, indices: Any, length: int) -> Any:
        joined, lengths = (
            self.empty(indices.shape, np.int64),
            self.upload(np.array([indices.shape[-1], length], np.int64)),
        )
        self.launch("join_rows", joined.size, lengths, self.convert(indices, joined.dtype), joined)
        return joined

    def count_numbers(self, table: Any) -> NDArray[Any]:
        """It waits, because the ranks to select depend on the result."""
        return np.diff(self.fetch(self.running_counts(table)), prepend=0)

    def running_counts(self, table: Any) -> Any:
        """The keys that are no NaN, up to the end of each row."""
        height, length = table.shape
        marks = self.empty((table.size,), np.int64)
        self.launch("mark_numbers", table.size, self.contiguous(table), marks, build=Marking(table.dtype))
        self.run(self.rows(marks, 0, False).request(SCAN, INCLUSIVE), keys=marks)
        ends = self.upload(np.arange(1, height + 1, dtype=np.int64) * length - 1)
        return gather(self, ends, marks)

    def fill_where(self, marks: Any, value: Any, target: Any) -> None:
        self.launch("fill_where", target.size, marks, value, target)

    def compute(self, build: Build, name: str, size: int, table: bytes, *arrays: Any) -> None:
        self.launch(name, size, self.upload(np.frombuffer(table, np.uint8)), *arrays, build=build)

    def address(self, array: Any, unit: int = 0) -> Array:
        """The unit is the size of an element, if that is not the dtype's."""
        buffer = array.base_data.int_ptr if array.size > 0 else 0
        return Array.in_buffer(buffer, array.offset // (unit or array.dtype.itemsize))

    def run(self, request: Request, more: Sequence[Further] = (), **arrays: Any) -> None:
        if not has_work(request):
            return
        for field, array in arrays.items():
            setattr(request, field, self.address(array, request.value_size if field.endswith("values") else 0))
        used = [*arrays.values(), *(each for rows, result in more for each in (rows.keys, result) if each is not None)]
        waits = list({event.int_ptr for array in used for event in array.events})
        done = self.handle.enqueue(request, describe_further(request, more, self.address), waits)
        self.note(cl.Event.from_int_ptr(done, retain=False), used)

    def note(self, event: Any, used: Sequence[Any]) -> None:
        """The event follows all that the arrays waited for, so it takes their place. add_event() would wait."""
        for array in used:
            # pyopencl's own events keep host memory alive, and wait for it when they go.
            array.events[:] = [*(each for each in array.events if isinstance(each, cl.NannyEvent)), event]

    def target(self, rows: Rows, dtype: np.dtype[Any] | None, out: Any, reads: Sequence[Rows]) -> Any:
        # A job that is skipped for its extent leaves zeros in a result that lies apart. `out` may be the input in
        # another layout, and must then not get those.
        may_be_skipped = dtype is not None and bool(rows.extent)
        if out is not None:
            check_out(self.writable(out), rows.as_given(rows.keys.shape), dtype)
            if not out.dtype.isnative:
                raise TypeError(f"clsort cannot write the dtype {out.dtype} in a device's memory")
            turned = self.swap(out, rows.axis, -1)
            if dtype is not None and self.is_same(turned, rows.keys):
                # Two views of one memory may each have their own events.
                if out.events is not rows.keys.events:
                    out.events.extend(rows.keys.events)
                    rows.keys = turned
                return rows.keys
            read = [*(each.keys for each in reads), *rows.extent.values()]
            aligned = turned.flags.c_contiguous and turned.offset % turned.dtype.itemsize == 0
            if aligned and not any(overlap(out, each) for each in read) and not (may_be_skipped and rows.copied):
                return turned
            if may_be_skipped:
                rows.keys = self.contiguous(rows.keys, copy=not rows.copied)
                return rows.keys
        if dtype is not None and rows.copied and not may_be_skipped:
            return rows.keys
        return self.empty(rows.keys.shape, (np.intp if out is None else out.dtype) if dtype is None else dtype)

    def deliver(self, rows: Rows, result: Any, out: Any = None, *, keys: bool = False) -> Any:
        result = self.swap(result, rows.axis, rows.keys.ndim - 1)
        if out is None:
            return result
        self.copy(result, out)
        return out

    def launch(self, name: str, size: int, *arrays: Any, unit: int = 0, build: Build | None = None) -> None:
        """The kernel knows a word of `unit` bytes as UNIT."""
        if size > 0:
            self.note(_kernels.launch(self.queue, build or Words(unit or 8), name, size, arrays), arrays)


class Reservation(Queue):
    """Prepares each job, and runs none."""

    nans = 0  # How many it supposes in the first row.

    def run(self, request: Request, more: Sequence[Further] = (), **arrays: Any) -> None:
        self.handle.reserve(request, describe_further(request, more, self.address))

    def launch(self, name: str, size: int, *arrays: Any, unit: int = 0, build: Build | None = None) -> None:
        # PoCL compiles once more for a launch that is longer than those of the trial.
        _kernels.launch(self.queue, build or Words(unit or 8), name, max(size, 1), arrays, idle=True).wait()

    def count_runs(self, number: Any, most: int) -> int:
        return most

    def count_numbers(self, table: Any) -> NDArray[Any]:
        self.running_counts(table)
        counts = np.full(len(table), table.shape[1])
        counts[0] = max(counts[0] - self.nans, 1)
        return counts
