"""The machine's devices, and the library's sorters on them."""

import weakref
from ctypes import byref, c_char_p, c_void_p, sizeof
from dataclasses import dataclass
from typing import Any

from ._library import DeviceVisitor, Setup, check, library, text


@dataclass(frozen=True)
class Device:
    """An OpenCL device, as `Sorter` takes it."""

    name: str
    type: str  # "gpu", "cpu" or "accelerator"
    platform: str
    driver: str
    obstacle: str  # Why clsort cannot use it, or else empty.
    compute_units: int
    memory: int  # In bytes.
    platform_index: int
    index: int  # Within its platform.


def devices() -> list[Device]:
    """Every device of every platform. Raises `Error` if no OpenCL driver is installed."""
    found = []

    def add(pointer: Any, _context: object) -> None:
        record = pointer.contents
        texts = (record.name, record.type, record.platform, record.driver, record.obstacle)
        name, kind, platform, driver, obstacle = map(text, texts)
        numbers = (record.compute_units, record.memory, record.platform_index, record.index)
        found.append(Device(name, kind, platform, driver, obstacle, *numbers))

    check(library.clsort_list_devices(DeviceVisitor(add), None))
    return found


class Handle(c_void_p):
    """A clsort_sorter. The null one stands for the sorter that the process shares."""

    @classmethod
    def create(cls, queue: int | None = None, **choice: object) -> "Handle":
        texts = {field: str(value).encode() for field, value in choice.items() if value is not None}
        handle = cls()
        check(library.clsort_create_with(byref(Setup(size=sizeof(Setup), queue=queue, **texts)), byref(handle)))
        # At exit the driver may be gone already.
        weakref.finalize(handle, library.clsort_destroy, c_void_p(handle.value)).atexit = False  # type: ignore[misc]
        return handle

    def device_name(self) -> str:
        name = c_char_p()
        check(library.clsort_get_device_name(self, byref(name)))
        return text(name.value or b"")
