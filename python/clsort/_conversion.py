"""Makes NumPy arrays of other containers. Either every value and its order stay, or the container is refused.

Each part of a container that has its own type is held against the common dtype. No container is known by its name.
"""

import datetime
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _times
from ._core import plain_array, view_of_tensor
from ._numpy import FROM_PANDAS, ForNumPyError

# Every library spells its types so, in fields and categories too. A false hit costs only time.
INTEGERS = re.compile("int", re.IGNORECASE)
FOREIGN_TO_FLOATS = re.compile("date|time|duration|decimal|int128", re.IGNORECASE)


@dataclass
class Change:
    message: str
    of_value: bool = False  # And not of order.


def from_dlpack(given: Any) -> NDArray[Any]:
    try:
        capsule = given.__dlpack__(max_version=(1, 0))
    except TypeError:
        # DLPack's own rule for producers from before its version 1.
        capsule = given.__dlpack__()
    return view_of_tensor(capsule)


def as_array(given: Any) -> NDArray[Any]:
    # NumPy's own protocols come first, but PyTorch has none for bfloat16.
    if hasattr(given, "__dlpack__") and (
        not hasattr(given, "__array__") or str(getattr(given, "dtype", "")).endswith(".bfloat16")
    ):
        return from_dlpack(given)
    array = np.asarray(memoryview(given) if isinstance(given, bytes) else given)
    if array.dtype.kind == "O" and array.ndim == 2 and hasattr(type(given), "items"):
        # A table may give objects, though each of its columns gives numbers.
        columns = [as_array(each) for each in members(given)]
        if columns and all(each.dtype.kind in "biuf" for each in columns):
            return np.stack(columns, 1)
    return array


def numbers_in(given: Any) -> Iterator[Any]:
    """Each in its own type, which NumPy would widen to that of the others."""
    for each in given if isinstance(given, list | tuple) else [given]:
        if isinstance(each, list | tuple):
            yield from numbers_in(each)
        else:
            yield from [each] if isinstance(each, int | float) else as_array(each).flat


def take(given: Any) -> NDArray[Any]:
    if type(given) is np.ndarray:
        return given
    if (array := plain_array(given)) is not None:
        return array
    array = as_array(given)
    if change := change_of(given, array):
        raise TypeError(change.message)
    if array.dtype.kind == "O" and not isinstance(given, np.ndarray):
        refusal = ForNumPyError if array.ndim > 0 else TypeError
        raise refusal(f"clsort cannot sort or move the dtype object: {about_objects(given)}")
    return array


def about_objects(given: Any) -> str:
    own = element_type(given)
    what = f"NumPy finds only objects in this {type(given).__name__}{'' if own is None else f' of {own}'}"
    if hasattr(given, "int_ptr"):
        return f"{what}. Give a buffer its dtype, as in pyopencl.array.Array(queue, shape, dtype, data=buffer)"
    return f"{what}. Give numbers, datetime64, or for texts to_numpy('U'). {FROM_PANDAS}"


def element_type(part: Any) -> Any:
    """Arrow calls it a type. A table may have a column of either name, so its class is asked."""
    return next((getattr(part, name) for name in ("dtype", "type") if hasattr(type(part), name)), None)


def keeps_order(own: Any, part: Any) -> bool:
    """Keys that are listed in an order of their own keep it only if that list rises."""
    if hasattr(own, "categories"):
        lists = [own.categories]
    elif getattr(own, "ordered", False):
        lists = [each.dictionary for each in getattr(part, "chunks", [part])]
    else:
        # pandas wraps Arrow's arrays.
        return not hasattr(own, "pyarrow_dtype") or keeps_order(
            own.pyarrow_dtype, getattr(part, "array", part).__arrow_array__()
        )
    return all((each[1:] > each[:-1]).all() for each in map(np.asarray, lists))


def may_have_changed(array: NDArray[Any]) -> bool:
    """Whether it could hold an integer that was rounded, or a time that overflowed."""
    if array.dtype.kind != "f" or array.size == 0:
        return array.dtype.kind in "Mm"
    size = abs(array)
    return bool(((size >= 2 << np.finfo(array.dtype).nmant) & (size < np.inf)).any())


def first_changed(part: NDArray[Any], dtype: np.dtype[Any]) -> Any:
    """Or None."""
    flat = part.ravel()
    if part.dtype.kind in "iu" and dtype.kind == "f":
        rounded = flat.astype(dtype)
        too_large = rounded.astype("f8") >= float(np.iinfo(part.dtype).max + 1)
        changed = too_large | (np.where(too_large, 0, rounded).astype(part.dtype) != flat)
    elif part.dtype.kind in "Mm" and part.dtype != dtype:
        counts, inexact, missing = _times.in_units(flat.astype(flat.dtype.newbyteorder("=")), dtype)
        changed = ~missing & (inexact | (counts != flat.astype(dtype).view(np.int64)))
    else:
        return None
    return flat[changed.argmax()] if changed.any() else None


def has_members(part: Any) -> bool:
    return hasattr(part, "__len__") and hasattr(part, "__getitem__") and not isinstance(part, str | bytes | memoryview)


def members(part: Any) -> Iterable[Any]:
    """The rows, columns, fields or numbers of a container, as it keeps them."""
    if hasattr(type(part), "items"):
        return (member for _, member in part.items())
    return part if has_members(part) else ()


def hides_something(masked: Any) -> bool:
    """The mask of records is records of truths."""
    return bool(np.ascontiguousarray(masked.mask).view(np.uint8).any())


def loses_missing(part: Any) -> bool:
    """Arrow puts some other value in their place, where a dictionary has several chunks."""
    missing = getattr(part, "null_count", 0)
    if not isinstance(missing, int) or missing <= 0:
        return False
    alone = as_array(part)
    return bool(np.count_nonzero(alone != alone) < missing)


@dataclass(slots=True)
class Audit:
    """Finds what the parts of a container lose in an array of this dtype."""

    dtype: np.dtype[Any]
    in_doubt: bool  # Only then are integers and times looked at one by one.

    def of_value(self, value: Any) -> Iterator[Change]:
        if value is not None:
            fate = "be rounded to" if self.dtype.kind == "f" else "not fit"
            yield Change(f"{value} would {fate} {self.dtype}, the dtype that it must share with the other keys", True)

    def of_part(self, part: Any, depth: int) -> Iterator[Change]:
        """The depth is that of the containers within this one."""
        part = part.as_py() if hasattr(part, "as_py") else part
        if isinstance(part, list | tuple):
            yield from self.of_list(part, depth)
        elif (own := element_type(part)) is not None:
            yield from self.of_column(part, own)
        elif isinstance(part, int | Decimal):
            yield from self.of_value(part if self.dtype.kind == "f" and float(self.dtype.type(part)) != part else None)
        elif isinstance(part, datetime.date | datetime.time | datetime.timedelta):
            if self.dtype.kind in "biuf":
                yield Change(f"{part} would become a number, beside the other keys")
        elif has_members(part):
            if (self.in_doubt or depth > 0) and not self.is_plain_table(part):
                yield from self.of_list(list(members(part)), depth)
        elif not isinstance(part, float | str | bytes | None) and (alone := np.asanyarray(part)).dtype.kind != "O":
            yield from self.of_column(alone, alone.dtype)

    def is_plain_table(self, part: Any) -> bool:
        """That spares making an object for each of thousands of columns."""
        types = part.dtypes if hasattr(type(part), "dtypes") else [None]
        return all(isinstance(own, np.dtype) and (own == self.dtype or not self.in_doubt) for own in types)

    def of_list(self, items: Sequence[Any], depth: int) -> Iterator[Change]:
        """Those of one type are taken together, since there may be millions."""
        for kind in dict.fromkeys(map(type, items)) if self.in_doubt or depth > 0 else ():
            alike: Iterator[Any] = (each for each in items if type(each) is kind)
            if kind in (list, tuple):
                if self.in_doubt or depth > 1:
                    yield from self.of_list(list(chain.from_iterable(alike)), depth - 1)
            elif kind is np.ndarray or issubclass(kind, np.generic):
                yield from self.of_arrays(alike) if self.in_doubt else ()
            elif kind not in (float, bool):
                for each in (each for each in alike if abs(each) > 2**53) if kind is int else alike:
                    yield from self.of_part(each, depth - 1)

    def of_arrays(self, arrays: Iterable[Any]) -> Iterator[Change]:
        by_dtype: dict[np.dtype[Any], list[Any]] = {}
        for each in arrays:
            if each.dtype != self.dtype:
                by_dtype.setdefault(each.dtype, []).append(each)
        for alike in by_dtype.values():
            joined = np.array(alike) if isinstance(alike[0], np.generic) else np.concatenate(alike, None)
            yield from self.of_value(first_changed(joined, self.dtype))

    def of_column(self, part: Any, own: Any) -> Iterator[Change]:
        """For a part that names the type of its elements."""
        if isinstance(part, np.ndarray) and hasattr(type(part), "mask") and hides_something(part):
            yield Change("clsort would ignore the mask of a masked array: give it compressed() or filled()")
        elif not keeps_order(own, part):
            yield Change(
                f"keys of the dtype {own} would lose their order as {self.dtype}: give their codes, or a NumPy array"
            )
        elif loses_missing(part):
            yield Change(f"missing keys of the dtype {own} would get values: cast them to a plain type first")
        elif self.dtype.kind in "biuf" and not isinstance(own, np.dtype) and FOREIGN_TO_FLOATS.search(repr(own)):
            yield from Audit(self.dtype, True).of_list(list(members(part)), 0)
        elif self.in_doubt and (alone := as_array(part)).dtype.kind not in "fO":
            yield from self.of_value(first_changed(alone, self.dtype))
        elif self.in_doubt and INTEGERS.search(repr(own)) and may_have_changed(alone):
            # Its integers have become floats already, for the sake of missing values or of other fields.
            yield from self.of_list(list(members(part)), 0)


def change_of(given: Any, array: NDArray[Any]) -> Change | None:
    """Something that the array has lost of what it was made from."""
    if type(given) in (np.ndarray, int, float) or (array.dtype.kind == "O" and array.ndim == 0):
        return None
    own = element_type(given)
    if own is array.dtype and not isinstance(given, np.ndarray):
        return None
    # One column changes no time, and has integers only if it says so.
    mixed = own is None or (array.dtype.kind == "f" and INTEGERS.search(repr(own)) is not None)
    return next(Audit(array.dtype, mixed and may_have_changed(array)).of_part(given, array.ndim - 1), None)
