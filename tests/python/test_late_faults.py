"""Bad offsets, counts, ranks and indices beside arrays on a device."""

import mmap

import numpy as np
import pytest

import clsort

cl = pytest.importorskip("pyopencl")
cl_array = pytest.importorskip("pyopencl.array")
queue = cl.CommandQueue(cl.Context(cl.get_platforms()[-1].get_devices()[:1]))
KEYS = [10, 8, 7, 9, 3, 4, 1, 6, 2, 5]
# Each takes the keys, and a function that puts numbers where they are to lie.
BAD_CALLS = [
    ("offsets fall", lambda a, put: clsort.sort(a, offsets=put([0, 9, 5]))),
    ("offset", lambda a, put: clsort.sort(a[::-1], offsets=put([-1, 5]))),
    ("offset", lambda a, put: clsort.argsort(a, offsets=put([0, 7]), live_count=put([6]))),
    ("offset", lambda a, put: clsort.sort_pairs(a, a, offsets=put([0, 11]))[1]),
    ("offset", lambda a, put: clsort.top_k(a, 2, offsets=put([0, 11]))[0]),
    ("live count", lambda a, put: clsort.groups(a, size=3, live_count=put([11]))[1]),
    ("live count", lambda a, put: clsort.scan(a, live_count=put([-1]))[0]),
    ("live count", lambda a, put: clsort.searchsorted(a, [3], live_count=put([11]))),
    ("index", lambda a, put: clsort.searchsorted(on_device(range(99)), [3], sorter=put([99] * 99))),
    ("index", lambda a, put: clsort.gather(a, put([-1, 10]))),
    ("index", lambda a, put: clsort.gather(a.reshape(2, 5), put([[5], [-1]]), 1)),
    ("rank", lambda a, put: clsort.at_ranks(a, put([10]))),
    ("rank", lambda a, put: clsort.at_ranks(a, put([5]), offsets=put([0, 5, 10]))),
    ("rank", lambda a, put: clsort.at_ranks(a, put([4]), live_count=put([4]))),
]


def on_device(numbers):
    return cl_array.to_device(queue, np.array(numbers))


def assert_all_works(keys):
    assert keys.get().tolist() == KEYS
    assert clsort.sort(keys).get().tolist() == sorted(KEYS)
    assert clsort.unique(keys).size == len(KEYS)
    clsort.finish(queue)


@pytest.mark.parametrize(("words", "call"), BAD_CALLS)
def test_in_host_memory_they_are_refused_at_the_call(words, call):
    keys = on_device(KEYS)
    with pytest.raises(ValueError, match=words):
        call(keys, list)
    assert_all_works(keys)


@pytest.mark.parametrize("tell", [clsort.finish, lambda _: clsort.sort(on_device([2, 1]))])
@pytest.mark.parametrize(("words", "call"), BAD_CALLS)
def test_in_device_memory_they_leave_zeros_and_are_told_once(words, call, tell):
    keys = on_device(KEYS)
    assert not call(keys, on_device).get().any()
    with pytest.raises(ValueError, match=words):
        tell(queue)
    assert_all_works(keys)


def test_a_call_that_waits_raises_itself():
    keys = on_device(KEYS)
    with pytest.raises(ValueError, match="live count"):
        clsort.groups(keys, live_count=on_device([11]))
    assert clsort.groups(keys)[2].get() == len(KEYS)
    with pytest.raises(ValueError, match="live count"):
        clsort.finish(queue)


@pytest.mark.parametrize("dtype", ["i8", "i1", bool])
@pytest.mark.parametrize("step", [1, -1])
def test_an_input_that_is_also_out_keeps_its_keys(dtype, step):
    array = np.array(KEYS, dtype)
    for function in [clsort.sort] if dtype is bool else [clsort.sort, clsort.scan]:
        keys = on_device(array)
        function(keys, out=keys[::step], live_count=on_device([11]))
        with pytest.raises(ValueError, match="live count"):
            clsort.finish(queue)
        assert np.array_equal(keys.get(), array[::step])


def test_a_read_only_buffer_is_not_written():
    flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
    keys = cl_array.Array(queue, (10,), "i8", data=cl.Buffer(queue.context, flags, hostbuf=np.array(KEYS, "i8")))
    with pytest.raises(ValueError, match="read-only"):
        clsort.sort(keys[::2], out=keys[::2])
    assert keys.get().tolist() == KEYS


def test_minus_one_is_no_count_among_billions_of_keys():
    keys = np.frombuffer(mmap.mmap(-1, 2**32 + 8), "u1")
    for extent in [{"live_count": np.int32(-1)}, {"offsets": np.array([0, -1], "i4")}]:
        with pytest.raises(ValueError, match="-1"):
            clsort.sort(keys, out=keys, **extent)
