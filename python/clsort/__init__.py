"""Sorts NumPy and pyopencl arrays on any OpenCL device, with NumPy's results."""

from ._devices import Device, devices
from ._library import Error, last_path, last_path_reason, version
from ._sorter import Sorter, shared

__all__ = [
    "Device",
    "Error",
    "Sorter",
    "argsort",
    "devices",
    "last_path",
    "last_path_reason",
    "lexsort",
    "median",
    "quantile",
    "reserve",
    "sort",
    "top_k",
    "unique",
]
__version__ = version()

sort = shared.sort
argsort = shared.argsort
lexsort = shared.lexsort
top_k = shared.top_k
unique = shared.unique
median = shared.median
quantile = shared.quantile
reserve = shared.reserve
