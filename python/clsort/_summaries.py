"""The public functions that summarise keys, with NumPy's names and arguments."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import DeviceArray, Placing, like, take_all
from ._numpy import ForNumPyError, or_numpy
from ._positions import MEDIAN, Quantiles, read_quantiles
from ._quantiles import find_quantiles, reduced_axes, result_dtype
from ._rows import axis_index
from ._unique import unique_on_host, unique_on_queue

Axes = int | tuple[int, ...] | None
AnyArray = ArrayLike | DeviceArray


class Summaries(Placing):
    """The input is never overwritten, whatever `overwrite_input` allows."""

    @or_numpy
    def unique(
        self,
        ar: AnyArray,
        return_index: bool = False,
        return_inverse: bool = False,
        return_counts: bool = False,
        axis: int | None = None,
        *,
        equal_nan: bool = True,
        sorted: bool = True,
    ) -> Any:
        """As `numpy.unique`. The keys are always sorted."""
        place: Any = self._place_of(ar)
        array = place.take(ar)
        wanted = (return_index, return_inverse, return_counts)
        if place.is_direct and axis is None and equal_nan and (found := _core.unique(array, *wanted)) is not None:
            return (like(ar, found[0]), *found[1:]) if any(wanted) else like(ar, found)
        place.check_keys(array)
        if place is self._host:
            along = None if axis is None else axis_index(axis, array.ndim)
            results = unique_on_host(place, array, along, wanted, equal_nan)
        elif axis is not None or not equal_nan:
            raise ValueError("in a device's memory, unique takes neither an axis nor equal_nan=False")
        else:
            results = unique_on_queue(place, array, wanted)
        results[0] = like(ar, results[0])
        return tuple(results) if any(wanted) else results[0]

    @or_numpy
    def median(
        self, a: AnyArray, axis: Axes = None, out: Any = None, overwrite_input: bool = False, keepdims: bool = False
    ) -> Any:
        """As `numpy.median`."""
        return self._quantiles(a, MEDIAN, axis, out, keepdims, False)

    @or_numpy
    def nanmedian(
        self, a: AnyArray, axis: Axes = None, out: Any = None, overwrite_input: bool = False, keepdims: bool = False
    ) -> Any:
        """As `numpy.nanmedian`."""
        return self._quantiles(a, MEDIAN, axis, out, keepdims, True)

    @or_numpy
    def quantile(
        self,
        a: AnyArray,
        q: ArrayLike,
        axis: Axes = None,
        out: Any = None,
        overwrite_input: bool = False,
        method: str = "linear",
        keepdims: bool = False,
        *,
        weights: Any = None,
    ) -> Any:
        """As `numpy.quantile`."""
        return self._quantiles(a, self._wanted(a, q, 1, method, weights), axis, out, keepdims, False)

    @or_numpy
    def nanquantile(
        self,
        a: AnyArray,
        q: ArrayLike,
        axis: Axes = None,
        out: Any = None,
        overwrite_input: bool = False,
        method: str = "linear",
        keepdims: bool = False,
        *,
        weights: Any = None,
    ) -> Any:
        """As `numpy.nanquantile`."""
        return self._quantiles(a, self._wanted(a, q, 1, method, weights), axis, out, keepdims, True)

    @or_numpy
    def percentile(
        self,
        a: AnyArray,
        q: ArrayLike,
        axis: Axes = None,
        out: Any = None,
        overwrite_input: bool = False,
        method: str = "linear",
        keepdims: bool = False,
        *,
        weights: Any = None,
    ) -> Any:
        """As `numpy.percentile`."""
        return self._quantiles(a, self._wanted(a, q, 100, method, weights), axis, out, keepdims, False)

    @or_numpy
    def nanpercentile(
        self,
        a: AnyArray,
        q: ArrayLike,
        axis: Axes = None,
        out: Any = None,
        overwrite_input: bool = False,
        method: str = "linear",
        keepdims: bool = False,
        *,
        weights: Any = None,
    ) -> Any:
        """As `numpy.nanpercentile`."""
        return self._quantiles(a, self._wanted(a, q, 100, method, weights), axis, out, keepdims, True)

    def _wanted(self, a: Any, q: Any, whole: int, method: str, weights: Any) -> Quantiles:
        if weights is not None:
            if self._place_of(a, weights) is not self._host:
                raise TypeError("in a device's memory, a quantile takes no weights")
            take_all(self._host, (a, weights))
            raise ForNumPyError("clsort takes no weights")
        return read_quantiles(q, whole, method)

    def _quantiles(self, a: Any, wanted: Quantiles, axis: Axes, out: Any, keepdims: bool, skip_nans: bool) -> Any:
        place = self._place_of(a, out)
        array = place.take(a)
        place.check_keys(array)
        result, without_numbers = None, 0
        if place.is_direct and out is None:
            result = _core.quantiles(array, axis, wanted, result_dtype(array.dtype, wanted, None), keepdims, skip_nans)
        if result is None:
            axes = reduced_axes(axis, array.ndim)
            target = None if out is None else place.writable(out)
            result, without_numbers = find_quantiles(place, array, axes, wanted, keepdims, target, skip_nans)
        for _ in range(without_numbers):
            warnings.warn("All-NaN slice encountered", RuntimeWarning, stacklevel=4)
        if wanted is MEDIAN and out is None and isinstance(a, np.ndarray) and type(a).mean is not np.ndarray.mean:
            # NumPy's median ends in a mean, which a subclass may define for itself.
            along = axis if isinstance(axis, int) and not keepdims else -1
            return like(a, np.expand_dims(result, along)).mean(axis=along)
        return like(a, result[()] if place is self._host else result) if out is None else out
