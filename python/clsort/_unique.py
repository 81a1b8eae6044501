"""The distinct keys of an array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import APART, ARGSORT, GROUPS, MOST_KEY_ARRAYS
from ._host import Host
from ._orders import argsort, gather, sort


def order_of_rows(host: Host, table: NDArray[Any]) -> NDArray[np.intp]:
    """The stable order of a table's rows. It sorts by a few columns at a time, and only rows that are still tied."""
    order = np.arange(len(table))
    tied = order.copy()  # The places in the order whose rows equal a neighbour's so far.
    runs: list[NDArray[np.intp]] = []  # The run of equal rows that each of those is in.
    begin, reach = 0, MOST_KEY_ARRAYS
    while begin < table.shape[1] and len(tied) > 0:
        block = table[order[tied], begin : begin + MOST_KEY_ARRAYS - len(runs)] if runs else table[:, :MOST_KEY_ARRAYS]
        begin += block.shape[1]
        found = argsort(host, [host.rows(column, 0, False) for column in (*runs, *block.T)], None)
        order[tied] = order[tied[found]] if runs else found
        if begin == table.shape[1]:
            break
        is_tie = are_tied(block[found][1:], block[found][:-1]).all(1) & (np.diff(runs[0]) == 0 if runs else True)
        follows, leads = np.append(False, is_tie), np.append(is_tie, False)
        tied, runs = tied[follows | leads], [np.cumsum(~follows)[follows | leads]]
        if len(tied) > 0:
            # Columns in which no two neighbours of a run differ decide nothing.
            rest, within = table[order[tied], begin : begin + reach], np.diff(runs[0]) == 0
            decides = ~are_tied(rest[1:][within], rest[:-1][within]).all(0)
            skipped = int(decides.argmax()) if decides.any() else len(decides)
            begin, reach = begin + skipped, MOST_KEY_ARRAYS + 2 * skipped
    return order


def are_tied(a: NDArray[Any], b: NDArray[Any]) -> Any:
    """Equal in a sort, where NaNs are equal too."""
    return (a == b) | ((a != a) & (b != b))


def unique_on_host(
    host: Host, array: NDArray[Any], axis: int | None, wanted: tuple[bool, bool, bool], equal_nan: bool
) -> list[NDArray[Any]]:
    """The keys, and then as `wanted` their first indices, the inverse, and their counts."""
    flat = axis is None or array.ndim == 1
    items = array.ravel() if axis is None else np.moveaxis(array, axis, 0)
    if flat and not any(wanted[:2]):
        ordered = sort(host, host.rows(items, 0, False), None, stable=False)
    else:
        table = items.reshape(len(items), items.size // max(len(items), 1))
        order = order_of_rows(host, table)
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


def unique_on_queue(place: Any, array: Any, wanted: tuple[bool, bool, bool]) -> list[Any]:
    """It waits, because the results' size is known only then."""
    rows = place.rows(array, None, False)
    count = array.size
    if count == 0:
        return [place.empty((0,), array.dtype), *(place.empty((0,), np.intp) for each in wanted if each)]
    if any(wanted[:2]):
        order, ordered = place.empty((count,), np.intp), place.empty((count,), array.dtype)
        request = rows.request(ARGSORT, APART)
        request.value_size = order.dtype.itemsize
        place.run(request, keys=rows.keys, values=order, out_keys=ordered)
    else:
        ordered = sort(place, rows, None, stable=False)
    starts, number = place.empty((count + 1,), np.intp), place.empty((1,), np.intp)
    request = rows.request(GROUPS)
    request.top, request.value_size = count, starts.dtype.itemsize
    place.run(request, keys=ordered, values=starts, group_count=number)
    groups = place.count_runs(number, count)

    firsts = starts[:groups]
    results = [gather(place, firsts, ordered)]
    if wanted[0]:
        results.append(gather(place, firsts, order))
    if wanted[1]:
        results.append(place.empty(array.shape, np.intp))
        place.launch("invert", count, order, starts, number, results[-1])
    if wanted[2]:
        results.append(place.empty((groups,), np.intp))
        place.launch("count_runs", groups, starts, results[-1])
    return results
