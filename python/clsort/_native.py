"""Runs on the host the kernels that python/native compiles."""

from ctypes import addressof, c_char, c_int64, c_uint64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import load_beside

native = load_beside("libclsort_kernels")
# The most that a term of a fraction may have, of 32 bits each.
MOST_DIGITS: int = native.most_digits()


def declared(name: str, arrays: int) -> Any:
    function = native[name]
    function.restype, function.argtypes = None, (c_int64, *(c_void_p, c_uint64) * (1 + arrays))
    return function


FUNCTIONS = {name: declared(name, arrays) for name, arrays in {"interpolate": 2, "fit": 3, "bisect": 5}.items()}


def address_of(array: NDArray[Any]) -> int:
    """The first way is the quicker by a microsecond."""
    if array.size > 0 and array.flags.carray and array.dtype.kind in "biuf":
        return addressof(c_char.from_buffer(array))
    return array.ctypes.data


def compute(name: str, size: int, table: bytes, *arrays: NDArray[Any]) -> None:
    arguments: list[Any] = [size, table, 0]
    for array in arrays:
        arguments += address_of(array), 0
    FUNCTIONS[name](*arguments)


def format_of(dtype: np.dtype[Any]) -> int:
    """The code that kernels/Numbers.h reads."""
    bits = 1 if dtype.kind == "b" else 8 * dtype.itemsize
    return bits | mantissa_bits(dtype) << 8 | (dtype.kind not in "bu") << 16 | (dtype.kind in "Mm") << 17


def mantissa_bits(dtype: np.dtype[Any]) -> int:
    """Of a dtype of keys. Integers have none."""
    return {2: 10, 4: 23, 8: 52}[dtype.itemsize] if dtype.kind == "f" else 7 if dtype.kind == "V" else 0
