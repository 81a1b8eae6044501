"""Counts times in another unit, exactly. NumPy's own conversions round down and overflow in silence."""

import datetime
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

NAT, MOST = -(2**63), 2**63 - 1
DAY = 86400 * 10**18
ATTOSECONDS = {
    **{name: 1000**power for power, name in enumerate(("as", "fs", "ps", "ns", "us", "ms", "s"))},
    **{"m": DAY // 1440, "h": DAY // 24, "D": DAY, "W": 7 * DAY},
}
MONTHS = {"M": 1, "Y": 12}
# The calendar repeats after 400 years.
CYCLE_MONTHS, CYCLE_DAYS = 4800, 146097

Counts = NDArray[Any]  # Of int64, or of Python's integers.


def rescale(counts: Counts, factor: Fraction) -> tuple[Counts, NDArray[Any]]:
    """Rounds down, and marks what was not whole. The results leave room to add a little."""
    greatest = max(int(counts.max(initial=1)), -int(counts.min(initial=0)))
    fits = max(greatest * factor.numerator, factor.denominator) < MOST
    product = counts.astype(np.int64 if fits else object) * factor.numerator
    return product // factor.denominator, product % factor.denominator != 0


def days_of(months: Counts) -> Counts:
    days = (months % CYCLE_MONTHS).astype(np.int64).view("M8[M]").astype("M8[D]").view(np.int64)
    # Doubling first moves to Python's integers wherever the sum could overflow.
    return rescale(months // CYCLE_MONTHS, Fraction(2 * CYCLE_DAYS))[0] // 2 + days


def months_of(days: Counts) -> Counts:
    months = (days % CYCLE_DAYS).astype(np.int64).view("M8[D]").astype("M8[M]").view(np.int64)
    return days // CYCLE_DAYS * CYCLE_MONTHS + months


def convert(counts: Counts, source: np.dtype[Any], target: np.dtype[Any]) -> tuple[Counts, NDArray[Any]]:
    """As rescale()."""
    (unit, step), (wanted, wanted_step) = np.datetime_data(source), np.datetime_data(target)
    if "generic" in (unit, wanted):
        return rescale(counts, Fraction(1))
    size, wanted_size = (step * (MONTHS | ATTOSECONDS)[unit], wanted_step * (MONTHS | ATTOSECONDS)[wanted])
    if (unit in MONTHS) == (wanted in MONTHS):
        return rescale(counts, Fraction(size, wanted_size))
    if source.kind == "m":
        raise TypeError(f"{source} and {target} cannot be compared, since months differ in length")
    if unit in MONTHS:
        return rescale(days_of(rescale(counts, Fraction(size))[0]), Fraction(DAY, wanted_size))
    days, within_day = rescale(counts, Fraction(size, DAY))
    months = months_of(days)
    below, inexact = rescale(months, Fraction(1, wanted_size))
    return below, inexact | within_day | (days_of(months) != days)


def as_numpy_time(time: Any) -> tuple[int, np.dtype[Any]]:
    """A count, which may be too large for its dtype."""
    if getattr(time, "tzinfo", None) is not None:
        raise TypeError(f"{time} has a time zone, and datetime64 has none: give the time in the keys' zone, without it")
    if isinstance(time, datetime.date | datetime.timedelta) and hasattr(time, "to_numpy"):
        time = time.to_numpy()  # It may have nanoseconds.
    if isinstance(time, datetime.timedelta):
        return time // datetime.timedelta(microseconds=1), np.dtype("m8[us]")
    if isinstance(time, datetime.date):
        time = np.datetime64(time)
    if not isinstance(time, np.datetime64 | np.timedelta64):
        raise TypeError(f"a query is a {type(time).__name__}, and the keys are times")
    return int(time.view(np.int64)), time.dtype


def in_units(times: NDArray[Any], dtype: np.dtype[Any]) -> tuple[Counts, NDArray[Any], NDArray[Any]]:
    """For one row of times or objects: how many whole units each has, whether it has more, and whether it is NaT."""

    def checked(counts: Counts, source: np.dtype[Any]) -> tuple[Counts, NDArray[Any]]:
        if source.kind != dtype.kind:
            raise TypeError(f"times of the dtype {dtype} cannot be compared with {source}")
        return convert(counts, source, dtype)

    missing = times != times
    if times.dtype.kind in "biu" and dtype.kind == "m":
        # As in NumPy, they count the keys' unit.
        return *rescale(times, Fraction(1)), missing
    if times.dtype.kind != "O":
        return *checked(
            np.where(missing, 0, times.view(np.int64)) if times.dtype.kind in "Mm" else times, times.dtype
        ), missing
    places: dict[np.dtype[Any], dict[int, int]] = {}
    for place in np.flatnonzero(~missing).tolist():
        count, source = as_numpy_time(times[place])
        places.setdefault(source, {})[place] = count
    below, inexact = np.zeros(times.size, object), np.zeros(times.size, bool)
    for source, counts in places.items():
        below[list(counts)], inexact[list(counts)] = checked(np.array(list(counts.values()), object), source)
    return below, inexact, missing
