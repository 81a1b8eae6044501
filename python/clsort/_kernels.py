"""Builds and launches the package's own kernels."""

import warnings
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

from ._builds import Build

FOLDER = Path(__file__).parent / "kernels"


@lru_cache(maxsize=32)
def program_for(context: Any, build: Build) -> Any:
    source = (FOLDER / build.file).read_text()
    # NVIDIA's compiler has a remark on every kernel.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", cl.CompilerWarning)
        return cl.Program(context, source).build(build.options())


def launch(queue: Any, build: Build, name: str, size: int, arrays: Sequence[Any], unit: int) -> Any:
    """Gives the kernel the size, and each array as a buffer and an offset. Returns the launch's event."""
    kernel = cl.Kernel(program_for(queue.context, build), name)
    arguments: list[Any] = [np.int64(size)]
    for array in arrays:
        arguments += [array.base_data, np.uint64(array.offset // (unit or array.dtype.itemsize))]
    kernel.set_args(*arguments)
    waits = [event for array in arrays for event in array.events]
    # A driver can make only poor groups of a size with few factors.
    items = (-(-size // 256) * 256,)
    return cl.enqueue_nd_range_kernel(queue, kernel, items, None, wait_for=waits)
