"""Subclasses of ndarray, and tensors that come by DLPack."""

import ctypes

import numpy as np
import pytest

import clsort


class Tensor:
    """It offers only DLPack. As a bfloat16 tensor, it changes the type code in what NumPy exports."""

    def __init__(self, array, bfloat=False):
        self.array, self.bfloat = array, bfloat

    def __dlpack__(self, **version):
        capsule = self.array.__dlpack__(**version)
        get = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        if self.bfloat:
            address = get(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor_versioned")
            ctypes.c_uint8.from_address(address + 32 + ctypes.sizeof(ctypes.c_void_p) + 12).value = 4
        return capsule


needs_dlpack_1 = pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.1.0", reason="earlier NumPys lack it")


def test_a_tensor_without_a_version_is_read_and_not_written():
    class Unversioned:
        def __dlpack__(self):
            return array.__dlpack__()

    array = np.array([2, 1])
    assert clsort.sort(Unversioned()).tolist() == [1, 2]
    for write in [
        lambda: clsort.sort(Unversioned(), out=Unversioned()),
        lambda: clsort.argsort(array.copy(), out=Unversioned()),
        lambda: clsort.scan(array.copy(), out=Unversioned()),
        lambda: clsort.sort_pairs(Unversioned(), None, in_place=True),
        lambda: clsort.sort_pairs(array.copy(), Unversioned(), in_place=True),
    ]:
        with pytest.raises(ValueError, match="read-only"):
            write()
    assert array.tolist() == [2, 1]


def test_arrays_whose_elements_share_memory_are_not_written():
    table = np.array([5, 4, 3, 2, 1, 0])
    with pytest.raises(ValueError, match="broadcast"):
        clsort.sort(table, out=np.lib.stride_tricks.as_strided(table, strides=(0,)))
    with pytest.raises(ValueError, match="overlap"):
        clsort.sort_pairs(table[:4:2], table[2::2], in_place=True)
    assert table.tolist() == [5, 4, 3, 2, 1, 0]


@needs_dlpack_1
def test_a_tensor_is_read_and_written_where_it_lies():
    array = np.array([[3, 0, 1], [2, 0, 5]], "f4")
    tensor = Tensor(array[:, ::2])
    assert clsort.argsort(tensor).tolist() == [[1, 0], [0, 1]]
    assert clsort.sort(tensor, 0, out=tensor) is tensor
    assert array.tolist() == [[2, 0, 1], [3, 0, 5]]
    assert clsort.lexsort([Tensor(array[0])]).tolist() == clsort.argpartition(Tensor(array[0]), 1).tolist() == [1, 2, 0]
    assert clsort.gather(array[1], Tensor(np.array([2]))).tolist() == [5]
    assert clsort.lexsort(Tensor(array)).tolist() == [1, 0, 2]
    assert clsort.quantile([0, 4], Tensor(np.array([0.25]))).tolist() == [1]
    assert clsort.partition([2, 1], Tensor(np.array([0]))).tolist() == [1, 2]
    assert clsort.sort(Tensor(array[:0])).shape == (0, 3)


@needs_dlpack_1
def test_a_bfloat16_tensor():
    bfloat16 = pytest.importorskip("ml_dtypes").bfloat16
    array = np.array([1.5, -2, -3, 0], bfloat16)
    tensor = Tensor(array.view("u2"), bfloat=True)
    assert clsort.sort(tensor).dtype == bfloat16
    clsort.sort(tensor, out=tensor)
    assert array.astype("f4").tolist() == [-3, -2, 0, 1.5]


@needs_dlpack_1
def test_a_read_only_tensor_is_not_written():
    class Versioned:
        __dlpack__ = np.frombuffer(bytes([2, 1]), "u1").__dlpack__

    assert clsort.sort(Versioned()).tolist() == [1, 2]
    with pytest.raises(ValueError, match="read-only"):
        clsort.sort(Versioned(), out=Versioned())


def test_keys_keep_their_subclass_and_indices_do_not():
    class Lengths(np.ndarray):
        def __array_finalize__(self, source):
            self.unit = getattr(source, "unit", None)

    keys = np.array([3.0, 1, 2]).view(Lengths)
    keys.unit = "m"
    for result in [clsort.sort(keys), clsort.unique(keys), clsort.median(keys), clsort.top_k(keys, 1)[0]]:
        assert (type(result), result.unit) == (Lengths, "m")
    assert type(clsort.argsort(keys)) is np.ndarray
