"""For each of the package's kernels, a small input whose result is known."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._builds import Conversion, Interpolation, Marking, Words
from ._interpolation import Selection, interpolate


@dataclass
class Trial:
    """A kernel's arrays are the inputs, and then its result. It has a work-item for each element of that."""

    inputs: list[NDArray[Any]]
    result: NDArray[Any]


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


def copy(build: Words) -> Trial:
    """Transposes a matrix."""
    source = np.arange(24 * build.unit, dtype=np.uint8).view(f"u{build.unit}").reshape(4, 6)
    return Trial([*longs([2, 6, 1, 4, 4, 6, 1]), source], source.T)


def number(build: Words) -> Trial:
    return Trial([], np.arange(300).astype(f"u{build.unit}"))


def join_rows(_: Words) -> Trial:
    length = 2**33
    *inputs, joined = longs([2, length], [1, 0, length, 5, -1, 0], [1, 0, -1, length + 5, -1, 2 * length])
    return Trial(inputs, joined)


def invert(_: Words) -> Trial:
    *inputs, inverse = longs([4, 0, 5, 2, 6, 1, 3], [0, 2, 3, 6, 7], [4], [0, 2, 2, 3, 0, 1, 2])
    return Trial(inputs, inverse)


def count_runs(_: Words) -> Trial:
    starts, counts = longs([0, 2, 3, 2**33 + 3], [2, 1, 2**33])
    return Trial([starts], counts)


def as_truths(_: Words) -> Trial:
    given = np.array([0, 1, 2, 128, 255, 0], np.uint8)
    return Trial([given], given != 0)


def convert(build: Conversion) -> Trial:
    """Each number fits both dtypes, so no rule for rounding or overflow matters."""

    def fits(value: int, dtype: np.dtype[Any]) -> bool:
        return dtype.kind not in "iu" or np.iinfo(dtype).min <= value <= np.iinfo(dtype).max

    values = [0, *(sign * 2**power for sign in (1, -1) for power in (0, 6, 7, 8, 15, 16, 31, 32, 63))]
    source = np.array([each for each in values if fits(each, build.source) and fits(each, build.target)], build.source)
    return Trial([source], source.astype(build.target))


def mark_numbers(build: Marking) -> Trial:
    floats = np.concatenate([extremes(build.floats), -extremes(build.floats)])
    return Trial([floats], (floats == floats).astype(np.int64))


def interpolate_neighbours(build: Interpolation) -> Trial:
    """The host's result, between each two extremes. The last fraction has terms of every digit."""
    keys = extremes(build.keys)
    rows = np.stack([keys[:-1], keys[1:]], axis=1)
    whole = 2 ** (32 * build.digits - 1) - 1
    fractions = [(0, 1), (1, 2), (2, 3), (whole // 7, whole)]
    selection = Selection(np.arange(2, dtype=np.int64), [(0, 0), (0, 1), (0, 1), (0, 1)], fractions, build.picks)
    with np.errstate(all="ignore"):
        return Trial([rows, *build.tables(rows.shape, selection)], interpolate(rows, selection, build.results))


# For each kind of build, the kernels that are launched from it.
TRIALS: dict[type, dict[str, Callable[[Any], Trial]]] = {
    Words: {each.__name__: each for each in (copy, number, join_rows, invert, count_runs, as_truths)},
    Conversion: {"convert": convert},
    Marking: {"mark_numbers": mark_numbers},
    Interpolation: {"interpolate": interpolate_neighbours},
}
