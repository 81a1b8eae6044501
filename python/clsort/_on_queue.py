"""What NumPy does for host arrays after the library has sorted or selected, for pyopencl's."""

from typing import Any

import numpy as np

from ._library import APART, ARGSORT, GROUPS
from ._orders import gather, sort
from ._quantiles import Quantiles, result_dtype, select
from ._queue import Queue, require_c_order, view
from ._rows import check_out

UNSIGNED_TYPES = {1: "uchar", 2: "ushort", 4: "uint", 8: "ulong"}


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
        place.launch(place.kernel("Summaries.cl", "invert"), count, order, starts, number, results[-1])
    if wanted[2]:
        results.append(place.empty((groups,), np.intp))
        place.launch(place.kernel("Summaries.cl", "count_runs"), groups, starts, results[-1])
    return results


def type_options(name: str, dtype: np.dtype[Any]) -> str:
    mantissa = np.finfo(dtype).nmant if dtype.kind == "f" else 0
    return f"-D{name}={UNSIGNED_TYPES[dtype.itemsize]} -D{name}_MANTISSA={mantissa}"


def quantiles(place: Queue, array: Any, axes: list[int], wanted: Quantiles, keep: bool, out: Any) -> Any:
    if array.dtype.kind not in "biuf":
        raise TypeError(f"clsort finds no quantiles of the dtype {array.dtype} in a device's memory")
    require_c_order(array.transpose([each for each in range(array.ndim) if each not in axes] + axes), "keys")
    selection = select(place, array, axes, wanted, keep)
    dtype = result_dtype(array.dtype, wanted, out if out is None else place.take(out))
    out = place.empty(selection.shape, dtype) if out is None else out
    check_out(out, selection.shape, dtype)
    require_c_order(out, "out")

    # Each number of digits is another build, so they come in powers of two.
    digits = max(1 << (max(whole for _, whole in selection.fractions).bit_length() // 32).bit_length(), 4)
    terms = [term for part, whole in selection.fractions for term in (whole - part, part, whole)]
    weights = np.frombuffer(b"".join(term.to_bytes(4 * digits, "little") for term in terms), np.uint32)
    sizes = np.array([*selection.found.shape, *np.ravel(selection.columns)], np.uint64)
    options = (
        f"{type_options('KEY', array.dtype)} {type_options('RESULT', dtype)} "
        f"-DKEY_SIGNED={array.dtype.kind in 'if':d} -DPICKS={wanted.picks:d} -DDIGITS={digits}"
    )
    kernel = place.kernel("Interpolate.cl", "interpolate", options)
    place.launch(kernel, out.size, selection.found, place.upload(sizes), place.upload(weights), out)
    return out
