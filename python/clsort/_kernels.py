"""Builds, tries and launches the package's own kernels."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

from ._builds import Build
from ._core import DEVICE_FAILURE, Error
from ._trials import TRIALS, UNWRITTEN, Trial

FOLDER = Path(__file__).parent / "kernels"
GUARD_BYTES = 8


@dataclass
class Program:
    built: Any
    trusted: set[str] = field(default_factory=set)  # The kernels that have passed their trials.


def source_of(file: str) -> str:
    """With the files that it includes."""
    text = (FOLDER / file).read_text()
    return re.sub(r'^#include "(.+)"$', lambda found: source_of(found[1]), text, flags=re.MULTILINE)


@lru_cache(maxsize=32)
def program_for(context: Any, device: Any, build: Build) -> Program:
    # NVIDIA's compiler has a remark on every kernel.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", cl.CompilerWarning)
        return Program(cl.Program(context, source_of(build.file)).build(build.options(), [device]))


def enqueue(
    queue: Any, kernel: Any, size: int, places: Sequence[tuple[Any, int]], waits: Sequence[Any] = (), idle: bool = False
) -> Any:
    """Gives the kernel the size, or 0 if it is to be idle, and each array's place: a buffer and an offset."""
    addresses = (each for buffer, offset in places for each in (buffer, np.uint64(offset)))
    kernel.set_args(np.int64(0 if idle else size), *addresses)
    # A driver may compile a kernel again for each size of group.
    group = min(256, kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, queue.device))
    return cl.enqueue_nd_range_kernel(queue, kernel, (-(-size // group) * group,), (group,), wait_for=waits)


def passes(queue: Any, kernel: Any, trial: Trial) -> bool:
    """Each array follows a guard, and each result has another after it. All are compared as bytes."""
    guard = np.full(GUARD_BYTES, UNWRITTEN, np.uint8)
    expected = [np.concatenate([guard, each.ravel().view(np.uint8), guard]) for each in trial.results]
    found = [np.full_like(each, UNWRITTEN) for each in expected]
    arrays = [*(np.concatenate([guard, each.ravel().view(np.uint8)]) for each in trial.inputs), *found]
    buffers = [cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=each) for each in arrays]
    enqueue(queue, kernel, trial.results[0].size, [(buffer, GUARD_BYTES) for buffer in buffers])
    for result, buffer in zip(found, buffers[len(trial.inputs) :], strict=True):
        cl.enqueue_copy(queue, result, buffer)
    return all(map(np.array_equal, found, expected))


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
            queue = cl.CommandQueue(context, device)
            if not all(passes(queue, kernel, trial) for trial in TRIALS[type(build)][name](build)):
                raise failure(f"built with {build.options()}, it gave a wrong result in its trial")
            program.trusted.add(name)
    except cl.Error as error:
        raise failure(str(error)) from error
    return kernel


def launch(queue: Any, build: Build, name: str, size: int, arrays: Sequence[Any], idle: bool = False) -> Any:
    """Returns the launch's event."""
    kernel = trusted_kernel(queue.context, queue.device, build, name)
    places = [(array.base_data, array.offset) for array in arrays]
    waits = [] if idle else [event for array in arrays for event in array.events]
    return enqueue(queue, kernel, size, places, waits, idle)
