"""clsort.h in ctypes, which releases the GIL for each call."""

import operator
import sys
from ctypes import CDLL, CFUNCTYPE, POINTER, Structure, c_char_p, c_uint16, c_uint32, c_uint64, c_void_p
from pathlib import Path

SORT, ARGSORT, TOP, RANKS, GROUPS, GATHER, SEARCH, STARTS, REDUCE, SCAN = range(10)
APART, NUMPY_ORDER, LOCAL_INDICES, INCLUSIVE, SIGNED_OFFSETS, SIGNED_LIVE_COUNT = 1, 2, 4, 16, 32, 64
REDUCTIONS = ("sum", "min", "max", "count")
OPTION_DEVICE_MEMORY, OPTION_CHECK_RESULTS, OPTION_ALGORITHM = 1, 2, 4
# The statuses that Python has exceptions for: a bad argument, an overlap, bad offsets, and a lack of memory.
EXCEPTIONS = {1: ValueError, 3: ValueError, 5: ValueError, 6: MemoryError}
MOST_KEY_ARRAYS, MOST_VALUE_BYTES = 8, 256


class Array(Structure):
    _fields_ = (("buffer", c_void_p), ("host", c_void_p), ("offset", c_uint64))


class Keys(Structure):
    _fields_ = (("keys", Array), ("key_type", c_uint32), ("descending", c_uint32), ("out_keys", Array))


class Request(Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("size", "operation", "key_type", "descending")),
        ("count", c_uint64),
        ("keys", Array),
        ("values", Array),
        ("value_size", c_uint32),
        ("offset_size", c_uint32),
        ("row_length", c_uint64),
        ("segment_count", c_uint64),
        ("offsets", Array),
        ("top", c_uint64),
        ("top_keys", Array),
        ("flags", c_uint32),
        ("live_count_size", c_uint32),
        *((name, Array) for name in ("live_count", "out_keys", "out_values", "ranks", "group_count")),
        ("source_count", c_uint64),
        ("more_keys", POINTER(Keys)),
        ("more_key_count", c_uint64),
        ("queries", Array),
        ("query_count", c_uint64),
        ("total", Array),
        ("reduction", c_uint16),
        ("group_count_size", c_uint16),
        ("value_type", c_uint32),
    )


class Setup(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("profiling", c_uint32),
        ("queue", c_void_p),
        *((name, c_char_p) for name in ("platform", "device_type", "device", "kernel_folder")),
    )


class DeviceRecord(Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("size", "platform_index", "index", "compute_units")),
        ("memory", c_uint64),
        *((name, c_char_p) for name in ("platform", "name", "type", "driver", "obstacle")),
    )


DeviceVisitor = CFUNCTYPE(None, POINTER(DeviceRecord), c_void_p)


def load_beside(stem: str) -> CDLL:
    name = f"{stem}." + {"win32": "dll", "darwin": "dylib"}.get(sys.platform, "so")
    # An editable install has its libraries in another of the package's folders than this file.
    paths = [Path(folder, name) for folder in sys.modules[__package__].__path__]
    return CDLL(str(next(filter(Path.exists, paths), paths[0])))


def load() -> CDLL:
    try:
        loaded = load_beside("libclsort")
    except OSError as error:
        raise ImportError(f"clsort needs an OpenCL loader, such as Debian's ocl-icd-libopencl1: {error}") from error
    loaded.clsort_list_devices.argtypes = (DeviceVisitor, c_void_p)
    loaded.clsort_set_option.argtypes = (c_void_p, c_uint32, c_uint64)
    loaded.clsort_destroy.restype = None
    for gives_text in ("last_algorithm", "last_error", "last_path", "last_path_reason", "version"):
        getattr(loaded, f"clsort_{gives_text}").restype = c_char_p
    return loaded


library = load()


class Error(RuntimeError):
    """There is no device, or it failed. `status` is the code from clsort.h."""

    status = 0


def text(given: bytes) -> str:
    return given.decode(errors="replace")


def check(status: int) -> None:
    if status == 0:
        return
    message = text(library.clsort_last_error())
    if status in EXCEPTIONS:
        raise EXCEPTIONS[status](message)
    error = Error(message)
    error.status = status
    raise error


def last_path() -> str:
    """How this thread's latest job ran, such as "host" or "radix"."""
    return text(library.clsort_last_path())


def last_algorithm() -> str:
    """What ran on that path, such as "resident" or "top-by-sort + sample"."""
    return text(library.clsort_last_algorithm())


def last_path_reason() -> str:
    """A line for each faster path that failed."""
    return text(library.clsort_last_path_reason())


def limit_threads(most: int) -> None:
    """Limits the host's threads for each job, in the whole process. 0 restores the default."""
    if operator.index(most) < 0:
        raise ValueError(f"the limit is {most}, and a number of threads is not negative")
    library.clsort_limit_threads(c_uint32(min(most, 2**32 - 1)))


def thread_count() -> int:
    """How many of the host's threads a job may use, with the caller's."""
    return int(library.clsort_thread_count())


def version() -> str:
    return text(library.clsort_version())
