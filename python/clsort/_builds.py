"""The ways in which the files in kernels/ are built. Each file describes its options."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._interpolation import Selection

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
    keys: np.dtype[Any]
    results: np.dtype[Any]
    picks: bool
    digits: int  # Of a fraction's terms, 32 bits each.
    file = "Interpolate.cl"

    @staticmethod
    def of(keys: np.dtype[Any], results: np.dtype[Any], selection: Selection) -> "Interpolation":
        # Each number of digits is another build, so they come in powers of two.
        digits = max(1 << (max(whole for _, whole in selection.fractions).bit_length() // 32).bit_length(), 4)
        return Interpolation(keys, results, selection.picks, digits)

    def options(self) -> str:
        def type_options(name: str, dtype: np.dtype[Any]) -> str:
            mantissa = np.finfo(dtype).nmant if dtype.kind == "f" else 0
            return f"-D{name}={UNSIGNED_TYPES[dtype.itemsize]} -D{name}_MANTISSA={mantissa}"

        return (
            f"{type_options('KEY', self.keys)} {type_options('RESULT', self.results)} "
            f"-DKEY_SIGNED={self.keys.kind in 'if':d} -DPICKS={self.picks:d} -DDIGITS={self.digits}"
        )

    def tables(self, shape: tuple[int, ...], selection: Selection) -> list[NDArray[Any]]:
        """The kernel's `shape` and `weights`, for keys of this shape."""
        terms = [term for part, whole in selection.fractions for term in (whole - part, part, whole)]
        weights = np.frombuffer(b"".join(term.to_bytes(4 * self.digits, "little") for term in terms), np.uint32)
        return [np.array([*shape, *np.ravel(selection.columns)], np.uint64), weights]


Build = Words | Conversion | Marking | Interpolation
