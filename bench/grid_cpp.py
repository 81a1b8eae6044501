"""The C++ cells of grid.py, which grid.cpp times."""

from collections.abc import Sequence
from ctypes import CDLL, c_bool, c_char_p, c_double, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

JOBS_ON_ROWS = ("sort", "argsort", "pairs", "records", "top-k", "median")
JOBS = (*JOBS_ON_ROWS, "search-all", "groups", "reduce-by-key", "gather", "scan", "dense-starts")


def takes(job: str, kind: str, dtype: np.dtype[Any], layout: str) -> bool:
    """The peers do not sort NaNs, and the library takes only rows that follow each other."""
    dtypes = ("i4", "i8") if job in ("scan", "dense-starts") else ("f8", "f4", "i8", "i4", "i2", "u1")
    layouts = ("plain", "rows-of-3", "rows-of-100", "5-rows") if job in JOBS_ON_ROWS else ("plain",)
    return job in JOBS and kind != "nans" and name_of(dtype) in dtypes and layout in layouts


def name_of(dtype: np.dtype[Any]) -> str:
    return "i8" if dtype.kind == "M" else dtype.str[1:]


class Timer:
    def __init__(self, path: Path) -> None:
        self.library = CDLL(str(path.resolve()))
        self.library.time_cell.restype, self.library.sorting_peer.restype = c_bool, c_char_p
        self.library.time_cell.argtypes = (c_char_p, c_char_p, c_void_p, *(c_size_t,) * 3, c_bool, c_double * 2)
        self.peer = self.library.sorting_peer().decode()

    def times(self, job: str, batch: Sequence[Any], ours_first: bool) -> tuple[float, float] | None:
        """The microseconds of a call by clsort and by the peer. None if their results differ."""
        keys, times = np.stack(batch), (c_double * 2)()
        if keys.dtype.kind == "f":
            keys += 0  # For the peers -0 equals +0.
        sizes = (len(batch), batch[0].size, keys.shape[-1])
        agree = self.library.time_cell(
            job.encode(), name_of(keys.dtype).encode(), keys.ctypes.data, *sizes, ours_first, times
        )
        return (times[0], times[1]) if agree else None
