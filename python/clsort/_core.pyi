"""The compiled module, whose sources are in python/native."""

from collections.abc import Sequence
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

# clsort.h

SORT: int
ARGSORT: int
TOP: int
RANKS: int
GROUPS: int
GATHER: int
SEARCH: int
STARTS: int
REDUCE: int
SCAN: int
APART: int
NUMPY_ORDER: int
LOCAL_INDICES: int
INCLUSIVE: int
SIGNED_OFFSETS: int
SIGNED_LIVE_COUNT: int
DEVICE_FAILURE: int
MOST_KEY_ARRAYS: int
MOST_VALUE_BYTES: int
REDUCTIONS: dict[str, int]

class Error(RuntimeError):
    status: int

class Array:
    @staticmethod
    def on_host(array: NDArray[Any], /) -> Array: ...
    @staticmethod
    def in_buffer(buffer: int, offset: int, /) -> Array: ...

class Keys:
    out_keys: Array
    def __init__(self, keys: Array, key_type: int, descending: bool, /) -> None: ...

class Request:
    """Its arrays are set by their names."""

    operation: int
    count: int
    value_size: int
    offset_size: int
    row_length: int
    segment_count: int
    top: int
    flags: int
    live_count_size: int
    source_count: int
    query_count: int
    reduction: int
    group_count_size: int
    value_type: int
    def __init__(self, operation: int, key_type: int, descending: bool, count: int, /) -> None: ...

@final
class Handle:
    def __init__(
        self, queue: int = ..., platform: str | None = None, device_type: str | None = None, device: str | None = None
    ) -> None: ...
    def configure(self, algorithm: str, device_memory: int, check_results: bool, /) -> None: ...
    def sort_host(self, request: Request, more: Sequence[Keys], /) -> None: ...
    def enqueue(self, request: Request, more: Sequence[Keys], waits: Sequence[int], /) -> int: ...
    def reserve(self, request: Request, /) -> None: ...
    def finish(self) -> None: ...
    def release_memory(self) -> None: ...
    def device_name(self) -> str: ...

def list_devices() -> list[tuple[str, str, str, str, str, int, int, int, int]]: ...
def wait_event(event: int, /) -> None: ...
def last_path() -> str: ...
def last_algorithm() -> str: ...
def last_path_reason() -> str: ...
def limit_threads(most: int, /) -> None: ...
def thread_count() -> int: ...
def version() -> str: ...

# Arrays and dtypes

def key_type_number(dtype: np.dtype[Any], /) -> int: ...
def mantissa_bits(dtype: np.dtype[Any], /) -> int: ...
def view_of_tensor(capsule: object, /) -> NDArray[Any]: ...

# The kernels that the host has too

MOST_DIGITS: int

def format_of(dtype: np.dtype[Any], /) -> int: ...
def compute(name: str, size: int, table: bytes, /, *arrays: NDArray[Any]) -> None: ...
