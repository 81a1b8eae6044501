"""What NumPy does for host arrays after the library has sorted or selected, for pyopencl's."""

import warnings
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.tools

from ._library import APART, ARGSORT, GROUPS
from ._orders import gather, sort
from ._quantiles import select
from ._queue import Queue, require_c_order, view
from ._rows import check_out


@lru_cache(maxsize=16)
def program_for(context: Any, key: str = "uint", result: str = "uint", rule: str = "PICK") -> Any:
    source = Path(__file__).with_name("Summaries.cl").read_text()
    # NVIDIA's compiler has a remark on every kernel.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", cl.CompilerWarning)
        return cl.Program(context, source).build([f"-DKEY={key}", f"-DRESULT={result}", f"-DRULE={rule}"])


def unique(place: Queue, array: Any, wanted: tuple[bool, bool, bool]) -> list[Any]:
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

    firsts = view(starts, (groups,))
    results = [gather(place, firsts, ordered)]
    if wanted[0]:
        results.append(gather(place, firsts, order))
    if wanted[1]:
        results.append(place.empty(array.shape, np.intp))
        place.launch(cl.Kernel(program_for(place.queue.context), "invert"), count, order, starts, number, results[-1])
    if wanted[2]:
        results.append(place.empty((groups,), np.intp))
        place.launch(cl.Kernel(program_for(place.queue.context), "count_runs"), groups, starts, results[-1])
    return results


def quantiles(place: Queue, array: Any, axes: list[int], q: Any, method: str, keep: bool, out: Any) -> Any:
    if array.dtype.kind not in "iuf" or array.dtype == np.float16:
        raise TypeError(f"clsort finds no quantiles of the dtype {array.dtype} in a device's memory")
    require_c_order(array.transpose([each for each in range(array.ndim) if each not in axes] + axes), "keys")
    selection = select(place, array, axes, q, method, keep)
    rule = {"linear": "LINE", "midpoint": "LINE", "median": "MEAN"}.get(method, "PICK")
    dtype = array.dtype if rule == "PICK" or array.dtype.kind == "f" else np.dtype(np.float64)
    exact = np.asarray(selection.fractions)
    beyond = exact > 0
    fractions = {"midpoint": beyond / 2, "higher": beyond, "lower": 0 * beyond}.get(method, exact)

    shape = np.shape(q) + selection.shape
    out = place.empty(shape, dtype) if out is None else place.take(out)
    check_out(out, shape, dtype)
    require_c_order(out, "out")
    key, result = (
        pyopencl.tools.dtype_to_ctype(each).replace("unsigned ", "u").replace("signed ", "")
        for each in (array.dtype, dtype)
    )
    kernel = cl.Kernel(program_for(place.queue.context, key, result, rule), "interpolate")
    sizes = np.array([*selection.found.shape, *np.ravel(selection.columns)], np.uint64)
    place.launch(kernel, out.size, selection.found, place.upload(sizes), place.upload(fractions.astype(dtype)), out)
    return out
