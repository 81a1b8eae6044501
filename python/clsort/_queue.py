"""pyopencl arrays. Only a caller who has some imports this."""

import warnings
from collections.abc import Sequence
from ctypes import byref, c_void_p
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array
from numpy.typing import NDArray

from ._devices import Handle
from ._library import Array, Request, check, library
from ._rows import Rows, axis_index, check_out, key_type_of


@lru_cache(maxsize=4)
def handle_for(queue: Any) -> Handle:
    """Each keeps its queue, kernels and scratch, so only the latest few are kept."""
    return Handle.create(queue.int_ptr)


@lru_cache(maxsize=16)
def program_for(context: Any, file: str, options: str) -> Any:
    source = Path(__file__).with_name(file).read_text()
    # NVIDIA's compiler has a remark on every kernel.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", cl.CompilerWarning)
        return cl.Program(context, source).build(options)


def view(array: Any, shape: tuple[int, ...], strides: tuple[int, ...] | None = None) -> Any:
    """Another shape for the same memory and events."""
    return pyopencl.array.Array(
        array.queue, shape, array.dtype, data=array.base_data, offset=array.offset, strides=strides, events=array.events
    )


def swapped(array: Any, axis: int) -> Any:
    order = list(range(array.ndim))
    order[axis], order[-1] = order[-1], order[axis]
    return view(array, tuple(array.shape[i] for i in order), tuple(array.strides[i] for i in order))


def require_c_order(array: Any, what: str) -> None:
    if array.size > 0 and not array.flags.c_contiguous:
        raise ValueError(f"{what} on a device must be contiguous along the axis, as the last in C order is")


def overlap(a: Any, b: Any) -> bool:
    return bool(a.base_data == b.base_data and a.offset < b.offset + b.nbytes and b.offset < a.offset + a.nbytes)


class Queue:
    def __init__(self, queue: Any, handle: Handle | None) -> None:
        if queue is None:
            raise ValueError("the array has no queue: give it one with with_queue(), or use a Sorter of a queue")
        self.queue = queue
        self.handle = handle or handle_for(queue)

    def take(self, given: Any) -> Any:
        if not isinstance(given, pyopencl.array.Array):
            raise TypeError(f"a call's arrays are all pyopencl's or none is, and one is a {type(given).__name__}")
        if given.size > 0 and not isinstance(given.base_data, cl.MemoryObjectHolder):
            raise TypeError(f"clsort takes arrays in buffers, and not in a {type(given.base_data).__name__}")
        if given.offset % given.dtype.itemsize != 0:
            raise ValueError(f"an array starts at byte {given.offset}, which is within an element")
        return given

    def rows(self, array: Any, axis: int | None, descending: bool) -> Rows:
        key_type = key_type_of(array.dtype)
        if not array.dtype.isnative or array.dtype.kind in "Mm":
            raise TypeError(f"clsort cannot sort the dtype {array.dtype} in a device's memory")
        if axis is None:
            require_c_order(array, "keys")
            array = view(array, (array.size,))
        axis = axis_index(-1 if axis is None else axis, array.ndim)
        keys = swapped(array, axis)
        require_c_order(keys, "keys")
        if keys.dtype.kind == "b" and keys.size > 0:
            stored, keys = keys, self.empty(keys.shape, bool)
            self.launch(self.kernel("Summaries.cl", "as_truths"), keys.size, stored, keys)
        return Rows(keys, key_type, bool(descending), axis, array.dtype)

    def empty(self, shape: tuple[int, ...], dtype: Any) -> Any:
        return pyopencl.array.empty(self.queue, shape, dtype)

    def upload(self, array: NDArray[Any]) -> Any:
        """Unlike a write, this does not wait for the queue."""
        buffer = cl.Buffer(self.queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)
        return pyopencl.array.Array(self.queue, array.shape, array.dtype, data=buffer)

    def address(self, array: Any) -> Array:
        return Array(array.base_data.int_ptr if array.size > 0 else None, None, array.offset // array.dtype.itemsize)

    def run(self, request: Request, also: Sequence[Any] = (), **arrays: Any) -> None:
        if request.count == 0:
            return
        for field, array in arrays.items():
            setattr(request, field, self.address(array))
        used = [*arrays.values(), *also]
        waits = {event.int_ptr for array in used for event in array.events}
        done = c_void_p()
        wait_list = (c_void_p * len(waits))(*waits)
        check(library.clsort_enqueue(self.handle, byref(request), len(waits), wait_list, byref(done)))
        self.note(cl.Event.from_int_ptr(done.value or 0, retain=False), used)

    def note(self, event: Any, used: Sequence[Any]) -> None:
        """The event follows all that the arrays waited for, so it takes their place. add_event() would wait."""
        for array in used:
            # pyopencl's own events keep host memory alive, and wait for it when they go.
            array.events[:] = [*(each for each in array.events if isinstance(each, cl.NannyEvent)), event]

    def target(self, rows: Rows, dtype: np.dtype[Any] | None, out: Any, reads: Sequence[Rows]) -> Any:
        if out is None:
            return self.empty(rows.keys.shape, np.intp if dtype is None else dtype)
        check_out(self.take(out), rows.as_given(rows.keys.shape), dtype)
        turned = swapped(out, rows.axis)
        require_c_order(turned, "out")
        if not out.dtype.isnative:
            raise TypeError(f"clsort cannot write the dtype {out.dtype} in a device's memory")
        if dtype is not None and (out.base_data, out.offset) == (rows.keys.base_data, rows.keys.offset):
            # Two views of one memory may each have their own events.
            if out.events is not rows.keys.events:
                out.events.extend(rows.keys.events)
                rows.keys = turned
            return rows.keys
        if any(overlap(out, each.keys) for each in reads):
            raise ValueError("out overlaps the keys")
        return turned

    def deliver(self, rows: Rows, result: Any, out: Any = None, *, keys: bool = False) -> Any:
        return swapped(result, rows.axis) if out is None else out

    def kernel(self, file: str, name: str, options: str = "") -> Any:
        return cl.Kernel(program_for(self.queue.context, file, options), name)

    def launch(self, kernel: Any, size: int, *arrays: Any) -> None:
        """Gives the kernel each array as a buffer and an offset in elements."""
        pairs = [(array.base_data, np.uint64(array.offset // array.dtype.itemsize)) for array in arrays]
        waits = [event for array in arrays for event in array.events]
        arguments = [each for pair in pairs for each in pair]
        self.note(kernel(self.queue, (size,), None, *arguments, wait_for=waits), arrays)


class Reservation(Queue):
    """Prepares each job, and runs none."""

    def run(self, request: Request, also: Sequence[Any] = (), **arrays: Any) -> None:
        check(library.clsort_reserve(self.handle, byref(request)))
