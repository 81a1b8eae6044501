"""The public functions that sort or select."""

from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _orders, _records
from ._arguments import (
    Directions,
    OnDevice,
    Placing,
    check_range,
    columns_of,
    integers,
    is_on_device,
    like,
    placed,
    several,
    take_all,
    within,
)
from ._conversion import as_array, take
from ._fields import are_several, has_records
from ._numpy import or_numpy
from ._rows import axis_index


def is_stable(kind: str | None, order: Any, stable: bool | None) -> bool:
    if order is not None:
        raise ValueError("an order is for arrays with fields")
    # NumPy reads only the first letter.
    letter = "q" if kind is None else kind[:1].lower() if isinstance(kind, str) else ""
    if letter not in ("q", "h", "m", "s"):
        raise ValueError(f"the kind {kind!r} is none of NumPy's")
    return bool(stable) or letter in "ms"


def one_direction(descending: Directions) -> bool:
    if are_several(descending):
        raise TypeError("a list of directions is for the fields of records")
    return bool(descending)


def read_places(kth: Any, kind: str) -> list[int]:
    if kind != "introselect":
        raise (ValueError if isinstance(kind, str) else TypeError)(f"the kind {kind!r} is not NumPy's 'introselect'")
    places = as_array(kth)
    if places.dtype.kind not in "iu":
        raise (ValueError if places.dtype.kind == "b" else TypeError)(f"kth has the dtype {places.dtype}, not integers")
    if places.ndim > 1:
        raise ValueError(f"kth has {places.ndim} dimensions, and may have one")
    return list(places.ravel().tolist())


class Sorting(Placing):
    """`offsets` part one row into segments, each sorted on its own. Only the first `live_count` keys take part."""

    @overload
    def sort(
        self,
        a: OnDevice,
        axis: int | None = -1,
        kind: str | None = None,
        order: Any = None,
        *,
        stable: bool | None = None,
        descending: Directions = False,
        out: Any = None,
        offsets: Any = None,
        live_count: Any = None,
    ) -> OnDevice: ...
    @overload
    def sort(
        self,
        a: ArrayLike,
        axis: int | None = -1,
        kind: str | None = None,
        order: Any = None,
        *,
        stable: bool | None = None,
        descending: Directions = False,
        out: Any = None,
        offsets: Any = None,
        live_count: Any = None,
    ) -> NDArray[Any]: ...
    @or_numpy
    def sort(
        self,
        a: Any,
        axis: int | None = -1,
        kind: str | None = None,
        order: Any = None,
        *,
        stable: bool | None = None,
        descending: Directions = False,
        out: Any = None,
        offsets: Any = None,
        live_count: Any = None,
    ) -> Any:
        """As `numpy.sort`. With `out=a` it sorts in place. Each field in `order` may have its own direction."""
        place = self._place_of(a, out, offsets, live_count)
        array, result = place.take(a), None
        if has_records(array.dtype):
            is_stable(kind, None, stable)
            fields = _records.fields_in(place, array, order, descending)
            result = _records.sort(place, array, fields, axis, out, (offsets, live_count))
        elif place.is_direct and order is offsets is live_count is None:
            result = _core.sort(array, axis, kind, stable, one_direction(descending), out)
        if result is None:
            rows = within(place, place.rows(array, axis, one_direction(descending)), offsets, live_count)
            result = _orders.sort(place, rows, out, is_stable(kind, order, stable))
        return like(a, result) if out is None else out

    @overload
    def argsort(
        self,
        a: OnDevice,
        axis: int | None = -1,
        kind: str | None = None,
        order: Any = None,
        *,
        stable: bool | None = None,
        descending: Directions = False,
        out: Any = None,
        offsets: Any = None,
        live_count: Any = None,
    ) -> OnDevice: ...
    @overload
    def argsort(
        self,
        a: ArrayLike,
        axis: int | None = -1,
        kind: str | None = None,
        order: Any = None,
        *,
        stable: bool | None = None,
        descending: Directions = False,
        out: Any = None,
        offsets: Any = None,
        live_count: Any = None,
    ) -> NDArray[np.intp]: ...
    @or_numpy
    def argsort(
        self,
        a: Any,
        axis: int | None = -1,
        kind: str | None = None,
        order: Any = None,
        *,
        stable: bool | None = None,
        descending: Directions = False,
        out: Any = None,
        offsets: Any = None,
        live_count: Any = None,
    ) -> Any:
        """As `numpy.argsort`, and always stable. `out` may have integers of 32 bits."""
        place = self._place_of(a, out, offsets, live_count)
        array = place.take(a)
        if has_records(array.dtype):
            is_stable(kind, None, stable)
            fields = _records.fields_in(place, array, order, descending)
            return _records.argsort(place, array, fields, axis, out, (offsets, live_count))
        is_plain = place.is_direct and order is out is offsets is live_count is None
        if is_plain and (result := _core.argsort(array, axis, kind, stable, one_direction(descending))) is not None:
            return result
        rows = place.rows(array if array.ndim else array.reshape(1), axis, one_direction(descending))
        is_stable(kind, order, stable)
        return _orders.argsort(place, [within(place, rows, offsets, live_count)], out)

    @or_numpy
    def lexsort(
        self,
        keys: Any,
        axis: int = -1,
        *,
        descending: Directions = False,
        out: Any = None,
        offsets: Any = None,
        live_count: Any = None,
    ) -> Any:
        """As `numpy.lexsort`: the last array of keys comes first. Each may have its own direction."""
        keys = keys if hasattr(keys, "__getitem__") else take(keys)
        if len(keys) == 0:
            raise TypeError("lexsort needs at least one array of keys")
        place = self._place_of(keys[0], out, offsets, live_count)
        keys = take_all(place, keys)
        is_plain = place.is_direct and out is offsets is live_count is None
        if is_plain and (result := _core.lexsort(keys, axis, descending)) is not None:
            return result
        single = keys[0].ndim == 0 and axis in (0, -1)
        columns = columns_of(place, keys, None if single else axis, descending)[::-1]
        within(place, columns[0], offsets, live_count)
        order = _orders.argsort(place, columns, out)
        return order[0] if single else order

    def sort_pairs(
        self,
        keys: Any,
        values: Any,
        axis: int = -1,
        *,
        descending: Directions = False,
        in_place: bool = False,
        offsets: Any = None,
        live_count: Any = None,
    ) -> tuple[Any, Any]:
        """The sorted keys, and the values in their order. It is stable.

        `keys` may be a tuple of up to 8 arrays, of which the first comes first. The values have any plain dtype, and
        may have further axes. With None for values, only the keys are sorted.
        """
        given = several(keys)
        place = self._place_of(*given, values, offsets, live_count)
        take_array = place.writable if in_place else place.take
        arrays, payload = [take_array(each) for each in given], None if values is None else take_array(values)
        is_plain = place.is_direct and offsets is live_count is None and payload is not None and not in_place
        if is_plain and given is not keys and (results := _core.sort_pairs(arrays[0], payload, axis, descending)):
            return like(keys, results[0]), like(values, results[1])
        columns = columns_of(place, arrays, axis, descending)
        within(place, columns[0], offsets, live_count)
        if in_place:
            _orders.sort_pairs_in_place(place, columns, arrays, payload)
            return keys, values
        *results, moved = _orders.sort_pairs(place, columns, payload)
        results = [like(each, result) for each, result in zip(given, results, strict=True)]
        return tuple(results) if isinstance(keys, tuple) else results[0], like(values, moved)

    @or_numpy
    def partition(
        self,
        a: Any,
        kth: Any,
        axis: int | None = -1,
        kind: str = "introselect",
        order: Any = None,
        *,
        descending: bool = False,
    ) -> Any:
        """As `numpy.partition`."""
        return like(a, self._partition(a, kth, axis, kind, order, descending, False))

    @or_numpy
    def argpartition(
        self,
        a: Any,
        kth: Any,
        axis: int | None = -1,
        kind: str = "introselect",
        order: Any = None,
        *,
        descending: bool = False,
    ) -> Any:
        """As `numpy.argpartition`."""
        return self._partition(a, kth, axis, kind, order, descending, True)

    def _partition(self, a: Any, kth: Any, axis: Any, kind: str, order: Any, descending: bool, indirect: bool) -> Any:
        place = self._place_of(a)
        array = place.take(a)
        has_fields = has_records(array.dtype)
        if has_fields:
            kth = read_places(kth, kind)
        elif type(kth) is not int or kind != "introselect" or order is not None:
            place.check_keys(array)
            is_stable(None, order, None)
            kth = read_places(kth, kind)
        direct = _core.argpartition if indirect else _core.partition
        if place.is_direct and (result := direct(array, kth, axis, bool(descending))) is not None:
            return result
        if not has_fields:
            place.check_keys(array)
        shape = array.shape or (1,) * indirect
        length = array.size if axis is None else shape[axis_index(axis, len(shape))]
        for each in (kth if isinstance(kth, list) else [kth]) if array.size > 0 else ():
            if not -length <= each < length:
                raise ValueError(f"kth is {each}, and the axis has {length} keys")
        # A device has no quicker way than a sort, nor have records.
        return (self.argsort if indirect else self.sort)(array, axis, order=order, descending=descending)

    @overload
    def top_k(
        self,
        a: OnDevice,
        k: int,
        axis: int | None = -1,
        *,
        descending: bool = True,
        mode: str = "largest",
        sorted: bool = True,
        offsets: Any = None,
        live_count: Any = None,
    ) -> tuple[OnDevice, OnDevice]: ...
    @overload
    def top_k(
        self,
        a: ArrayLike,
        k: int,
        axis: int | None = -1,
        *,
        descending: bool = True,
        mode: str = "largest",
        sorted: bool = True,
        offsets: Any = None,
        live_count: Any = None,
    ) -> tuple[NDArray[Any], NDArray[np.intp]]: ...
    def top_k(
        self,
        a: Any,
        k: int,
        axis: int | None = -1,
        *,
        descending: bool = True,
        mode: str = "largest",
        sorted: bool = True,
        offsets: Any = None,
        live_count: Any = None,
    ) -> tuple[Any, Any]:
        """The first k of the stable sort, and their indices: by default the greatest. NaNs come last.

        `mode="smallest"` is NumPy's word for `descending=False`. The result is in order, whatever `sorted` allows.
        Each segment has a row of results. Where one has fewer than k keys, the remaining indices are -1.
        """
        if mode not in ("largest", "smallest"):
            raise ValueError(f"the mode {mode!r} is neither 'largest' nor 'smallest'")
        place = self._place_of(a, offsets, live_count)
        array, descending = place.take(a), bool(descending) and mode == "largest"
        results = _core.top_k(array, k, axis, descending) if place.is_direct and offsets is live_count is None else None
        if results is None:
            results = _orders.top_k(place, within(place, place.rows(array, axis, descending), offsets, live_count), k)
        return like(a, results[0]), results[1]

    def at_ranks(
        self,
        a: Any,
        ranks: Any,
        axis: int | None = -1,
        *,
        descending: bool = False,
        offsets: Any = None,
        live_count: Any = None,
    ) -> Any:
        """The keys that would sort to these places, from 0, without a sort. Each segment has a row of results."""
        place = self._place_of(a, ranks, offsets, live_count)
        rows = within(place, place.rows(place.take(a), axis, descending), offsets, live_count)
        wanted = integers(ranks, "ranks")
        if wanted.ndim != 1:
            raise ValueError(f"the ranks have {wanted.ndim} dimensions, and must have one")
        if not is_on_device(wanted):
            check_range(wanted, "rank", rows.keys.shape[-1] if rows.shortest is None else rows.shortest, "keys")
        wanted = place.convert(placed(place, wanted), np.dtype(np.int64))
        return like(a, _orders.at_ranks(place, rows, wanted))
