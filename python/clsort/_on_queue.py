"""What NumPy does for host arrays after the library has sorted or selected, for pyopencl's."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._builds import Marking
from ._library import APART, ARGSORT, GROUPS, INCLUSIVE, SCAN
from ._orders import gather, sort

if TYPE_CHECKING:
    from ._queue import Queue


def unique(place: "Queue", array: Any, wanted: tuple[bool, bool, bool]) -> list[Any]:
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
    groups = int(number.get()[0])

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


def count_numbers(place: "Queue", table: Any) -> NDArray[Any]:
    """It waits, because the ranks to select depend on the result."""
    height, length = table.shape
    marks = place.empty((table.size,), np.int64)
    place.launch("mark_numbers", table.size, table, marks, build=Marking(table.dtype))
    place.run(place.rows(marks, 0, False).request(SCAN, INCLUSIVE), keys=marks)
    ends = place.upload(np.arange(1, height + 1, dtype=np.int64) * length - 1)
    return np.diff(place.fetch(gather(place, ends, marks)), prepend=0)
