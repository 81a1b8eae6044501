"""Arguments, errors, copies, threads and processes."""

import array
import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import pytest

import clsort

LARGE = np.random.default_rng(1).integers(0, 2**31, 2**20, "i4")


@pytest.mark.parametrize("dtype", ["c8", "U2", "S3", "O", "i4,i4", "V2", "clongdouble"])
def test_other_dtypes_are_named(dtype):
    keys = np.zeros(3, dtype)
    for call in [clsort.groups, lambda a: clsort.top_k(a, 1), lambda a: clsort.sort_pairs(a, None)]:
        with pytest.raises(TypeError) as raised:
            call(keys)
        assert str(keys.dtype) in str(raised.value)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: clsort.sort([1], axis=1), IndexError, "axis 1"),
        (lambda: clsort.sort(1), IndexError, "dimension 0"),
        (lambda: clsort.sort([1], kind="bubble"), ValueError, "bubble"),
        (lambda: clsort.sort(np.ma.array([2, 1], mask=[1, 0])), TypeError, "mask"),
        (lambda: clsort.sort([1, 2], out=np.zeros(3, int)), ValueError, "shape"),
        (lambda: clsort.sort([1.0], out=np.zeros(1, "f4")), TypeError, "float32"),
        (lambda: clsort.sort(b"ba", out=b"xy"), ValueError, "read-only"),
        (lambda: clsort.sort([1], out=[0]), TypeError, "list"),
        (lambda: clsort.argsort([1], out=np.zeros(1, "i2")), TypeError, "int16"),
        (lambda: clsort.lexsort([[1], [1, 2]]), ValueError, "differ in shape"),
        (lambda: clsort.lexsort([[1]], descending=[True, False]), ValueError, "2 directions"),
        (lambda: clsort.lexsort([]), TypeError, "at least one"),
        (lambda: clsort.top_k([1], 2), ValueError, "k is 2"),
        (lambda: clsort.quantile([1], np.nan), ValueError, "from 0 to 1"),
        (lambda: clsort.quantile([1], 0.5, method="mean"), ValueError, "mean"),
        (lambda: clsort.percentile([1], 101), ValueError, "from 0 to 100"),
        (lambda: clsort.limit_threads(-1), ValueError, "negative"),
        (lambda: clsort.top_k([1], 1, mode="least"), ValueError, "least"),
        (lambda: clsort.sort([1], order="x"), ValueError, "fields"),
        (lambda: clsort.partition([1, 2], 2), ValueError, "kth is 2"),
        (lambda: clsort.sort([1, 2], offsets=[0, 3]), ValueError, "not from 0 to the count"),
        (lambda: clsort.sort([1, 2], offsets=[0.0, 2.0]), TypeError, "float64"),
        (lambda: clsort.sort([[1, 2]], live_count=1), ValueError, "one dimension"),
        (lambda: clsort.sort([1, 2], live_count=-1), ValueError, "live count"),
        (lambda: clsort.sort_pairs([1, 2], [1]), ValueError, "shape"),
        (lambda: clsort.sort_pairs([1], np.array([None])), TypeError, "objects"),
        (lambda: clsort.sort_pairs([2, 1], np.zeros(2), in_place=True), TypeError, "list"),
        (lambda: clsort.gather([1, 2], [-1]), ValueError, "index"),
        (lambda: clsort.gather([[1, 2], [3, 4]], [[2], [0]], 1), ValueError, "axis of 2"),
        (lambda: clsort.at_ranks([1, 2], [2]), ValueError, "rank 2"),
        (lambda: clsort.searchsorted([1], 1, "middle"), ValueError, "middle"),
        (lambda: clsort.dense_starts([1.0], 2), TypeError, "float64"),
        (lambda: clsort.groups([1, 2], size=1), ValueError, "2 groups"),
        (lambda: clsort.reduce_by_key([1], [1], "mean"), ValueError, "mean"),
        (lambda: clsort.reduce_by_key([1]), TypeError, "values"),
        (lambda: clsort.scan(np.zeros(1, "M8[s]")), TypeError, "datetime"),
        (lambda: clsort.scan(np.full(4, 0.5), inclusive=True, out=np.zeros(4, "i8")), TypeError, "int64"),
        (lambda: clsort.median([[1]], (0, -2)), ValueError, "repeated"),
        (lambda: clsort.Sorter("no such name"), clsort.Error, "no OpenCL device matches"),
        (lambda: clsort.Sorter(algorithm="bogo"), ValueError, "bogo"),
        (lambda: clsort.Sorter(type="all", device_memory=9).sort(LARGE), MemoryError, "may use 9 bytes"),
        (lambda: pickle.dumps(clsort.Sorter()), TypeError, "another process"),
    ],
)
def test_bad_input(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_any_byte_but_zero_is_true():
    keys = np.array([2, 0, 1, 255, 0, 1], "u1").view(bool)
    assert clsort.argsort(keys).tolist() == [1, 4, 0, 2, 3, 5]
    assert clsort.unique(keys, return_counts=True)[1].tolist() == [2, 4]


def test_buffers_are_sorted_where_they_lie():
    for keys in [array.array("d", [3, 1, 2]), bytearray([3, 1, 2]), memoryview(array.array("h", [3, 1, 2]))]:
        assert clsort.sort(keys, out=keys) is keys
        assert list(keys) == [1, 2, 3]


def test_out_may_overlap_the_keys():
    memory = np.arange(10, 0, -1)
    assert list(clsort.sort(memory[:-1], out=memory[1:])) == list(range(2, 11))
    assert list(clsort.argsort(memory, out=memory)) == [1, 2, 3, 4, 5, 6, 7, 8, 0, 9]


def test_nothing_is_copied_needlessly():
    keys = np.asfortranarray(LARGE.reshape(-1, 4))
    tracemalloc.start()
    clsort.sort(keys, 0, out=keys)
    clsort.top_k(LARGE, 5)
    assert tracemalloc.get_traced_memory()[1] < keys.nbytes / 10
    clsort.sort(LARGE)
    assert keys.nbytes < tracemalloc.get_traced_memory()[1] < 1.1 * keys.nbytes
    tracemalloc.stop()


def test_another_thread_runs_during_a_sort():
    keys = np.arange(30000, 0, -1, "i4")
    sorter = clsort.Sorter(algorithm="host-odd-even")
    thread = threading.Thread(target=sorter.sort, args=(keys,), kwargs={"out": keys})
    interval = sys.getswitchinterval()
    # Then this thread goes on only when the other lets go of the GIL, or ends.
    sys.setswitchinterval(100)
    thread.start()
    unfinished = keys[0] != 1
    sys.setswitchinterval(interval)
    thread.join()
    assert unfinished
    assert keys[0] == 1


def test_each_device_can_be_chosen():
    usable = [device for device in clsort.devices() if not device.obstacle]
    assert usable
    for device in usable:
        sorter = clsort.Sorter(device, check_results=True)
        assert (sorter.device_name, device.memory > 0) == (device.name, True)
        assert list(sorter.sort([3, 1, 2])) == [1, 2, 3]
        assert clsort.last_path() != "host"
        sorter.release_memory()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux's loader can be kept from its drivers")
def test_host_arrays_need_no_driver(tmp_path):
    script = "import clsort; print(clsort.Sorter().sort(range(10**6, 0, -1))[:2]); clsort.devices()"
    environment = {**os.environ, "OCL_ICD_VENDORS": str(tmp_path)}
    environment.pop("OCL_ICD_FILENAMES", None)
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=False)
    assert done.stdout == "[1 2]\n"
    assert "no OpenCL driver is installed" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="it hides the loader behind an empty library of its name")
def test_host_arrays_need_no_loader(tmp_path):
    empty = str(tmp_path / "empty.so")
    subprocess.check_call(["c++", "-shared", "-Wl,-soname,libOpenCL.so.1", "-xc++", os.devnull, "-o", empty])
    script = "import clsort; print(clsort.Sorter().sort([2, 1])); clsort.devices()"
    environment = {**os.environ, "LD_PRELOAD": empty}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=False)
    assert done.stdout == "[1 2]\n"
    assert "clsort.Error: no OpenCL loader is installed" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the process's mappings")
def test_no_amount_of_work_loads_a_driver():
    script = """
import clsort, numpy
def libraries():
    return {line.split()[-1] for line in open("/proc/self/maps") if ".so" in line}
keys = numpy.random.default_rng(1).random(10**6)
before = libraries()
for _ in range(300):
    clsort.argsort(keys)
clsort.Sorter(device_memory=2**30).sort(keys)
print(libraries() - before)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the process's size")
def test_a_limit_on_the_address_space_never_ends_the_process():
    """In some of these a thread starts, and then has no room for its first exception."""
    script = """
import os, resource, clsort, numpy
keys = numpy.random.default_rng(1).integers(0, 2**62, (4, 2**18))
values = keys.copy()
for spare in range(8 * 1024 - 16, 8 * 1024 + 80, 4):
    if os.fork() == 0:
        size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (size + 1024 * spare, -1))
        try:
            clsort.sort_pairs(keys, values, in_place=True)
        except MemoryError:
            pass
        os._exit(keys.data != values.data)
    assert os.wait()[1] == 0, spare
"""
    subprocess.check_call([sys.executable, "-W", "ignore", "-c", script])


def test_spawned_workers_sort():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert np.array_equal(pool.apply(clsort.sort, [LARGE]), np.sort(LARGE))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_forked_workers_sort_on_the_host_and_say_why_not_on_a_device():
    clsort.devices()
    clsort.sort(LARGE)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.array_equal(pool.apply(clsort.sort, [LARGE]), np.sort(LARGE))
        assert pool.apply(clsort.last_path) == "host"
        with pytest.raises(clsort.Error, match="spawn") as raised:
            pool.apply(clsort.Sorter, [0])
    assert raised.value.status == 8


@pytest.mark.skipif(sys.platform != "linux", reason="it counts the process's threads")
@pytest.mark.parametrize(
    ("variable", "limit", "most"),
    [
        ("1", 0, 1),
        (" 1,4", 0, 1),
        ("", 1, 1),
        ("1", 2**40, None),
        ("0", 0, None),
        ("many", 0, None),
        ("99999", 0, None),
    ],
)
def test_threads_keep_to_their_limit(variable, limit, most):
    script = f"""
import os, clsort, numpy
keys, before = numpy.random.default_rng(1).random(2**20), len(os.listdir("/proc/self/task"))
clsort.limit_threads(1)
clsort.limit_threads({limit})
for job in (clsort.sort, clsort.argsort, clsort.median, clsort.unique, clsort.scan):
    job(keys)
print(clsort.thread_count(), len(os.listdir("/proc/self/task")) > before)
clsort.limit_threads(2**31)
print(clsort.thread_count())
"""
    environment = {**os.environ, "OMP_NUM_THREADS": variable}
    count, helped, cores = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).split()
    assert int(count) == (most or int(cores)) <= len(os.sched_getaffinity(0))
    assert helped == str(int(count) > 1)
