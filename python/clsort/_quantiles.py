"""Medians and quantiles. The library selects the keys on either side of each."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._orders import at_ranks
from ._rows import Place, axis_index

METHODS = ("linear", "lower", "higher", "nearest", "midpoint")


@dataclass(slots=True)
class Selection:
    """For each row, the keys at some ranks. The last is the greatest key, and so shows whether the row has a NaN."""

    found: Any
    columns: list[tuple[int, int]]  # Of the keys below and above each quantile: the same, or neighbours.
    fractions: Any  # How far each lies from the one to the other.
    shape: tuple[int, ...]  # Of the result of one quantile.


def reduced_axes(axis: int | tuple[int, ...] | None, dimensions: int) -> list[int]:
    if axis is None:
        return list(range(dimensions))
    axes = sorted(axis_index(each, dimensions) for each in (axis if isinstance(axis, tuple | list) else (axis,)))
    if len(set(axes)) < len(axes):
        raise ValueError(f"an axis is repeated in {axis}")
    return axes


def check(q: Any, method: str) -> None:
    if method not in METHODS:
        raise ValueError(f"the method {method!r} is none of {', '.join(METHODS)}")
    if not all(0 <= each <= 1 for each in np.asarray(q).ravel().tolist()):
        raise ValueError("quantiles must be from 0 to 1")


def locate(length: int, q: Any, method: str) -> tuple[list[int], Any]:
    """The rank at or below each quantile, and the fraction that is left, in the precision of q."""
    if method == "median":
        return [(length - 1) // 2], [(length - 1) % 2 / 2]
    quantiles = np.asarray(q).ravel()
    positions = (length - 1) * (quantiles if quantiles.dtype.kind == "f" else quantiles.astype(int))
    if method == "nearest":
        positions = positions.round()
    return [min(int(each), length - 1) for each in positions.tolist()], positions % 1


def select(place: Place, array: Any, axes: list[int], q: Any, method: str, keep: bool) -> Selection:
    if len(axes) == array.ndim:
        length, turned, sizes = array.size, array, (1,) * array.ndim if keep else ()
    else:
        kept = [each for each in range(array.ndim) if each not in axes]
        length = math.prod(array.shape[each] for each in axes)
        turned = array.transpose(kept + axes)
        sizes = tuple(1 if each in axes else size for each, size in enumerate(array.shape) if keep or each in kept)
    rows = place.rows(turned.reshape(array.size // length, length), -1, False)
    rows.dtype = rows.keys.dtype  # Results are in native byte order.
    below, fractions = locate(length, q, method)
    ranks = sorted({*below, *[each + 1 for each in below], length - 1} - {length})
    columns = [(column := bisect_left(ranks, each), column + (each < length - 1)) for each in below]
    return Selection(at_ranks(place, rows, ranks), columns, fractions, sizes)


def neighbours(selection: Selection, which: int, both: bool = True) -> NDArray[Any]:
    """The keys of each row, in host memory, or NaNs if it has any. From those NumPy gives its very own result."""
    below, above = selection.columns[which]
    keys: NDArray[Any] = selection.found[:, below : (above if both else below) + 1]
    if keys.dtype.kind not in "biu":
        greatest = selection.found[:, -1:]
        keys = np.where(greatest != greatest, greatest, keys)
    return keys.reshape(*selection.shape, keys.shape[1])


def median_on_host(selection: Selection, out: Any) -> Any:
    return neighbours(selection, 0, selection.fractions[0] > 0).mean(-1, out=out)


def interpolate(keys: NDArray[Any], fraction: float) -> Any:
    """From the nearer neighbour, which rounds as np.quantile() does. That call would double a small array's time."""
    below, above = keys[0], keys[-1]
    gap = above - below
    return below + gap * fraction if fraction < 0.5 else above - gap * (1 - fraction)


def quantiles_on_host(selection: Selection, q: Any, method: Any, out: Any) -> Any:
    one_number = type(q) is float and selection.shape == () and out is None
    if one_number and method == "linear" and selection.found.dtype.kind in "iuf":
        return interpolate(neighbours(selection, 0), selection.fractions.item())
    if np.ndim(q) == 0:
        # NumPy's dtype depends on whether q is a number of Python's.
        fraction = selection.fractions[0]
        return np.quantile(
            neighbours(selection, 0), fraction.item() if type(q) in (int, float) else fraction, -1, out, method=method
        )
    each = [
        np.quantile(neighbours(selection, which), selection.fractions[which : which + 1], -1, method=method)
        for which in range(np.size(q))
    ]
    result = np.concatenate(each).reshape(np.shape(q) + selection.shape)
    if out is None:
        return result
    np.copyto(out, result)
    return out
