"""Gives each query of a search a key of the keys' own dtype that has the same place, so that no key is converted."""

import math
import struct
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _times
from ._builds import Searching
from ._core import format_of
from ._meaning import ratio_of
from ._rows import Place, key_type_of


@dataclass(slots=True)
class Search:
    dtype: np.dtype[Any]  # The keys', in native byte order.
    descending: bool
    right: bool

    @property
    def rounds_up(self) -> bool:
        return self.descending == self.right

    def table(self, queries: np.dtype[Any]) -> bytes:
        return struct.pack("=4q", format_of(queries), format_of(self.dtype), self.descending, self.right)


def fit_numbers(place: Place, queries: Any, search: Search) -> tuple[Any, Any]:
    fitted, beyond = place.empty(queries.shape, search.dtype), place.empty(queries.shape, bool)
    place.compute(Searching(), "fit", queries.size, search.table(queries.dtype), queries, fitted, beyond)
    # No number lies beyond the infinities.
    return fitted, beyond if search.dtype.kind in "biu" else None


def exact_number(query: Any) -> Fraction | int | float:
    """Only a NaN or an infinity stays a float."""
    if isinstance(query, np.generic) and query.dtype.kind not in "Mm":
        query = query.item()
    if not hasattr(query, "as_integer_ratio"):
        raise TypeError(f"a query is a {type(query).__name__}, and the keys are numbers")
    if isinstance(query, int):
        return query
    return float(query) if query != query or query in (math.inf, -math.inf) else Fraction(*ratio_of(query))


def to_double(number: Any, up: bool) -> float:
    try:
        near = float(number)
    except OverflowError:
        near = math.inf if number > 0 else -math.inf
    return math.nextafter(near, math.inf if up else -math.inf) if (near < number if up else near > number) else near


def clip(integers: NDArray[Any], least: int, most: int, search: Search) -> tuple[NDArray[Any], NDArray[Any]]:
    """For integers that are rounded the search's way already."""
    return np.minimum(np.maximum(integers, least), most), integers > most if search.rounds_up else integers < least


def fit_objects(host: Place, queries: NDArray[Any], search: Search) -> tuple[Any, Any]:
    numbers = list(map(exact_number, queries))
    if search.dtype.kind not in "biu":
        return fit_numbers(host, np.array([to_double(each, search.rounds_up) for each in numbers]), search)
    last, whole = -math.inf if search.descending else math.inf, math.ceil if search.rounds_up else math.floor
    rounded = [last if each != each else each if isinstance(each, float) else whole(each) for each in numbers]
    least, most = (0, 1) if search.dtype.kind == "b" else (np.iinfo(search.dtype).min, np.iinfo(search.dtype).max)
    fitted, beyond = clip(np.array(rounded, object), least, most, search)
    return fitted.astype(search.dtype), beyond


def fit_times(queries: NDArray[Any], search: Search) -> tuple[Any, Any]:
    below, inexact, missing = _times.in_units(queries, search.dtype)
    counts, beyond = clip(below + inexact if search.rounds_up else below, -_times.MOST, _times.MOST, search)
    counts = counts.astype(np.int64)
    # Past the last time come the NaTs.
    counts[missing if search.right else missing | beyond] = _times.NAT
    return counts.view(search.dtype), beyond & ~missing & search.right


def fit_on_host(host: Place, queries: NDArray[Any], search: Search) -> tuple[Any, Any]:
    """Queries in C order. Also marks those that lie beyond every key of the dtype, or gives None."""
    flat = np.require(queries, queries.dtype.newbyteorder("="), ["C", "A"]).ravel()
    if flat.dtype == search.dtype or flat.size == 0:
        return flat if flat.size > 0 else np.empty(0, search.dtype), None
    if search.dtype.kind in "Mm":
        fitted, beyond = fit_times(flat, search)
    elif flat.dtype.kind in "Mm":
        raise TypeError(f"the queries have the dtype {flat.dtype}, and the keys are numbers")
    elif flat.dtype.kind == "O" or (flat.dtype.kind == "f" and flat.itemsize > 8):
        fitted, beyond = fit_objects(host, flat, search)
    else:
        key_type_of(flat.dtype)
        fitted, beyond = fit_numbers(host, flat, search)
    return fitted, beyond if beyond is not None and beyond.any() else None
