"""The arrays of the grid in grid.py: kinds of keys, and ways to lay them out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

Random = np.random.Generator


def with_nans(random: Random, size: int) -> Any:
    return np.where(random.random(size) < 0.01, np.nan, random.normal(size=size))


def late_times(random: Random, size: int) -> Any:
    """A log whose lines arrive up to five places late."""
    return (1_800_000_000_000 + 10 * np.arange(size) + random.integers(0, 50, size)).astype("datetime64[ms]")


def sorted_parts(*shares: float) -> Callable[[Random, int], Any]:
    """The parts that end at these shares of the array are each in order, and the rest is not."""

    def draw(random: Random, size: int) -> Any:
        keys = random.normal(size=size)
        for part in np.split(keys, [int(share * size) for share in shares])[:-1]:
            part.sort()
        return keys

    return draw


KINDS: dict[str, Callable[[Random, int], Any]] = {
    "float64": lambda random, size: random.normal(size=size),
    "float32": lambda random, size: random.standard_normal(size, np.float32),
    "float16": lambda random, size: random.normal(size=size).astype(np.float16),
    "nans": with_nans,
    "ids": lambda random, size: random.integers(0, 2**40, size),
    # Over their whole range, NumPy's quantiles of these two overflow.
    "int32": lambda random, size: random.integers(-(2**30), 2**30, size, np.int32),
    "int16": lambda random, size: random.integers(-(2**14), 2**14, size, np.int16),
    "bytes": lambda random, size: random.integers(0, 256, size, np.uint8),
    "bool": lambda random, size: random.random(size) < 0.3,
    "labels": lambda random, size: random.integers(0, 10, size),
    "rounded": lambda random, size: random.normal(size=size).round(1),
    "equal": lambda random, size: np.full(size, random.integers(100), np.int32),
    "times": late_times,
    "sorted": sorted_parts(1),
    "reversed": lambda random, size: np.sort(random.normal(size=size))[::-1].copy(),
    "two-runs": sorted_parts(0.5, 1),
    "appended": sorted_parts(0.98),
}


@dataclass(frozen=True)
class Layout:
    arrange: Callable[[Any], Any]
    axis: int | None = None  # None for one dimension.
    least: int = 0  # With fewer keys, it has no such shape.


def table(*shape: int, axis: int, order: str = "C") -> Layout:
    unit = -int(np.prod(shape))
    return Layout(lambda keys: keys[: keys.size // unit * unit].reshape(shape).copy(order), axis, 2 * unit)


LAYOUTS = {
    "plain": Layout(lambda keys: keys),
    "strided": Layout(lambda keys: np.repeat(keys, 3)[::3]),
    "backwards": Layout(lambda keys: keys[::-1].copy()[::-1]),
    "swapped": Layout(lambda keys: keys.astype(keys.dtype.newbyteorder())),
    "rows-of-3": table(-1, 3, axis=1),
    "rows-of-100": table(-1, 100, axis=1),
    "5-rows": table(5, -1, axis=1),
    "columns-of-5": table(5, -1, axis=0),
    "100-columns": table(-1, 100, axis=0),
    "fortran-rows-of-20": table(-1, 20, axis=1, order="F"),
}

# These are tried in every layout, and the others only in the plain one.
KINDS_IN_ALL_LAYOUTS = ("float64", "int16", "labels")
