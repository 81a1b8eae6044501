"""What a q stands for. A float means the fraction or the decimal that it was rounded from."""

from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ._core import mantissa_bits

Ratio = tuple[int, int]  # A numerator, and a positive denominator.


class Meaning(NamedTuple):
    """A share from 0 to 1. If a q from `least` to `most` falls on a key, that key is meant instead.

    For a q that was not rounded, that range is empty.
    """

    numerator: int
    denominator: int
    least: float = 1.0
    most: float = 0.0


def ratio_of(number: Any) -> Ratio:
    """Beyond a thousand places, a Decimal's size changes no result, and its digits could take hours to write out."""
    if isinstance(number, Decimal) and abs(power := number.adjusted()) > 1000:
        number = Decimal("0" if number.is_zero() else "1e1000" if power > 0 else "1e-1000").copy_sign(number)
    return number.as_integer_ratio()  # type: ignore[no-any-return]


def simple_fraction(numerator: int, denominator: int, bits: int) -> Ratio:
    """The last convergent whose denominator is so short that hardly a float of these bits is near it by chance."""
    most = 1 << bits * 3 // 8
    a, b, earlier_a, earlier_b = 1, 0, 0, 1
    while denominator and (term := numerator // denominator) * b + earlier_b <= most:
        a, b, earlier_a, earlier_b = term * a + earlier_a, term * b + earlier_b, a, b
        numerator, denominator = denominator, numerator - term * denominator
    return a, b


def of_double(q: float, scale: int) -> Meaning:
    top, whole = q.as_integer_ratio()
    a, b = simple_fraction(top, whole * scale, 53)
    # Doubles are also computed, and `numpy.linspace` rounds twice. But only the whole scale means the greatest key.
    if abs(a * whole * scale - b * top) << 52 < b * top and a != b:
        return Meaning(a, b)
    a, b = Decimal(repr(q)).as_integer_ratio()
    return Meaning(a, b * scale) if (a, b) == (top, whole) else Meaning(a, b * scale, q, q)


def of_narrow_float(q: Any, scale: int) -> Meaning:
    exact = float(q)
    least, most = ((exact + float(np.nextafter(q, type(q)(way)))) / 2 for way in (-np.inf, np.inf))
    top, whole = exact.as_integer_ratio()
    a, b = simple_fraction(top, whole * scale, mantissa_bits(q.dtype) + 1)
    if not least <= a * scale / b <= most:
        decimals = (f"{exact:.{digits}e}" for digits in range(17))
        a, b = Decimal(next(each for each in decimals if least < float(each) < most)).as_integer_ratio()
        b *= scale
    # A short number that the float holds exactly, such as a half, was not rounded.
    return Meaning(a, b) if a * scale * whole == b * top else Meaning(a, b, least, most)


@lru_cache(maxsize=4096, typed=True)
def meaning_of(q: Any, scale: int) -> Meaning:
    """The scale is the q that stands for the greatest key."""
    if not (q == q and 0 <= q <= scale):
        raise ValueError(f"{'quantiles' if scale == 1 else 'percentiles'} must be from 0 to {scale}")
    if isinstance(q, np.generic) and q.dtype.kind in "fV" and q.dtype.itemsize < 8:
        return of_narrow_float(q, scale)
    if isinstance(q, float | np.floating):
        return of_double(float(q), scale)
    a, b = ratio_of(q.item() if isinstance(q, np.generic) else q)
    return Meaning(a, b * scale)
