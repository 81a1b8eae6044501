"""The machine's devices."""

from dataclasses import dataclass

from ._core import list_devices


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
    return [Device(*fields) for fields in list_devices()]
