"""Turns the keys on either side of each quantile into its value, with kernels/Interpolate.cl."""

import struct
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._builds import Interpolation
from ._core import MOST_DIGITS, format_of
from ._rows import Place

Ratio = tuple[int, int]  # A numerator, and a positive denominator.


@dataclass(slots=True)
class Selection:
    """The ranks at which a row's keys are needed. The last is the greatest, and so shows whether the row has a NaN."""

    ranks: NDArray[np.int64]
    columns: list[tuple[int, int]]  # Of the keys below and above each quantile: the same, or neighbours.
    fractions: list[Ratio]  # How far each quantile lies from the one key to the other.

    def digits(self) -> int:
        return min(-(-max([whole for _, whole in self.fractions]).bit_length() // 32), MOST_DIGITS)

    def table(self, found: Any, dtype: np.dtype[Any], digits: int) -> bytes:
        """The kernel's, for results of this dtype."""
        parts = [struct.pack("=5q", format_of(found.dtype), format_of(dtype), *found.shape, digits)]
        for columns, (part, whole) in zip(self.columns, self.fractions, strict=True):
            shift = 32 * digits - whole.bit_length()
            if shift < 0:
                # Thousands of bits on, the last one only has to show that more follow.
                part, whole, shift = (part << 32 * digits - 1) // whole | (part > 0), 1 << 32 * digits - 1, 0
            part, whole = part << shift, whole << shift
            terms = (whole - part) | (part | whole << 32 * digits) << 32 * digits
            parts += struct.pack("=2I", *columns), terms.to_bytes(12 * digits, "little")
        return b"".join(parts)


def interpolate(place: Place, found: Any, selection: Selection, dtype: np.dtype[Any]) -> Any:
    """For each quantile, a result for each row of the keys that were found at the selection's ranks."""
    results = place.empty((len(selection.columns), found.shape[0]), dtype)
    digits = selection.digits()
    table = selection.table(found, dtype, digits)
    place.compute(Interpolation.holding(digits), "interpolate", results.size, table, found, results)
    return results
