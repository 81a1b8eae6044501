"""What NumPy does for host arrays after the library has sorted or selected, for pyopencl's."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._interpolation import Selection
from ._library import APART, ARGSORT, GROUPS, INCLUSIVE, SCAN
from ._orders import gather, sort

if TYPE_CHECKING:
    from ._queue import Queue

UNSIGNED_TYPES = {1: "uchar", 2: "ushort", 4: "uint", 8: "ulong"}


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


def type_options(name: str, dtype: np.dtype[Any]) -> str:
    mantissa = np.finfo(dtype).nmant if dtype.kind == "f" else 0
    return f"-D{name}={UNSIGNED_TYPES[dtype.itemsize]} -D{name}_MANTISSA={mantissa}"


def conversion(source: np.dtype[Any], target: np.dtype[Any]) -> str:
    """The build options of the kernel `convert`."""

    def name(dtype: np.dtype[Any]) -> str:
        if dtype.kind == "f":
            return "float" if dtype.itemsize == 4 else "double"
        return UNSIGNED_TYPES[dtype.itemsize][dtype.kind == "i" :]

    return f"-DUNIT=ulong -DSOURCE={name(source)} -DTARGET={name(target)} -DTO_TRUTH={target.kind == 'b':d}"


def count_numbers(place: "Queue", table: Any) -> NDArray[Any]:
    """It waits, because the ranks to select depend on the result."""
    height, length = table.shape
    marks = place.empty((table.size,), np.int64)
    infinity = np.array(np.inf, table.dtype).view(f"u{table.dtype.itemsize}")
    options = f"-DUNIT={UNSIGNED_TYPES[infinity.itemsize]} -DINFINITY_BITS={infinity}UL"
    place.launch("mark_numbers", table.size, table, marks, options=options)
    place.run(place.rows(marks, 0, False).request(SCAN, INCLUSIVE), keys=marks)
    ends = place.upload(np.arange(1, height + 1, dtype=np.int64) * length - 1)
    return np.diff(place.fetch(gather(place, ends, marks)), prepend=0)


def interpolate(place: "Queue", found: Any, selection: Selection, dtype: np.dtype[Any]) -> Any:
    if found.dtype.kind not in "biuf":
        raise TypeError(f"clsort finds no quantiles of the dtype {found.dtype} in a device's memory")
    results = place.empty((len(selection.columns), found.shape[0]), dtype)
    # Each number of digits is another build, so they come in powers of two.
    digits = max(1 << (max(whole for _, whole in selection.fractions).bit_length() // 32).bit_length(), 4)
    terms = [term for part, whole in selection.fractions for term in (whole - part, part, whole)]
    weights = np.frombuffer(b"".join(term.to_bytes(4 * digits, "little") for term in terms), np.uint32)
    sizes = np.array([*found.shape, *np.ravel(selection.columns)], np.uint64)
    options = (
        f"{type_options('KEY', found.dtype)} {type_options('RESULT', dtype)} "
        f"-DKEY_SIGNED={found.dtype.kind in 'if':d} -DPICKS={selection.picks:d} -DDIGITS={digits}"
    )
    arrays = found, place.upload(sizes), place.upload(weights), results
    place.launch("interpolate", results.size, *arrays, options=options, file="Interpolate.cl")
    return results
