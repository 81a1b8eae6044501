"""Puts clsort under compyle. After install(), its sort_by_keys and argsort use clsort on the OpenCL backend."""

from typing import Any

import compyle.array as carr
from compyle.opencl import get_queue

import clsort

own_sort_by_keys, own_argsort = carr.sort_by_keys, carr.argsort


def on_device(array: Any) -> Any:
    """The pyopencl array within one of compyle's, with the memory pool that compyle's own sort draws on."""
    view = array.dev.with_queue(get_queue())
    view.allocator = carr.get_allocator(get_queue())
    return view


def sort_by_keys(
    ary_list: list[Any],
    out_list: list[Any] | None = None,
    key_bits: float | None = None,
    backend: str | None = None,
    use_radix_sort: bool = False,
) -> Any:
    """It sorts by whole keys, whatever `key_bits` says. compyle's own sort sees only 32 bits, without a sign."""
    if (backend or ary_list[0].backend) != "opencl":
        return own_sort_by_keys(ary_list, out_list, key_bits, backend, use_radix_sort)
    keys, *others = map(on_device, ary_list)
    if len(others) == 1:
        results = list(clsort.sort_pairs(keys, others[0]))
    else:
        order = clsort.argsort(keys)
        results = [clsort.gather(each, order) for each in (keys, *others)]
    out_list = out_list or [carr.Array(each.dtype, allocate=False, backend="opencl") for each in ary_list]
    for out, result in zip(out_list, results, strict=True):
        out.set_data(result)
    return out_list


def argsort(ary: Any, backend: str | None = None) -> Any:
    """As on compyle's other backends, it sorts the array too."""
    if (backend or ary.backend) != "opencl":
        return own_argsort(ary, backend)
    order = clsort.argsort(on_device(ary))
    ary.set_data(clsort.gather(on_device(ary), order))
    return carr.wrap_array(order, backend="opencl")


def install() -> None:
    carr.sort_by_keys, carr.argsort = sort_by_keys, argsort


def uninstall() -> None:
    carr.sort_by_keys, carr.argsort = own_sort_by_keys, own_argsort
