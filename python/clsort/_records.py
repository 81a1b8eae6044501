"""Sorts and argsorts of structured arrays, in any place. The library moves their records as opaque bytes."""

from typing import Any

import numpy as np

from . import _orders
from ._arguments import within
from ._fields import Fields, UnsortableError, fields_of
from ._rows import Place, Rows, check_out

Extent = tuple[Any, Any]  # Offsets, and a live count.


def fields_in(place: Place, array: Any, order: Any, descending: Any) -> Fields:
    try:
        return fields_of(array.dtype, order, descending)
    except UnsortableError as error:
        raise place.refusal(f"clsort cannot sort records that have {error}") from None


def columns_of(place: Place, records: Any, fields: Fields, axis: int | None, extent: Extent) -> list[Rows]:
    """The records themselves, if the library can read their fields, and else a copy of each field."""
    if place.is_direct or fields.fit_a_request:
        columns = [place.rows(records, axis, fields.all[0].descending, fields.all[0].dtype)]
        columns[0].fields = fields
    else:
        columns = [
            place.rows(place.field(records, each.dtype, each.offset), axis, each.descending) for each in fields.all
        ]
    within(place, columns[0], *extent)
    return columns


def directly(place: Place, array: Any, fields: Fields, axis: Any, out: Any, extent: Extent, indirect: bool) -> Any:
    """None unless the call is plain."""
    is_plain = place.is_direct and out is extent[0] is extent[1] is None
    return fields.on_host.sort(array, axis, indirect) if is_plain else None


def argsort(place: Place, array: Any, fields: Fields, axis: int | None, out: Any, extent: Extent) -> Any:
    if (result := directly(place, array, fields, axis, out, extent, True)) is not None:
        return result
    records = place.field(array if array.ndim else array.reshape(1), fields.opaque)
    return _orders.argsort(place, columns_of(place, records, fields, axis, extent), out)


def sort(place: Place, array: Any, fields: Fields, axis: int | None, out: Any, extent: Extent) -> Any:
    if (result := directly(place, array, fields, axis, out, extent, False)) is not None:
        return result
    records, target = place.field(array, fields.opaque), None
    columns = columns_of(place, records, fields, axis, extent)
    first = columns[0]
    if out is not None:
        out = place.writable(out)
        check_out(out, first.as_given(first.keys.shape), array.dtype)
        target = place.field(out, fields.opaque)
        # NumPy's view of some fields has the others in its gaps. Those move only with their own records.
        if fields.has_gaps and isinstance(out, np.ndarray) and not place.is_same(target, records):
            target = None
    if first.fields is not None:
        result = _orders.sort(place, first, target, True)
    else:
        records = place.reshape(records, first.keys.shape) if axis is None else records
        result = _orders.sort_pairs(place, _orders.as_few_columns(place, columns), records)[-1]
        if target is not None:
            place.copy(result, target)
    result = place.field(result, array.dtype)
    if out is not None and target is None:
        place.copy(result, out)
    return result
