"""The number that lies a fraction of the way between two keys: its exact value, rounded once.

kernels/Interpolate.cl does the same on a device.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ratio = tuple[int, int]  # A numerator, and a positive denominator.

# The significant bits of each narrow float, and the exponent of its least subnormal.
NARROW_FLOATS = {"e": (11, -24), "f": (24, -149), "E": (8, -133)}
# From this many results on, NumPy's loops are quicker than Python's integers.
MANY = 32


@dataclass(slots=True)
class Selection:
    """The ranks at which a row's keys are needed. The last is the greatest, and so shows whether the row has a NaN."""

    ranks: NDArray[np.int64]
    columns: list[tuple[int, int]]  # Of the keys below and above each quantile: the same, or neighbours.
    fractions: list[Ratio]  # How far each quantile lies from the one key to the other.
    picks: bool  # Each result is the key below.


def nearest_integer(numerator: int, denominator: int) -> int:
    """Ties go to the even one."""
    whole, rest = divmod(numerator, denominator)
    return whole + (2 * rest + whole % 2 > denominator)


def nearest_float(numerator: int, denominator: int, dtype: np.dtype[Any]) -> float:
    """A float that the dtype holds exactly, or one that overflows it."""
    near = numerator / denominator
    if dtype.itemsize == 8 or abs(near) >= 2.0**128:
        return near
    bits, least = NARROW_FLOATS[dtype.char]
    unit = max(math.frexp(near)[1] - bits, least)
    units = nearest_integer(abs(numerator) << max(-unit, 0), denominator << max(unit, 0))
    return math.copysign(math.ldexp(units, unit), near)


def between(below: Any, above: Any, fraction: Ratio, dtype: np.dtype[Any]) -> Any:
    """For two of Python's numbers. Times are integers."""
    part, whole = fraction
    if part == 0:
        above = below
    if not (math.isfinite(below) and math.isfinite(above)) or below == above == 0:
        return below + above
    (a, a_scale), (b, b_scale) = below.as_integer_ratio(), above.as_integer_ratio()
    exact = a * b_scale * (whole - part) + b * a_scale * part, a_scale * b_scale * whole
    return nearest_integer(*exact) if dtype.kind in "Mm" else nearest_float(*exact, dtype)


def sum_and_error(a: Any, b: Any) -> tuple[Any, Any]:
    """Knuth's sum: the two results add up to a + b exactly."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def product_and_error(a: Any, b: Any) -> tuple[Any, Any]:
    """Dekker's product: the two results add up to a * b exactly, unless they overflow or underflow."""

    def halves(number: Any) -> tuple[Any, Any]:
        spread = number * (2.0**27 + 1)
        high = spread - (spread - number)
        return high, number - high

    (a_high, a_low), (b_high, b_low) = halves(a), halves(b)
    product = a * b
    return product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low


def estimate(below: NDArray[Any], above: NDArray[Any], fraction: Ratio, dtype: np.dtype[Any]) -> tuple[Any, Any]:
    """Interpolates in pairs of doubles. Returns the results, and which of them are proved to be rightly rounded."""
    part, whole = fraction
    step = part / whole
    step_part, step_whole = step.as_integer_ratio()
    step_error = (part * step_whole - step_part * whole) / (whole * step_whole)
    start, end = below.astype("f8"), above.astype("f8")
    gap, gap_error = sum_and_error(end, -start)
    rise, rise_error = product_and_error(gap, step)
    total, total_error = sum_and_error(start, rise)
    errors = (rise_error, gap_error * step, gap * step_error)
    doubt = sum(map(abs, errors))
    rest = total_error + sum(errors)
    margin = np.where(doubt == 0, 0, (doubt + abs(total_error)) * 2.0**-48)
    low, high = total + (rest - margin), total + (rest + margin)
    if dtype.itemsize < 8:
        # An inexact double may lie on the wrong side of a narrow float's rounding boundary.
        inexact = (doubt != 0) | (total_error != 0)
        low, high = low - inexact * abs(low) * 2.0**-50, high + inexact * abs(high) * 2.0**-50
    results = low.astype(dtype)
    proved = (results == high.astype(dtype)) & (results != 0) & (step > 2.0**-100)
    proved &= (step_error == 0) == (part * step_whole == step_part * whole)
    proved &= step_error == 0 or abs(step_error) > 2.0**-200
    for keys in (start, end):
        size = abs(keys)
        proved &= (size < (2.0**500 if below.dtype.kind == "f" else 2.0**53)) & ((size > 2.0**-500) | (size == 0))
    return results, proved


def interpolate_many(below: NDArray[Any], above: NDArray[Any], fraction: Ratio, dtype: np.dtype[Any]) -> NDArray[Any]:
    if fraction[0] == 0:
        return below.astype(dtype)
    with np.errstate(all="ignore"):
        results: NDArray[Any]
        results, proved = estimate(below, above, fraction, dtype)
    zeros = (below == 0) & (above == 0)
    results[zeros] = below[zeros] + above[zeros]
    left = np.flatnonzero(~(proved | zeros))
    pairs = zip(below[left].tolist(), above[left].tolist(), strict=True)
    results[left] = [between(*pair, fraction, dtype) for pair in pairs]
    return results


def interpolate(keys: NDArray[Any], selection: Selection, dtype: np.dtype[Any]) -> NDArray[Any]:
    """For each quantile, a result for each row of keys."""
    columns, fractions = selection.columns, selection.fractions
    if keys.dtype.kind not in "biu":
        greatest = keys[:, -1:]
        keys = np.where(greatest != greatest, greatest, keys)
    if selection.picks:
        return keys.T[[below for below, _ in columns]]
    if len(keys) >= MANY and dtype.kind == "f" and keys.dtype.kind != "V":
        places = zip(columns, fractions, strict=True)
        return np.array([interpolate_many(keys[:, a], keys[:, b], fraction, dtype) for (a, b), fraction in places])
    times = dtype.kind in "Mm"
    rows = (keys.view(np.int64) if times else keys).tolist()
    results = [
        [between(row[a], row[b], fraction, dtype) for row in rows]
        for (a, b), fraction in zip(columns, fractions, strict=True)
    ]
    return np.array(results, np.int64).view(dtype) if times else np.array(results, dtype)
