"""Sorts NumPy and pyopencl arrays on any OpenCL device, with NumPy's results."""

from ._core import Error, version
from ._devices import Device, devices
from ._process import last_algorithm, last_path, last_path_reason, limit_threads, thread_count
from ._shortcuts import shortcut
from ._sorter import Sorter, shared

__all__ = [
    "Device",
    "Error",
    "Sorter",
    "argpartition",
    "argsort",
    "at_ranks",
    "dense_starts",
    "devices",
    "finish",
    "gather",
    "groups",
    "last_algorithm",
    "last_path",
    "last_path_reason",
    "lexsort",
    "limit_threads",
    "median",
    "nanmedian",
    "nanpercentile",
    "nanquantile",
    "partition",
    "patch_numpy",
    "percentile",
    "quantile",
    "reduce_by_key",
    "release_memory",
    "reserve",
    "scan",
    "searchsorted",
    "sort",
    "sort_pairs",
    "thread_count",
    "top_k",
    "unique",
]
__version__ = version()

sort = shortcut(shared.sort)
argsort = shortcut(shared.argsort)
lexsort = shortcut(shared.lexsort)
sort_pairs = shortcut(shared.sort_pairs)
partition = shortcut(shared.partition)
argpartition = shortcut(shared.argpartition)
top_k = shortcut(shared.top_k)
at_ranks = shared.at_ranks

unique = shortcut(shared.unique)
median = shared.median
quantile = shared.quantile
percentile = shared.percentile
nanmedian = shared.nanmedian
nanquantile = shared.nanquantile
nanpercentile = shared.nanpercentile

gather = shortcut(shared.gather)
searchsorted = shortcut(shared.searchsorted)
dense_starts = shortcut(shared.dense_starts)
groups = shortcut(shared.groups)
reduce_by_key = shared.reduce_by_key
scan = shared.scan

patch_numpy = shared.patch_numpy
reserve = shared.reserve
finish = shared.finish
release_memory = shared.release_memory
