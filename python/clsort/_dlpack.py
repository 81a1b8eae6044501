"""A NumPy view of a DLPack tensor. `numpy.from_dlpack` lacks bfloat16, and before NumPy 2.2 gives no writable view."""

from ctypes import (
    POINTER,
    PYFUNCTYPE,
    Structure,
    c_char_p,
    c_int32,
    c_int64,
    c_uint8,
    c_uint16,
    c_uint64,
    c_void_p,
    py_object,
    pythonapi,
)
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

# By DLPack's numbers: the kinds of dtype, and the devices whose memory is the host's.
KINDS = {0: "i", 1: "u", 2: "f", 4: "u", 5: "c", 6: "b"}
BFLOAT = 4
HOST_DEVICES = (1, 3, 11)
READ_ONLY_OR_COPY = 3

capsule_name = PYFUNCTYPE(c_char_p, py_object)(("PyCapsule_GetName", pythonapi))
capsule_pointer = PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", pythonapi))


class Tensor(Structure):
    _fields_ = (
        ("data", c_void_p),
        *((name, c_int32) for name in ("device_type", "device_id", "ndim")),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


class VersionedTensor(Structure):
    _fields_ = (
        ("version", c_uint64),
        ("context", c_void_p),
        ("deleter", c_void_p),
        ("flags", c_uint64),
        ("tensor", Tensor),
    )


def from_dlpack(given: Any) -> NDArray[Any]:
    try:
        capsule = given.__dlpack__(max_version=(1, 0))
    except TypeError:
        # DLPack's own rule for producers from before its version 1.
        capsule = given.__dlpack__()
    name = capsule_name(capsule)
    address = capsule_pointer(capsule, name)
    versioned = VersionedTensor.from_address(address) if name == b"dltensor_versioned" else None
    tensor = Tensor.from_address(address) if versioned is None else versioned.tensor
    if tensor.device_type not in HOST_DEVICES:
        raise TypeError(f"the tensor is on a device of DLPack's type {tensor.device_type}: move it to the CPU")
    if tensor.code not in KINDS or tensor.lanes != 1 or tensor.bits % 8 != 0:
        raise TypeError(f"NumPy has no dtype for DLPack's code {tensor.code}, with {tensor.lanes} x {tensor.bits} bits")
    size = tensor.bits // 8
    interface = {
        "version": 3,
        "shape": tuple(tensor.shape[: tensor.ndim]),
        "strides": tuple(size * each for each in tensor.strides[: tensor.ndim]) if tensor.strides else None,
        "typestr": np.dtype(f"{KINDS[tensor.code]}{size}").str,
        # An empty tensor may have no address, and NumPy wants one. Only a versioned one can give leave to write.
        "data": (
            (tensor.data or address) + tensor.byte_offset,
            versioned is None or bool(versioned.flags & READ_ONLY_OR_COPY),
        ),
    }
    # The view keeps the capsule, which frees the tensor when it goes.
    array = np.asarray(SimpleNamespace(__array_interface__=interface, capsule=capsule))
    return array.view(import_module("ml_dtypes").bfloat16) if tensor.code == BFLOAT else array
