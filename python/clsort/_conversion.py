"""Refuses other libraries' arrays whose keys, or whose order, would change on the way to a NumPy array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def keeps_its_order(own: Any, array: NDArray[Any]) -> bool:
    """Whether keys of another library's dtype are the same keys in this array."""
    if hasattr(own, "na_value"):
        # One of pandas' extension dtypes. Those that merely add missing values name their plain dtype.
        plain = getattr(own, "numpy_dtype", getattr(own, "subtype", None))
        return (
            plain is not None
            and bool(plain == array.dtype)
            and not hasattr(getattr(own, "pyarrow_dtype", 0), "ordered")
        )
    # Arrow's dictionaries have an order of their own. A table's widest integers do not fit the floats beside them.
    widest_integer = str(own).lower() in ("int64", "uint64")
    return not hasattr(own, "ordered") and not (widest_integer and array.dtype.kind == "f" and has_rounded(array))


def has_rounded(array: NDArray[Any]) -> bool:
    return bool((abs(array) >= 2**53).any())


def check_conversion(given: Any, array: NDArray[Any]) -> None:
    if array.dtype.kind == "O":
        return
    if isinstance(given, np.ndarray):
        if hasattr(given, "mask"):
            raise TypeError("clsort would ignore the mask of a masked array: give it compressed() or filled()")
    elif isinstance(given, list | tuple):
        for item in given if array.ndim > 1 else ():
            check_conversion(item, array)
        if array.ndim == 1 and array.dtype.kind == "f" and has_rounded(array):
            for item in given:
                if isinstance(item, int | np.integer) and int(item) != float(item):
                    raise TypeError(f"{item} would be rounded to a float, to share a dtype with the other keys")
    else:
        for own in given.dtypes if array.ndim > 1 and hasattr(given, "dtypes") else [dtype_of(given)]:
            if not keeps_its_order(own, array):
                raise TypeError(
                    f"keys of the dtype {own} would change, or lose their order, as {array.dtype}: "
                    "convert them yourself, and give a NumPy array"
                )


def dtype_of(given: Any) -> Any:
    """Arrow calls it a type."""
    return getattr(given, "dtype", getattr(given, "type", None))
