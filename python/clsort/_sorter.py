"""A sorter: its device, its options and its memory. The classes that it inherits have its jobs."""

import sys
from contextlib import ExitStack
from types import EllipsisType
from typing import Any

from ._arguments import Placing, is_on_device
from ._core import Handle
from ._devices import Device
from ._host import Host
from ._numpy import patch
from ._rows import Place
from ._sorting import Sorting
from ._steps import Steps
from ._summaries import Summaries

JOBS = [name for each in (Sorting, Summaries, Steps) for name in vars(each) if not name.startswith("_")]


class Rehearsal(Sorting, Summaries, Steps):
    """Its functions prepare their jobs on a sorter's queue, and run none."""

    def __init__(self, sorter: Placing, nans: int) -> None:
        self._host, self._queue, self._nans = sorter._host, sorter._queue, nans

    def _place_of(self, array: Any, *others: Any) -> Place:
        if not is_on_device(array):
            raise TypeError("reserve takes a pyopencl array: a job in host memory needs nothing reserved")
        from ._queue import Reservation

        place: Any = super()._place_of(array, *others)
        reservation = Reservation(place.queue, place.handle, place.allocator)
        reservation.nans = self._nans
        return reservation


class Sorter(Sorting, Summaries, Steps):
    """Sorts on one device, whatever the array's size.

    `device` is a `Device`, an index or part of a name. `platform` and `type` narrow the choice, and the best match
    wins. Or give a pyopencl `queue`. With none of these it is like the module's functions, with options of its own.
    """

    def __init__(
        self,
        device: Device | int | str | None = None,
        *,
        platform: int | str | None = None,
        type: str | None = None,
        queue: Any = None,
        algorithm: str = "auto",
        device_memory: int = 0,
        check_results: bool = False,
    ) -> None:
        if isinstance(device, Device):
            platform, type, device = device.platform_index, None, device.index
        if device_memory < 0:
            raise ValueError(f"device_memory is {device_memory}, and a number of bytes is not negative")
        choice = (None if each is None else str(each) for each in (platform, type, device))
        handle = Handle(0 if queue is None else queue.int_ptr, *choice)
        handle.configure(algorithm, min(device_memory, 2**64 - 1), bool(check_results))
        is_direct = queue is platform is type is device is None and algorithm == "auto" and not check_results
        self._host = Host(handle, is_direct)
        self._queue = queue

    def __reduce__(self) -> str:
        if self is not shared:
            raise TypeError("a Sorter cannot go to another process: make one there, from a Device if you like")
        return "shared"

    @property
    def device_name(self) -> str:
        return self._host.handle.device_name()

    def reserve(self, a: Any, job: str = "sort", axis: int | EllipsisType | None = ..., **arguments: Any) -> None:
        """Compiles and allocates what the function of this name will need for these arguments, and for fewer keys.

        The first is a pyopencl array, or several, and the others go by their names. It writes none of the arrays.
        """
        if job not in JOBS:
            raise ValueError(f"the job {job!r} is none of {', '.join(JOBS)}")
        if axis is not ...:
            arguments["axis"] = axis
        # One set of arguments serves for all of the three commonest jobs.
        if job == "top_k":
            arguments = {"k": 1} | {name: each for name, each in arguments.items() if name not in ("stable", "out")}
        elif job in ("sort", "argsort"):
            arguments.pop("k", None)
        # Rows that have different numbers of NaNs take other steps than rows that have the same.
        for nans in (0, 1) if job.startswith("nan") else (0,):
            getattr(Rehearsal(self, nans), job)(a, **arguments)

    def release_memory(self) -> None:
        """Frees what the sorter keeps between jobs. The module's function does so for every queue too."""
        queues = sys.modules.get(f"{__package__}._queue") if self is shared else None
        for handle in [self._host.handle, *(queues.handles.values() if queues else ())]:
            handle.release_memory()

    def patch_numpy(self) -> ExitStack:
        """Puts these functions in the place of NumPy's, until the `with` block ends or the result is closed."""
        return patch(self)

    def finish(self, queue: Any) -> None:
        """Waits for a pyopencl queue. Raises if a job since the last call found an index, count or offset bad."""
        from ._queue import handle_for

        (self._host.handle if queue == self._queue else handle_for(queue)).finish()


# It opens no driver until a job needs one.
shared = Sorter.__new__(Sorter)
shared._host = Host(Handle(), True)
shared._queue = None
