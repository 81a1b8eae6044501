"""The keys by which NumPy orders the records of a dtype."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ._core import MOST_KEY_ARRAYS, MOST_VALUE_BYTES, HostFields, Keys, key_type_number


class Field(NamedTuple):
    dtype: np.dtype[Any]
    offset: int
    descending: bool


class UnsortableError(Exception):
    pass


def has_records(dtype: np.dtype[Any]) -> bool:
    """A number with names for its parts is still a number."""
    return dtype.names is not None and dtype.kind == "V"


def keys_within(dtype: np.dtype[Any], offset: int, descending: bool) -> Iterator[Field]:
    """NumPy compares texts by their characters, and subarrays by their bytes."""
    if has_records(dtype) and dtype.fields is not None:
        for name in dtype.names or ():
            yield from keys_within(dtype.fields[name][0], offset + dtype.fields[name][1], descending)
    elif key_type_number(dtype):
        yield Field(dtype, offset, descending)
    elif dtype.kind == "U":
        character = np.dtype(f"{dtype.byteorder}u4")
        yield from (Field(character, at, descending) for at in range(offset, offset + dtype.itemsize, 4))
    elif dtype.type in (np.bytes_, np.void):
        end = offset + dtype.itemsize
        for size in (8, 4, 2, 1):
            while offset + size <= end:
                yield Field(np.dtype(f">u{size}"), offset, descending)
                offset += size
    else:
        raise UnsortableError(f"a field of the dtype {dtype}")


class Fields:
    """Each orders what those before it leave tied. Those that have no name in `order` come last."""

    def __init__(self, dtype: np.dtype[Any], order: tuple[str, ...], descending: bool | tuple[bool, ...]) -> None:
        named: Any = dtype.fields
        for place, name in enumerate(order):
            if name not in (dtype.names or ()) or name in order[:place]:
                raise ValueError(
                    f"the order names {name!r}, which {'it did before' if name in order[:place] else 'is no field'}"
                )
        if isinstance(descending, tuple) and len(descending) != len(order):
            raise ValueError(f"the order names {len(order)} fields, and there are {len(descending)} directions")
        if dtype.hasobject:
            raise UnsortableError("objects")
        if dtype.itemsize > MOST_VALUE_BYTES:
            raise UnsortableError(f"more than {MOST_VALUE_BYTES} bytes")
        directions = dict(zip(order, descending, strict=True)) if isinstance(descending, tuple) else {}
        self.all = tuple(
            field
            for name in dict.fromkeys((*order, *(dtype.names or ())))
            for field in keys_within(named[name][0], named[name][1], directions.get(name, descending is True))
        )
        if not self.all:
            raise UnsortableError("nothing in its fields")
        self.opaque = np.dtype(f"V{dtype.itemsize}")
        self.has_gaps = len({each.offset + i for each in self.all for i in range(each.dtype.itemsize)}) < dtype.itemsize
        self.on_host = HostFields(dtype.itemsize, self.all)
        self.fit_a_request = len(self.all) <= MOST_KEY_ARRAYS and all(
            each.dtype.isnative and each.dtype.kind not in "bMm" for each in self.all
        )
        self.further = [Keys.field(each.offset, key_type_number(each.dtype), each.descending) for each in self.all[1:]]


known_fields = lru_cache(maxsize=64)(Fields)


def are_several(descending: Any) -> bool:
    return descending is not False and np.ndim(descending) > 0


def fields_of(dtype: np.dtype[Any], order: Any, descending: Any) -> Fields:
    names = () if order is None else (order,) if isinstance(order, str) else order
    if not isinstance(names, (list, tuple)):
        raise ValueError(f"the order is {order!r}, and must be the name of a field or a list of those")
    directions = tuple(map(bool, descending)) if are_several(descending) else bool(descending)
    return known_fields(dtype, tuple(names), directions)
