"""Medians and quantiles. The library selects the keys on either side of each."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._interpolation import Selection
from ._orders import at_ranks, gather, sort
from ._positions import FLOAT64, Quantiles, locate
from ._rows import Place, Rows, axis_index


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


def select(count: int, quantiles: Quantiles) -> Selection:
    """For rows whose first `count` sorted keys count."""
    places = [locate(count, q, quantiles.scale, quantiles.method) for q in quantiles.values]
    pairs = [(rank, rank + (fraction[0] > 0)) for rank, fraction in places]
    ranks = sorted({count - 1}.union(*pairs))
    column = dict(zip(ranks, range(len(ranks)), strict=True))
    columns = [(column[below], column[above]) for below, above in pairs]
    return Selection(np.array(ranks, np.int64), columns, [fraction for _, fraction in places], quantiles.picks)


def of_uneven_rows(place: Place, rows: Rows, counts: NDArray[Any], quantiles: Quantiles, dtype: np.dtype[Any]) -> Any:
    """Rows that have different numbers of NaNs need different ranks, so they are sorted, and taken by that number."""
    height, length = rows.keys.shape
    ordered = place.reshape(sort(place, rows, None, stable=False), (height * length,))
    # Each part's results follow those of the last.
    parts = place.empty((len(quantiles.values) * height,), dtype)
    origins = np.empty((len(quantiles.values), height), np.int64)
    by_count, begin = np.argsort(counts, kind="stable"), 0
    for part in np.split(by_count, np.flatnonzero(np.diff(counts[by_count])) + 1):
        selection = select(int(counts[part[0]]), quantiles)
        found = gather(place, place.upload(part[:, None] * length + selection.ranks), ordered)
        end = begin + len(origins) * len(part)
        place.copy(place.reshape(place.interpolate(found, selection, dtype), (end - begin,)), parts[begin:end])
        origins[:, part] = np.arange(begin, end).reshape(-1, len(part))
        begin = end
    return gather(place, place.upload(origins), parts)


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
    table = place.reshape(turned, (array.size // length, length))
    rows = place.rows(table, -1, False)
    rows.dtype = rows.keys.dtype  # Results are in native byte order.
    dtype = result_dtype(rows.dtype, quantiles, out)

    counts, empty = None, 0
    if skip_nans and rows.dtype.kind not in "biu":
        counts = place.count_numbers(table)
        # A row of NaNs keeps one, which becomes its result.
        counts, empty = np.maximum(counts, 1), int(np.count_nonzero(counts == 0))
    if counts is None or (counts == counts[0]).all():
        selection = select(length if counts is None else int(counts[0]), quantiles)
        result = place.interpolate(at_ranks(place, rows, place.upload(selection.ranks)), selection, dtype)
    else:
        result = of_uneven_rows(place, rows, counts, quantiles, dtype)
    result = place.reshape(result, shape)
    if out is not None:
        place.copy(result, out)
    return result, empty
