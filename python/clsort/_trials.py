"""For each of the package's kernels, small inputs whose results are known."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._builds import Conversion, Interpolation, Marking, Searching, Words
from ._core import METHODS, Selection, compute, mantissa_bits
from ._meaning import Meaning
from ._queries import Search
from ._searching import bisection_table

# Each byte of a result, before its kernel runs.
UNWRITTEN = 0x5A


@dataclass
class Trial:
    """A kernel's arrays are the inputs, and then the results. It has a work-item for each element of the first."""

    inputs: list[NDArray[Any]]
    results: list[NDArray[Any]]


def unwritten(size: int, dtype: Any) -> NDArray[Any]:
    return np.full(size * np.dtype(dtype).itemsize, UNWRITTEN, np.uint8).view(dtype)


def as_on_host(name: str, table: bytes, inputs: list[NDArray[Any]], results: list[NDArray[Any]]) -> Trial:
    compute(name, results[0].size, table, *inputs, *results)
    return Trial([np.frombuffer(table, np.uint8), *inputs], results)


def longs(*rows: list[int]) -> list[NDArray[Any]]:
    return [np.array(row, np.int64) for row in rows]


def extremes(dtype: np.dtype[Any]) -> NDArray[Any]:
    """In rising order, with a NaN last if the dtype has one."""
    if dtype.kind == "f":
        floats = np.finfo(dtype)
        positive = np.array([floats.smallest_subnormal, 0.1, 3, floats.max / 2, np.inf], dtype)
        return np.array([*-positive[::-1], 0, *positive, np.nan], dtype)
    if dtype.kind == "b":
        return np.array([False, False, True, True])
    integers = np.iinfo(dtype)
    return np.array([integers.min, integers.min // 3, 0, 1, 100, integers.max // 3 * 2, integers.max], dtype)


def copy(build: Words) -> Iterator[Trial]:
    """Transposes a matrix."""
    source = np.arange(24 * build.unit, dtype=np.uint8).view(f"u{build.unit}").reshape(4, 6)
    yield Trial([*longs([2, 6, 1, 4, 4, 6, 1]), source], [source.T])


def number(build: Words) -> Iterator[Trial]:
    yield Trial([], [np.arange(300).astype(f"u{build.unit}")])


def join_rows(_: Words) -> Iterator[Trial]:
    length = 2**33
    *inputs, joined = longs([2, length], [1, 0, length, 5, -1, 0], [1, 0, -1, length + 5, -1, 2 * length])
    yield Trial(inputs, [joined])


def invert(_: Words) -> Iterator[Trial]:
    *inputs, inverse = longs([4, 0, 5, 2, 6, 1, 3], [0, 2, 3, 6, 7], [4], [0, 2, 2, 3, 0, 1, 2])
    yield Trial(inputs, [inverse])


def count_runs(_: Words) -> Iterator[Trial]:
    starts, counts = longs([0, 2, 3, 2**33 + 3], [2, 1, 2**33])
    yield Trial([starts], [counts])


def fill_where(_: Words) -> Iterator[Trial]:
    marks, value = np.array([True, False, True]), np.array([2**33], np.int64)
    yield Trial([marks, value], [np.where(marks, value, unwritten(3, np.int64))])


def as_truths(_: Words) -> Iterator[Trial]:
    given = np.array([0, 1, 2, 128, 255, 0], np.uint8)
    yield Trial([given], [given != 0])


def convert(build: Conversion) -> Iterator[Trial]:
    """Each number fits both dtypes, so no rule for rounding or overflow matters."""

    def fits(value: int, dtype: np.dtype[Any]) -> bool:
        return dtype.kind not in "iu" or np.iinfo(dtype).min <= value <= np.iinfo(dtype).max

    values = [0, *(sign * 2**power for sign in (1, -1) for power in (0, 6, 7, 8, 15, 16, 31, 32, 63))]
    source = np.array([each for each in values if fits(each, build.source) and fits(each, build.target)], build.source)
    yield Trial([source], [source.astype(build.target)])


def mark_numbers(build: Marking) -> Iterator[Trial]:
    sign = 1 << 8 * build.floats.itemsize - 1
    infinity = sign - (1 << mantissa_bits(build.floats))
    bits = [0, 1, infinity - 1, infinity, infinity + 1, sign - 1]
    floats = np.array([*bits, *(sign | each for each in bits)], f"u{build.floats.itemsize}")
    yield Trial([floats], longs([1, 1, 1, 1, 0, 0] * 2))


def dtype_pairs(names: str) -> list[tuple[np.dtype[Any], np.dtype[Any]]]:
    return [(np.dtype(pair[:2]), np.dtype(pair[3:])) for pair in names.split()]


def interpolate(build: Interpolation) -> Iterator[Trial]:
    """Between each two extremes. The last fraction has terms of every digit."""
    whole = 2 ** (32 * build.digits - 1) - 1
    fractions = [(0, 1), (1, 2), (2, 3), (whole // 7, whole)]
    selection = Selection(2, [Meaning(*each) for each in fractions], 1, METHODS["linear"])
    for source, target in dtype_pairs("f8>f8 f8>f2 f2>f4 f4>f4 i8>f8 i1>f2 i4>f4 u8>u8 i2>i2 b1>f8"):
        keys = extremes(source)
        rows = np.stack([keys[:-1], keys[1:]], axis=1)
        table = selection.table(source, target, len(rows), build.digits)
        yield as_on_host("interpolate", table, [rows], [unwritten(len(fractions) * len(rows), target)])


def fit(_: Searching) -> Iterator[Trial]:
    for turn, (source, target) in enumerate(dtype_pairs("f8>f4 f8>i8 f4>u1 f2>b1 i8>f2 i8>u8 u8>i4 u8>f8 i2>f4 f4>i2")):
        queries, search = extremes(source), Search(target, turn % 4 > 1, turn % 2 > 0)
        results = [unwritten(queries.size, target), unwritten(queries.size, np.uint8)]
        yield as_on_host("fit", search.table(source), [queries], results)


def bisect(_: Searching) -> Iterator[Trial]:
    """Falling keys come by a sorter, whose first index is out of range."""
    for turn, dtype in enumerate(map(np.dtype, ("f8", "f2", "i1", "i4", "u8"))):
        keys, search = extremes(dtype), Search(dtype, turn % 2 > 0, turn > 1)
        sorter = np.array([-5, *range(keys.size - 3, -1, -1), keys.size - 1], np.int32)
        table = bisection_table(keys, sorter if search.descending else None, keys.size, search)
        # One query meets that index. Two that wrote it would be a race.
        queries = keys[[*range(keys.size // 2), -2]]
        yield as_on_host(
            "bisect", table, [keys, sorter, queries], [unwritten(queries.size, np.int64), unwritten(1, np.int64)]
        )


# For each kind of build, the kernels that are launched from it.
TRIALS: dict[type, dict[str, Callable[[Any], Iterator[Trial]]]] = {
    Words: {each.__name__: each for each in (copy, number, join_rows, invert, count_runs, fill_where, as_truths)},
    Conversion: {"convert": convert},
    Marking: {"mark_numbers": mark_numbers},
    Interpolation: {"interpolate": interpolate},
    Searching: {"fit": fit, "bisect": bisect},
}
