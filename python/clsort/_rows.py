"""Arrays as the library takes them, wherever they lie."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ._builds import Build
from ._core import (
    GROUPS,
    NUMPY_ORDER,
    REDUCE,
    SCAN,
    SEARCH,
    SIGNED_LIVE_COUNT,
    SIGNED_OFFSETS,
    STARTS,
    Array,
    Keys,
    Request,
    key_type_number,
)
from ._fields import Fields

# These write a result even if there are no keys.
ALWAYS_RUN = (GROUPS, SEARCH, STARTS, REDUCE, SCAN)
AxisError = getattr(np, "exceptions", np).AxisError


def key_type_of(dtype: np.dtype[Any], refusal: type[TypeError] = TypeError) -> int:
    if number := key_type_number(dtype):
        return number
    raise refusal(f"clsort cannot sort the dtype {dtype}: it takes bool, integers, floats to 64 bits, and times")


def axis_index(axis: int, dimensions: int) -> int:
    if not -dimensions <= operator.index(axis) < dimensions:
        raise AxisError(axis, dimensions)
    return axis % dimensions


class RecordsRequest(Request):
    fields: Fields


@dataclass(slots=True)
class Rows:
    """Keys in native byte order and C order, to be sorted along their last axis."""

    keys: Any
    key_type: int
    descending: bool
    axis: int  # The caller's axis, which has changed places with the last.
    dtype: np.dtype[Any]  # The caller's.
    copied: bool = False
    extent: dict[str, Any] = field(default_factory=dict)  # The arrays "offsets" and "live_count", if given.
    shortest: int | None = None  # The most keys that the shortest segment can have, by an extent that is uploaded.
    fields: Fields | None = None  # If given, the keys are these fields of opaque records.

    def request(self, operation: int, flags: int = 0, *, numpy_order: bool = True) -> Request:
        if self.fields is None:
            request = Request(operation, self.key_type, self.descending, self.keys.size)
        else:
            request = RecordsRequest(operation, self.key_type, self.descending, self.keys.size)
            request.fields = self.fields
            request.key_stride, request.key_offset = self.keys.dtype.itemsize, self.fields.all[0].offset
        if self.keys.size > self.keys.shape[-1]:
            request.row_length = self.keys.shape[-1]
        if numpy_order and self.keys.dtype.kind in "fV":
            flags |= NUMPY_ORDER
        if (offsets := self.extent.get("offsets")) is not None:
            request.offset_size, request.segment_count = offsets.dtype.itemsize, offsets.size - 1
            flags |= SIGNED_OFFSETS if offsets.dtype.kind == "i" else 0
        if (live_count := self.extent.get("live_count")) is not None:
            request.live_count_size = live_count.dtype.itemsize
            flags |= SIGNED_LIVE_COUNT if live_count.dtype.kind == "i" else 0
        request.flags = flags
        return request

    def shape_of_results(self, each: int) -> tuple[int, ...]:
        """For a job that gives each row or segment this many."""
        return (self.extent["offsets"].size - 1, each) if "offsets" in self.extent else (*self.keys.shape[:-1], each)

    def as_given(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        """A shape of results, with its axes as the caller has them."""
        sizes = list(shape)
        sizes[self.axis], sizes[-1] = sizes[-1], sizes[self.axis]
        return tuple(sizes)


# A further array of keys, and an array for its results or None.
Further = tuple[Rows, Any]


def describe_further(request: Request, more: Sequence[Further], address: Callable[[Any], Array]) -> list[Keys]:
    if isinstance(request, RecordsRequest):
        return request.fields.further
    described = [Keys(address(rows.keys), rows.key_type, rows.descending) for rows, _ in more]
    for keys, (_, result) in zip(described, more, strict=True):
        if result is not None:
            keys.out_keys = address(result)
    return described


def are_shifted(dtype: np.dtype[Any], descending: bool) -> bool:
    """NaT is the least 64-bit integer, and must come last. One less than that is the greatest."""
    return dtype.kind in "Mm" and not descending


def lie_ready(keys: Any, descending: bool) -> bool:
    """Whether the library takes them as they are. Truths may have bytes above 1."""
    dtype = keys.dtype
    return bool(keys.flags.c_contiguous and dtype.isnative and dtype.kind != "b" and not are_shifted(dtype, descending))


def has_work(request: Request) -> bool:
    """Even without keys, some jobs write a result, and offsets or a live count may be wrong."""
    return bool(request.count or request.operation in ALWAYS_RUN or request.offset_size or request.live_count_size)


def check_apart_from_itself(array: Any) -> None:
    if array.size > 0 and any(
        stride == 0 and size > 1 for size, stride in zip(array.shape, array.strides, strict=True)
    ):
        raise ValueError("an array that must be written is broadcast, so that its elements share memory")


def check_out(out: Any, shape: tuple[int, ...], dtype: np.dtype[Any] | None) -> None:
    """Without a dtype, `out` is for indices."""
    if out.shape != shape:
        raise ValueError(f"out has the shape {out.shape}, and the result {shape}")
    if dtype is None and (out.dtype.kind not in "iu" or out.dtype.itemsize < 4):
        raise TypeError(f"out has the dtype {out.dtype}, and indices are integers of 32 or 64 bits")
    if dtype is not None and (out.dtype.newbyteorder("=") if dtype.names is None else out.dtype) != dtype:
        raise TypeError(f"out has the dtype {out.dtype}, and the result {dtype}")


class Place(Protocol):
    """Host memory, or a queue. A dtype of None means indices."""

    is_direct: bool  # Whether the compiled module may do a plain call by itself, on the host's cores.
    refusal: type[TypeError]  # For a dtype that cannot be sorted here.

    def take(self, given: Any) -> Any:
        """The caller's argument as an array of this place."""

    def writable(self, out: Any) -> Any:
        """The same for an argument whose own memory is written."""

    def check_keys(self, array: Any) -> int:
        """Refuses a dtype that cannot be sorted here. Returns its number in clsort.h."""

    def rows(self, array: Any, axis: int | None, descending: bool, key: np.dtype[Any] | None = None) -> Rows:
        """Opaque records come with the dtype of their first `key`."""

    def field(self, records: Any, dtype: np.dtype[Any], offset: int = 0) -> Any:
        """What lies at this offset of each element. It is a view, if the place can read that dtype."""

    def is_same(self, a: Any, b: Any) -> bool:
        """Whether two arrays of one shape have each element in the same memory."""

    def empty(self, shape: tuple[int, ...], dtype: Any) -> Any: ...

    def filled(self, shape: tuple[int, ...], dtype: Any, byte: int) -> Any: ...

    def upload(self, array: NDArray[Any]) -> Any: ...

    def count_runs(self, number: Any, most: int) -> int:
        """Waits for the number that a job found."""

    def first(self, array: Any, size: int) -> Any:
        """The first elements, in memory of their own if they are few."""

    def swap(self, array: Any, a: int, b: int) -> Any:
        """A view with two axes exchanged."""

    def reshape(self, array: Any, shape: tuple[int, ...]) -> Any: ...

    def contiguous(self, array: Any, *, copy: bool = False, unit: int = 0) -> Any:
        """In C order, at a whole number of elements or units into its buffer: the array itself, if it will do."""

    def convert(self, array: Any, dtype: np.dtype[Any]) -> Any:
        """The array itself, if it has the dtype."""

    def copy(self, source: Any, target: Any) -> None: ...

    def copy_all(self, copies: Sequence[tuple[Any, Any]]) -> None:
        """Each is a source and a target. Ctrl-C leaves all of them copied, or none."""

    def number(self, indices: Any) -> None:
        """Fills an array with 0, 1, .."""

    def join_rows(self, indices: Any, length: int) -> Any:
        """Indices within rows of this length, counted from the first row. One that is out of range stays so."""

    def count_numbers(self, table: Any) -> NDArray[Any]:
        """For each row, the keys that are no NaN."""

    def fill_where(self, marks: Any, value: Any, target: Any) -> None:
        """The value is an array of one. It and the target have 64 bits."""

    def compute(self, build: Build, name: str, size: int, table: bytes, *arrays: Any) -> None:
        """Runs one of the kernels that the host has too."""

    def run(self, request: Request, more: Sequence[Further] = (), **arrays: Any) -> None:
        """Does a job on the arrays, which are named as the request's fields."""

    def target(self, rows: Rows, dtype: np.dtype[Any] | None, out: Any, reads: Sequence[Rows]) -> Any:
        """Room for a result of the rows' shape: `out` itself if it will do, and overlaps nothing that the job reads.

        For sorted keys it may be `rows.keys`.
        """

    def deliver(self, rows: Rows, result: Any, out: Any = None, *, keys: bool = False) -> Any:
        """The result with the caller's axes, and if it holds keys, with the caller's dtype."""
