"""Builds, tries and launches the package's own kernels."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray

from ._builds import Build
from ._library import Error
from ._trials import TRIALS, Trial

FOLDER = Path(__file__).parent / "kernels"
DEVICE_FAILURE = 8  # The status in clsort.h.


@dataclass
class Program:
    built: Any
    trusted: set[str] = field(default_factory=set)  # The kernels that have passed their trials.


@lru_cache(maxsize=32)
def program_for(context: Any, device: Any, build: Build) -> Program:
    source = (FOLDER / build.file).read_text()
    # NVIDIA's compiler has a remark on every kernel.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", cl.CompilerWarning)
        return Program(cl.Program(context, source).build(build.options(), [device]))


def enqueue(queue: Any, kernel: Any, size: int, places: Sequence[tuple[Any, int]], waits: Sequence[Any] = ()) -> Any:
    """Gives the kernel the size, and each array's place: a buffer and an offset."""
    kernel.set_args(np.int64(size), *(each for buffer, offset in places for each in (buffer, np.uint64(offset))))
    # A driver can make only poor groups of a size with few factors.
    items = (-(-size // 256) * 256,)
    return cl.enqueue_nd_range_kernel(queue, kernel, items, None, wait_for=waits)


def passes(queue: Any, kernel: Any, trial: Trial) -> bool:
    """Each array follows a guard, and the result has another after it."""

    def guards(dtype: np.dtype[Any], count: int = 1) -> NDArray[Any]:
        return np.full(count * dtype.itemsize, 0x5A, np.uint8).view(dtype)

    # As bytes, so that a truth must be 0 or 1.
    result = trial.result.ravel().view(np.uint8) if trial.result.dtype == bool else trial.result.ravel()
    found = guards(result.dtype, result.size + 2)
    expected = np.concatenate([found[:1], result, found[:1]])
    arrays = [*(np.concatenate([guards(each.dtype), each.ravel()]) for each in trial.inputs), found]
    buffers = [cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=each) for each in arrays]
    enqueue(queue, kernel, result.size, [(buffer, 1) for buffer in buffers])
    cl.enqueue_copy(queue, found, buffers[-1])
    return np.array_equal(found, expected, equal_nan=True)


def trusted_kernel(context: Any, device: Any, build: Build, name: str) -> Any:
    """Drivers miscompile right kernels, so each first has a trial. That has its own queue, and waits for no other."""

    def failure(what: str) -> Error:
        driver = f"{device.platform.name} {device.driver_version}"
        error = Error(f"the kernel {name} does not work on {device.name} with its driver, {driver}: {what}")
        error.status = DEVICE_FAILURE
        return error

    try:
        program = program_for(context, device, build)
        kernel = cl.Kernel(program.built, name)
        if name not in program.trusted:
            if not passes(cl.CommandQueue(context, device), kernel, TRIALS[type(build)][name](build)):
                raise failure(f"built with {build.options()}, it gave a wrong result in its trial")
            program.trusted.add(name)
    except cl.Error as error:
        raise failure(str(error)) from error
    return kernel


def launch(queue: Any, build: Build, name: str, size: int, arrays: Sequence[Any], unit: int) -> Any:
    """Returns the launch's event. Offsets count words of `unit` bytes, or elements if that is 0."""
    kernel = trusted_kernel(queue.context, queue.device, build, name)
    places = [(array.base_data, array.offset // (unit or array.dtype.itemsize)) for array in arrays]
    return enqueue(queue, kernel, size, places, [event for array in arrays for event in array.events])
