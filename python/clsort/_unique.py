"""The distinct keys of an array in host memory."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._host import Host
from ._orders import argsort, sort


def unique(
    host: Host, array: NDArray[Any], axis: int | None, wanted: tuple[bool, bool, bool], equal_nan: bool
) -> list[NDArray[Any]]:
    """The keys, and then as `wanted` their first indices, the inverse, and their counts."""
    flat = axis is None or array.ndim == 1
    items = array.ravel() if axis is None else np.moveaxis(array, axis, 0)
    if flat and not any(wanted[:2]):
        ordered = sort(host, host.rows(items, 0, False), None, stable=False)
    else:
        table = items.reshape(len(items), items.size // max(len(items), 1))
        columns = [host.rows(column, 0, False) for column in table.T]
        order = argsort(host, columns, None) if columns else np.arange(len(items))
        ordered = items[order]

    starts_run = np.empty(len(items), bool)
    starts_run[:1] = True
    differs = ordered[1:] != ordered[:-1]
    starts_run[1:] = differs if flat else differs.any(tuple(range(1, items.ndim)))
    if flat and equal_nan and len(items) > 0 and ordered[-1] != ordered[-1]:
        # Only NaNs follow a NaN.
        starts_run[1:] &= ordered[:-1] == ordered[:-1]

    results = [np.moveaxis(ordered[starts_run], 0, axis) if axis else ordered[starts_run]]
    if wanted[0]:
        results.append(order[starts_run])
    if wanted[1]:
        inverse = np.empty(len(items), np.intp)
        inverse[order] = np.cumsum(starts_run) - 1
        results.append(inverse.reshape(array.shape) if axis is None else inverse)
    if wanted[2]:
        results.append(np.diff(np.flatnonzero(starts_run), append=len(items)))
    return results
