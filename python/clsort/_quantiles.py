"""Medians and quantiles. The library selects the keys on either side of each."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._builds import Interpolation
from ._core import Selection
from ._numpy import ORIGINALS
from ._orders import at_ranks, gather, sort
from ._positions import FLOAT64, MEDIAN, Quantiles
from ._rows import Place, Rows, axis_index


def result_dtype(keys: np.dtype[Any], quantiles: Quantiles, out: Any) -> np.dtype[Any]:
    """NumPy's, unless `out` has floats of its own, to which a result is then rounded at once."""
    keys = keys if keys.isnative else keys.newbyteorder("=")
    if keys.kind in "Mm":
        return keys
    if out is not None and out.dtype.name in ("float16", "float32", "float64", "bfloat16"):
        return out.dtype.newbyteorder("=")  # type: ignore[no-any-return]
    if quantiles.picks or (out is not None and out.dtype.kind in "iu" and keys.kind in "biu" and quantiles is MEDIAN):
        return keys
    floats = np.dtype("f4") if keys.kind == "V" and quantiles is not MEDIAN else keys
    if quantiles.dtype is None:
        return FLOAT64 if keys.kind in "biu" else floats
    return np.promote_types(floats, quantiles.dtype)


def reduced_axes(axis: int | tuple[int, ...] | None, dimensions: int) -> list[int]:
    if axis is None:
        return list(range(dimensions))
    axes = sorted(axis_index(each, dimensions) for each in (axis if isinstance(axis, tuple | list) else (axis,)))
    if len(set(axes)) < len(axes):
        raise ValueError(f"an axis is repeated in {axis}")
    return axes


def interpolate(place: Place, found: Any, selection: Selection, dtype: np.dtype[Any]) -> Any:
    """For each quantile, a result for each row of the keys that were found at the selection's ranks."""
    results = place.empty((len(selection), found.shape[0]), dtype)
    table = selection.table(found.dtype, dtype, found.shape[0], selection.digits)
    place.compute(Interpolation.holding(selection.digits), "interpolate", results.size, table, found, results)
    return results


def of_uneven_rows(place: Place, rows: Rows, counts: NDArray[Any], quantiles: Quantiles, dtype: np.dtype[Any]) -> Any:
    """Rows that have different numbers of NaNs need different ranks, so they are sorted, and taken by that number."""
    height, length = rows.keys.shape
    ordered = place.reshape(sort(place, rows, None, stable=False), (height * length,))
    # Each part's results follow those of the last.
    parts = place.empty((len(quantiles.values) * height,), dtype)
    origins = np.empty((len(quantiles.values), height), np.int64)
    by_count, begin = counts.argsort(kind="stable"), 0
    for part in np.split(by_count, np.flatnonzero(np.diff(counts[by_count])) + 1):
        selection = quantiles.select(int(counts[part[0]]))
        found = gather(place, place.upload(part[:, None] * length + selection.ranks), ordered)
        end = begin + len(origins) * len(part)
        place.copy(place.reshape(interpolate(place, found, selection, dtype), (end - begin,)), parts[begin:end])
        origins[:, part] = np.arange(begin, end).reshape(-1, len(part))
        begin = end
    return gather(place, place.upload(origins), parts)


def of_rows(place: Place, table: Any, quantiles: Quantiles, dtype: np.dtype[Any], skip_nans: bool) -> tuple[Any, int]:
    """For each quantile, a result for each row. Also tells how many rows were left with no key."""
    rows = place.rows(table, -1, False)
    rows.dtype = rows.keys.dtype  # Results are in native byte order.
    counts, empty = None, 0
    if skip_nans and rows.dtype.kind not in "biu":
        counts = place.count_numbers(table)
        # A row of NaNs keeps one, which becomes its result.
        counts, empty = np.maximum(counts, 1), int(np.count_nonzero(counts == 0))
    if counts is not None and (counts != counts[0]).any():
        return of_uneven_rows(place, rows, counts, quantiles, dtype), empty
    selection = quantiles.select(table.shape[1] if counts is None else int(counts[0]))
    return interpolate(place, at_ranks(place, rows, place.upload(selection.ranks)), selection, dtype), empty


def of_no_keys(
    place: Place, shape: tuple[int, ...], quantiles: Quantiles, dtype: np.dtype[Any], skip_nans: bool
) -> Any:
    if math.prod(shape) == 0:
        return place.empty(shape, dtype)
    if not (skip_nans or quantiles is MEDIAN):
        raise IndexError("there are no keys, so they have no quantiles")
    # NumPy warns as its callers expect.
    nan = ORIGINALS["nanmedian" if skip_nans else "median"]([])
    return place.upload(np.full(shape, "NaT" if dtype.kind in "Mm" else nan, FLOAT64 if dtype.kind in "biu" else dtype))


def find_quantiles(
    place: Place, array: Any, axes: list[int], quantiles: Quantiles, keep: bool, out: Any, skip_nans: bool
) -> tuple[Any, int]:
    """The result, and how many rows were left with no key."""
    if len(axes) == array.ndim:
        length, turned, sizes = array.size, array, (1,) * array.ndim if keep else ()
    else:
        kept = [each for each in range(array.ndim) if each not in axes]
        length = math.prod(array.shape[each] for each in axes)
        turned = array.transpose(kept + axes)
        sizes = tuple(1 if each in axes else size for each, size in enumerate(array.shape) if keep or each in kept)
    shape = quantiles.shape + sizes
    # NumPy also puts one result in an array of one.
    shape = out.shape if out is not None and out.shape == (1,) and not shape else shape
    if out is not None and out.shape != shape:
        raise ValueError(f"out has the shape {out.shape}, and the result {shape}")
    dtype = result_dtype(array.dtype, quantiles, out)
    if array.size == 0 or not quantiles.values:
        result, empty = of_no_keys(place, shape, quantiles, dtype, skip_nans), 0
    else:
        result, empty = of_rows(
            place, place.reshape(turned, (array.size // length, length)), quantiles, dtype, skip_nans
        )
    result = place.reshape(result, shape)
    if out is not None:
        # As in NumPy, only a median is cut short to fit integers.
        cut_short = quantiles is MEDIAN and array.dtype.kind not in "Mm" and out.dtype.kind in "iu"
        if not (cut_short or np.can_cast(result.dtype, out.dtype, "same_kind")):
            raise TypeError(f"out has the dtype {out.dtype}, and the result {result.dtype}")
        place.copy(place.convert(result, out.dtype), out)
    return result, empty
