"""The arguments that say where quantiles lie."""

from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from ._arguments import is_on_device
from ._conversion import as_array, numbers_in
from ._core import METHODS, Selection
from ._meaning import Meaning, meaning_of

FLOAT64 = np.dtype(np.float64)
PICKING = ("lower", "higher", "nearest", "inverted_cdf", "closest_observation")


class Quantiles(NamedTuple):
    """The arguments q and method. The compiled module reads the first four by their places."""

    values: list[Meaning]
    scale: int  # The value that stands for the greatest key.
    method: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any] | None  # Takes part in the result's dtype, as in NumPy. One of Python's numbers has none.
    picks: bool  # Each result is one of the keys.

    def select(self, count: int) -> Selection:
        """For rows whose first `count` sorted keys count."""
        return Selection(count, self.values, self.scale, self.method)


MEDIAN = Quantiles([Meaning(1, 2)], 1, METHODS["linear"], (), None, False)


def read_quantiles(q: Any, scale: int, method: str) -> Quantiles:
    if not isinstance(method, str) or method not in METHODS:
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
        listed, shape = isinstance(q, list | tuple), array.shape
        plain = array.dtype == FLOAT64 and not listed
        values = array.ravel().tolist() if plain else list(numbers_in(q if listed else array))
        if array.ndim > 0 or hasattr(q, "dtype"):
            dtype = np.dtype("f4") if array.dtype.kind == "V" else array.dtype if narrow else FLOAT64
        ends = array.dtype.kind in "biu" and scale == 1
    picks = ends if method == "linear" else method in PICKING
    return Quantiles(list(map(meaning_of, values, repeat(scale))), scale, METHODS[method], shape, dtype, picks)
