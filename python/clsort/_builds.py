"""The ways in which the files in kernels/ are built. Each file describes its options."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

UNSIGNED_TYPES = {1: "uchar", 2: "ushort", 4: "uint", 8: "ulong"}


@dataclass(frozen=True)
class Words:
    """For the kernels that move or count words of `unit` bytes."""

    unit: int
    file = "Arrays.cl"

    def options(self) -> str:
        return f"-DUNIT={UNSIGNED_TYPES[self.unit]}"


@dataclass(frozen=True)
class Conversion:
    source: np.dtype[Any]
    target: np.dtype[Any]
    file = "Arrays.cl"

    def options(self) -> str:
        def name(dtype: np.dtype[Any]) -> str:
            if dtype.kind == "f":
                return "float" if dtype.itemsize == 4 else "double"
            return UNSIGNED_TYPES[dtype.itemsize][dtype.kind == "i" :]

        to_truth = self.target.kind == "b"
        return f"-DUNIT=ulong -DSOURCE={name(self.source)} -DTARGET={name(self.target)} -DTO_TRUTH={to_truth:d}"


@dataclass(frozen=True)
class Marking:
    """For telling numbers from NaNs."""

    floats: np.dtype[Any]
    file = "Arrays.cl"

    def options(self) -> str:
        infinity = np.array(np.inf, self.floats).view(f"u{self.floats.itemsize}")
        return f"-DUNIT={UNSIGNED_TYPES[infinity.itemsize]} -DINFINITY_BITS={infinity}UL"


@dataclass(frozen=True)
class Interpolation:
    digits: int
    file = "Interpolate.cl"

    @staticmethod
    @cache
    def holding(digits: int) -> "Interpolation":
        """Each number of digits is another build, so they come in powers of two."""
        return Interpolation(max(1 << (digits - 1).bit_length(), 4))

    def options(self) -> str:
        return f"-DDIGITS={self.digits}"


@dataclass(frozen=True)
class Searching:
    file = "Search.cl"

    def options(self) -> str:
        return ""


Build = Words | Conversion | Marking | Interpolation | Searching
