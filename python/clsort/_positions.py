"""Where quantiles lie among sorted keys, by each of NumPy's methods."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arguments import is_on_device
from ._conversion import as_array, numbers_in
from ._interpolation import Ratio
from ._meaning import Meaning, meaning_of

FLOAT64 = np.dtype(np.float64)
# Hyndman and Fan's continuous methods: among n keys, q lies at the rank (n + 1 - a - b) q + a - 1. Here are a and b,
# as two numerators and their denominator.
CONTINUOUS = {
    "linear": (1, 1, 1),
    "interpolated_inverted_cdf": (0, 1, 1),
    "hazen": (1, 1, 2),
    "weibull": (0, 0, 1),
    "median_unbiased": (1, 1, 3),
    "normal_unbiased": (3, 3, 8),
}
# The other methods jump from key to key, by where one of those puts q.
JUMPING = {
    **dict.fromkeys(("lower", "higher", "nearest", "midpoint"), "linear"),
    **dict.fromkeys(("inverted_cdf", "averaged_inverted_cdf", "closest_observation"), "interpolated_inverted_cdf"),
}
PICKING = ("lower", "higher", "nearest", "inverted_cdf", "closest_observation")
METHODS = (*CONTINUOUS, *JUMPING)


@dataclass(slots=True)
class Quantiles:
    """The arguments q and method."""

    values: list[Meaning]
    scale: int  # The value that stands for the greatest key.
    shape: tuple[int, ...]
    dtype: np.dtype[Any] | None  # Takes part in the result's dtype, as in NumPy. One of Python's numbers has none.
    method: Any
    picks: bool  # Each result is one of the keys.


MEDIAN = Quantiles([Meaning(1, 2)], 1, (), None, "linear", False)


def read_quantiles(q: Any, scale: int, method: str) -> Quantiles:
    if method not in METHODS:
        raise ValueError(f"the method {method!r} is none of {', '.join(METHODS)}")
    shape: tuple[int, ...] = ()
    values, dtype, ends = [q], None, False
    if type(q) is not float:
        if is_on_device(q):
            raise TypeError("q must be in host memory: give q.get()")
        array = as_array(q)
        if array.dtype.kind not in "biufO" and array.dtype.name != "bfloat16":
            raise TypeError(f"quantiles are real numbers, and not of the dtype {array.dtype}")
        narrow = array.dtype.kind in "fV" and array.itemsize < 8
        values, shape = list(numbers_in(q if isinstance(q, list | tuple) else array)), array.shape
        if array.ndim > 0 or hasattr(q, "dtype"):
            dtype = np.dtype("f4") if array.dtype.kind == "V" else array.dtype if narrow else FLOAT64
        ends = array.dtype.kind in "biu" and scale == 1
    if not all(each == each and 0 <= each <= scale for each in values):
        raise ValueError(f"{'quantiles' if scale == 1 else 'percentiles'} must be from 0 to {scale}")
    picks = ends if method == "linear" else method in PICKING
    return Quantiles([meaning_of(each, scale) for each in values], scale, shape, dtype, method, picks)


def position(count: int, q: Meaning, scale: int, method: str) -> tuple[int, int, int]:
    """For a continuous method: a rank, which may lie outside the keys, and the fraction of the way to the next."""
    a, b, unit = CONTINUOUS[method]
    slope, offset, whole = (count + 1) * unit - a - b, a - unit, unit * q.denominator
    rank, part = divmod(slope * q.numerator + offset * q.denominator, whole)
    if part > 0 and q.least <= q.most:
        for near in (rank, rank + 1) if 2 * part <= whole else (rank + 1, rank):
            if q.least <= (near * unit - offset) * scale / slope <= q.most:
                return near, 0, 1
    return rank, part, whole


def jump(rank: int, part: int, whole: int, method: str) -> tuple[int, int, int]:
    """From a position to a key, or to halfway between two."""
    if method in ("nearest", "closest_observation"):
        # Ties go to an even rank, counted from 0 by the one and from 1 by the other.
        return rank + (2 * part + (rank + (method != "nearest")) % 2 > whole), 0, 1
    if method == "averaged_inverted_cdf":
        return (rank + 1, 0, 1) if part > 0 else (rank, 1, 2)
    if method in ("higher", "inverted_cdf"):
        return rank + (part > 0), 0, 1
    return rank, int(part > 0 and method == "midpoint"), 2


def locate(count: int, q: Meaning, scale: int, method: str) -> tuple[int, Ratio]:
    """The rank at or below a quantile, and the fraction of the way to the next rank."""
    found = position(count, q, scale, JUMPING.get(method, method))
    rank, part, whole = jump(*found, method) if method in JUMPING else found
    return (rank, (part, whole)) if 0 <= rank < count - 1 else (min(max(rank, 0), count - 1), (0, 1))
