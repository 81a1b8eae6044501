"""Where quantiles lie among sorted keys, by each of NumPy's methods."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ._interpolation import Ratio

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
PICKING = ("lower", "higher", "nearest", "inverted_cdf", "closest_observation")
METHODS = (*CONTINUOUS, *PICKING, "midpoint", "averaged_inverted_cdf")


@dataclass(slots=True)
class Quantiles:
    """The arguments q and method."""

    given: Any
    values: list[Any]
    scale: int  # The value that stands for the greatest key.
    shape: tuple[int, ...]
    dtype: np.dtype[Any] | None  # Takes part in the result's dtype, as in NumPy. One of Python's numbers has none.
    method: Any
    picks: bool  # Each result is one of the keys.


MEDIAN = Quantiles(0.5, [0.5], 1, (), None, "linear", False)


def read_quantiles(q: Any, scale: int, method: str, weights: None) -> Quantiles:
    if method not in METHODS:
        raise ValueError(f"the method {method!r} is none of {', '.join(METHODS)}")
    if weights is not None:
        raise TypeError("clsort takes no weights")
    if type(q) is float:
        quantiles = Quantiles(q, [q], scale, (), None, method, False)
    else:
        array = np.asarray(q)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"quantiles are real numbers, and not of the dtype {array.dtype}")
        if array.ndim > 2:
            raise ValueError(f"q has {array.ndim} dimensions, and may have two")
        values = [each.item() if isinstance(each, np.generic) else each for each in array.ravel().tolist()]
        dtype = array.dtype if array.dtype.kind == "f" and array.itemsize < 8 else FLOAT64
        weak = array.ndim == 0 and not isinstance(q, np.generic | np.ndarray)
        ends = array.dtype.kind in "biu" and scale == 1
        quantiles = Quantiles(q, values, scale, array.shape, None if weak else dtype, method, ends)
    if not all(each == each and 0 <= each <= scale for each in quantiles.values):
        raise ValueError(f"{'quantiles' if scale == 1 else 'percentiles'} must be from 0 to {scale}")
    quantiles.picks = quantiles.picks if method == "linear" else method in PICKING
    return quantiles


def locate(count: int, q: Any, scale: int, method: str) -> tuple[int, Ratio]:
    """The rank at or below a quantile, and the fraction of the way to the next rank."""
    if method in CONTINUOUS:
        a, b, unit = CONTINUOUS[method]
        numerator, whole = q.as_integer_ratio()
        whole *= scale
        rank, part = divmod(((count + 1) * unit - a - b) * numerator + (a - unit) * whole, unit * whole)
        fraction = part, unit * whole
    else:
        rank, halves = jump(count, q / scale if type(q) in (float, int) else Fraction(q) / scale, method)
        fraction = halves, 2
    return (rank, fraction) if 0 <= rank < count - 1 else (min(max(rank, 0), count - 1), (0, 1))


def jump(count: int, q: float | Fraction, method: str) -> tuple[int, int]:
    """For the methods that jump at whole ranks: a rank, and 1 if the quantile lies halfway to the next.

    A float is rounded as in NumPy, so 0.1 * 10 is a whole rank.
    """
    by_gaps = method in ("lower", "higher", "nearest", "midpoint")
    numerator, whole = (q * (count - by_gaps)).as_integer_ratio()
    rank, part = divmod(numerator, whole)
    if method in ("nearest", "closest_observation"):
        return rank + (2 * part + rank % 2 > whole) - (not by_gaps), 0
    if method in ("higher", "inverted_cdf"):
        return rank + (part > 0) - (not by_gaps), 0
    if method == "averaged_inverted_cdf":
        return (rank, 0) if part > 0 else (rank - 1, 1)
    return rank, int(part > 0 and method == "midpoint")
