"""Medians and quantiles. The library selects the keys on either side of each."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._interpolation import Ratio, interpolate
from ._orders import at_ranks
from ._rows import Place, axis_index

METHODS = ("linear", "lower", "higher", "nearest", "midpoint")
FLOAT64 = np.dtype(np.float64)


@dataclass(slots=True)
class Quantiles:
    """The arguments q and method."""

    given: Any
    values: list[Any]
    shape: tuple[int, ...]
    dtype: np.dtype[Any] | None  # Takes part in the result's dtype, as in NumPy. One of Python's numbers has none.
    method: Any
    picks: bool  # Each result is one of the keys.


MEDIAN = Quantiles(0.5, [0.5], (), None, "linear", False)


@dataclass(slots=True)
class Selection:
    """For each row, the keys at some ranks. The last is the greatest key, and so shows whether the row has a NaN."""

    found: Any
    columns: list[tuple[int, int]]  # Of the keys below and above each quantile: the same, or neighbours.
    fractions: list[Ratio]  # How far each quantile lies from the one key to the other.
    shape: tuple[int, ...]  # Of the whole result.


def read_quantiles(q: Any, method: str) -> Quantiles:
    if method not in METHODS:
        raise ValueError(f"the method {method!r} is none of {', '.join(METHODS)}")
    if type(q) is float:
        quantiles = Quantiles(q, [q], (), None, method, False)
    else:
        array = np.asarray(q)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"quantiles are real numbers, and not of the dtype {array.dtype}")
        values = [each.item() if isinstance(each, np.generic) else each for each in array.ravel().tolist()]
        dtype = array.dtype if array.dtype.kind == "f" and array.itemsize < 8 else FLOAT64
        weak = array.ndim == 0 and not isinstance(q, np.generic | np.ndarray)
        quantiles = Quantiles(q, values, array.shape, None if weak else dtype, method, array.dtype.kind in "biu")
    if not all(each == each and 0 <= each <= 1 for each in quantiles.values):
        raise ValueError("quantiles must be from 0 to 1")
    quantiles.picks = quantiles.picks if method == "linear" else method != "midpoint"
    return quantiles


def result_dtype(keys: np.dtype[Any], quantiles: Quantiles, out: Any) -> np.dtype[Any]:
    """NumPy's, unless `out` has floats of its own, to which a result is then rounded at once."""
    if quantiles.picks or keys.kind in "Mm":
        return keys
    if out is not None and out.dtype.kind == "f" and out.dtype.itemsize <= 8:
        return np.dtype(f"f{out.dtype.itemsize}")
    if quantiles.dtype is None:
        return FLOAT64 if keys.kind in "biu" else keys
    return np.promote_types("f4" if keys.kind == "V" else keys, quantiles.dtype)


def reduced_axes(axis: int | tuple[int, ...] | None, dimensions: int) -> list[int]:
    if axis is None:
        return list(range(dimensions))
    axes = sorted(axis_index(each, dimensions) for each in (axis if isinstance(axis, tuple | list) else (axis,)))
    if len(set(axes)) < len(axes):
        raise ValueError(f"an axis is repeated in {axis}")
    return axes


def locate(last: int, q: Any, method: str) -> tuple[int, Ratio]:
    """The rank at or below a quantile, and the fraction of the way to the next rank."""
    if method != "linear" and type(q) is float:
        # These methods jump at whole ranks. Rounded, as in NumPy, 0.1 * 10 is such a rank.
        q, last = q * last, 1
    numerator, whole = q.as_integer_ratio()
    rank, part = divmod(numerator * last, whole)
    if method == "linear":
        return rank, (part, whole)
    if method == "midpoint":
        return rank, (part > 0, 2)
    rises = part > 0 if method == "higher" else method == "nearest" and 2 * part + rank % 2 > whole
    return rank + rises, (0, 1)


def select(place: Place, array: Any, axes: list[int], quantiles: Quantiles, keep: bool) -> Selection:
    if len(axes) == array.ndim:
        length, turned, sizes = array.size, array, (1,) * array.ndim if keep else ()
    else:
        kept = [each for each in range(array.ndim) if each not in axes]
        length = math.prod(array.shape[each] for each in axes)
        turned = array.transpose(kept + axes)
        sizes = tuple(1 if each in axes else size for each, size in enumerate(array.shape) if keep or each in kept)
    rows = place.rows(turned.reshape(array.size // length, length), -1, False)
    rows.dtype = rows.keys.dtype  # Results are in native byte order.

    places = [locate(length - 1, q, quantiles.method) for q in quantiles.values]
    pairs = [(rank, rank + (fraction[0] > 0)) for rank, fraction in places]
    ranks = sorted({length - 1}.union(*pairs))
    column = dict(zip(ranks, range(len(ranks)), strict=True))
    return Selection(
        at_ranks(place, rows, ranks),
        [(column[below], column[above]) for below, above in pairs],
        [fraction for _, fraction in places],
        quantiles.shape + sizes,
    )


def quantiles_on_host(selection: Selection, quantiles: Quantiles, out: Any) -> Any:
    found: NDArray[Any] = selection.found
    if found.dtype.kind not in "biu":
        greatest = found[:, -1:]
        found = np.where(greatest != greatest, greatest, found)
    if quantiles.picks:
        results = found.T[[below for below, _ in selection.columns]]
    else:
        dtype = result_dtype(found.dtype, quantiles, out)
        results = interpolate(found, selection.columns, selection.fractions, dtype)
    if out is None:
        return results.reshape(selection.shape)[()]
    if out.shape != selection.shape:
        raise ValueError(f"out has the shape {out.shape}, and the result {selection.shape}")
    np.copyto(out, results.reshape(selection.shape))
    return out
