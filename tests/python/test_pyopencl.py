"""Arrays that stay on their device."""

import os
import subprocess
import sys
import weakref

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import clsort
from keys import LAYOUTS, arrays, assert_equal, stable_order
from quantile_cases import HARD_FRACTIONS, KNOWN_QUANTILES, any_q, methods, neighbours_of_any_bits

cl = pytest.importorskip("pyopencl")
cl_array = pytest.importorskip("pyopencl.array")
cl_tools = pytest.importorskip("pyopencl.tools")
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
context = cl.Context(cl.get_platforms()[-1].get_devices()[:1])
queue = cl.CommandQueue(context)


def amid_others(array):
    """Returns the array on the device, at an offset, and its whole buffer."""
    whole = cl_array.to_device(queue, np.concatenate([np.ones(3, array.dtype), array.ravel(), np.ones(2, array.dtype)]))
    return cl_array.Array(queue, array.shape, array.dtype, data=whole.base_data, offset=3 * array.itemsize), whole


def fetched(array):
    assert array.queue == queue
    return array.get()


@settings(max_examples=settings().max_examples // 3)
@given(arrays(["f8", "i4"], layouts=LAYOUTS[:1]), st.booleans())
def test_results(array, descending):
    keys, whole = amid_others(array)
    order = stable_order(array, -1, descending)
    expected = np.take_along_axis(array, order, -1)
    assert_equal(fetched(clsort.sort(keys, descending=descending)), expected)
    assert_equal(fetched(clsort.sort(keys, None)), np.sort(array, None))
    assert_equal(fetched(clsort.argsort(keys, descending=descending)), order)
    assert_equal(fetched(clsort.lexsort([keys, keys], descending=descending)), order)
    k = array.shape[-1] // 2
    assert_equal(fetched(clsort.top_k(keys, k, descending=descending)[1]), order[..., :k])
    for ours, theirs in zip(clsort.unique(keys, True, True, True), np.unique(array, True, True, True), strict=True):
        assert_equal(fetched(ours).ravel(), theirs.ravel())

    assert clsort.sort(keys, descending=descending, out=keys) is keys
    np.testing.assert_array_equal(whole.get(), [1, 1, 1, *expected.ravel(), 1, 1])


@settings(max_examples=settings().max_examples // 2)
@given(arrays(["f8", "f4", "f2", "i1", "i8", "u8"], layouts=LAYOUTS[:1]), any_q, methods, st.booleans())
def test_quantiles_are_those_of_the_host(array, q, method, keepdims):
    assume(array.size > 0)
    (keys, _), (q, _) = amid_others(array), q
    assert_equal(fetched(clsort.median(keys, keepdims=keepdims)), clsort.median(array, keepdims=keepdims))
    ours, on_host = (clsort.quantile(each, q, -1, method=method, keepdims=keepdims) for each in (keys, array))
    assert_equal(fetched(ours), on_host)
    ours, on_host = (clsort.nanquantile(each, q, 0, method=method, keepdims=keepdims) for each in (keys, array))
    assert_equal(fetched(ours), on_host)


@pytest.mark.parametrize(("keys", "dtype", "q", "right"), KNOWN_QUANTILES)
def test_known_quantiles(keys, dtype, q, right):
    assert fetched(clsort.quantile(cl_array.to_device(queue, np.array(keys, dtype)), q)).tolist() == right


@pytest.mark.parametrize("dtype", ["f8", "f4", "f2", "i8"])
def test_quantiles_between_any_bits(dtype):
    array = neighbours_of_any_bits(dtype)
    for q in HARD_FRACTIONS:
        assert_equal(fetched(clsort.quantile(cl_array.to_device(queue, array), q, 1)), clsort.quantile(array, q, 1))


def test_quantiles_of_bfloat16():
    keys = cl_array.to_device(queue, np.array([258, np.nan, 256], pytest.importorskip("ml_dtypes").bfloat16))
    assert_equal(fetched(clsort.nanquantile(keys, 0.5)), np.float32(257))


@pytest.mark.parametrize("dtype", ["f8", "f2", "i4"])
def test_out_may_have_another_dtype(dtype):
    keys, out = cl_array.to_device(queue, np.array([[1, 4], [-8, -1]])), cl_array.empty(queue, 2, dtype)
    assert clsort.quantile(keys, 1, 1, out=out).get().tolist() == [4, -1]
    assert clsort.median(keys, 1, out=out).get().tolist() == np.array([2.5, -4.5]).astype(dtype).tolist()


def test_quantiles_over_no_rows_or_of_no_keys():
    keys = cl_array.empty(queue, (0, 5), "f4")
    assert (clsort.median(keys, 1).shape, clsort.quantile(keys, [0.1, 0.2], 1).shape) == ((0,), (2, 0))
    assert_equal(fetched(clsort.median(keys, 0)), np.full(5, np.nan, "f4"))


def test_results_do_not_come_from_an_allocator_of_inputs():
    allocator = cl_tools.ImmediateAllocator(queue, cl.mem_flags.READ_ONLY)
    keys = cl_array.to_device(queue, np.array([5, 3, 4]), allocator=allocator)
    assert fetched(clsort.argsort(keys)).tolist() == [1, 2, 0]
    assert fetched(clsort.median(keys[::2])) == 4.5


def test_any_byte_but_zero_is_true():
    keys = cl_array.to_device(queue, np.array([2, 0, 1, 255, 0, 1], "u1").view(bool))
    distinct, counts = clsort.unique(keys, return_counts=True)
    assert (fetched(distinct).tobytes(), fetched(counts).tolist()) == (b"\0\1", [2, 4])
    assert fetched(clsort.argsort(keys)).tolist() == [1, 4, 0, 2, 3, 5]
    assert fetched(clsort.median(keys)) == 1
    assert fetched(clsort.sort(keys, out=keys)).tolist() == [False] * 2 + [True] * 4


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize(
    "cut", [lambda a: a, lambda a: a.T, lambda a: a[:, 1], lambda a: a[::-1, :, 1::2], lambda a: a[1:, 2, 1, 0]]
)
def test_any_strides_and_any_axis(order, cut):
    whole = np.random.default_rng(1).integers(0, 50, (5, 3, 4, 2)).astype("f8", order)
    array, keys = cut(whole), cut(on_device := cl_array.to_device(queue, whole))
    for axis in [None, *range(array.ndim)]:
        assert_equal(clsort.gather(clsort.sort(keys, axis), [0]).get(), np.sort(array, axis)[:1])
        assert_equal(fetched(clsort.median(keys, axis)), np.median(array, axis))
    for axis in range(array.ndim):
        moved = clsort.gather(keys, clsort.argsort(keys, axis), axis)
        assert_equal(clsort.gather(moved, np.arange(len(array))).get(), np.sort(array, axis))
    clsort.sort(keys, 0, out=keys)
    array.sort(0)
    assert_equal(on_device.get(), whole)


def test_out_may_overlap_the_keys():
    memory = cl_array.to_device(queue, np.arange(10, 0, -1))
    assert clsort.sort(memory[:-1], out=memory[1:]).get().tolist() == list(range(2, 11))


def test_results_come_from_the_allocator_of_the_input():
    pool = cl_tools.MemoryPool(cl_tools.ImmediateAllocator(queue))
    keys = cl_array.to_device(queue, np.arange(9, 0, -1), allocator=pool)
    result = clsort.sort(keys)
    assert (result.allocator, pool.active_blocks, result.get()[0]) == (pool, 2, 1)


def test_a_queue_keeps_its_sorter_for_as_long_as_it_lives():
    queues = [cl.CommandQueue(context) for _ in range(12)]
    handles = []
    for each in queues * 2:
        clsort.sort(cl_array.zeros(each, 3, "i4")).finish()
        handles.append(weakref.ref(each.clsort_handle))
    assert all(first() is second() is not None for first, second in zip(handles[:12], handles[12:], strict=True))
    clsort.release_memory()
    del queues
    assert [each() for each in handles[:8]] == [None] * 8


def test_finish_tells_of_bad_input_in_device_memory():
    keys = cl_array.to_device(queue, np.arange(4))
    clsort.gather(keys, keys + 1)
    with pytest.raises(ValueError, match="index"):
        clsort.finish(queue)
    clsort.finish(queue)


def test_fortran_order_along_the_first_axis():
    array = np.asfortranarray(np.random.default_rng(1).random((50, 4)))
    assert_equal(fetched(clsort.sort(cl_array.to_device(queue, array), 0)), np.sort(array, 0))


@pytest.mark.parametrize("own_sorter", [False, True])
def test_calls_follow_events_and_do_not_wait(own_sorter):
    array = np.random.default_rng(1).random(5000)
    source, keys = cl_array.to_device(queue, array), cl_array.zeros(queue, array.shape, array.dtype)
    sorter = clsort.Sorter(queue=queue) if own_sorter else clsort
    queue.finish()
    gate, other = cl.UserEvent(context), cl.CommandQueue(context)
    keys.add_event(cl.enqueue_copy(other, keys.data, source.data, wait_for=[gate]))
    other.flush()
    results = [sorter.argsort(keys), sorter.median(keys), *(sorter.sort(keys, out=keys) for _ in range(20))]
    assert all(each.events[-1].command_execution_status > cl.command_execution_status.COMPLETE for each in results)
    gate.set_status(cl.command_execution_status.COMPLETE)
    for ours, theirs in zip(results, [np.argsort(array), np.median(array), np.sort(array)], strict=False):
        np.testing.assert_array_equal(ours.get(other), theirs)


def test_refusals():
    keys = cl_array.zeros(queue, (4, 4), "i4")
    foreign = cl_array.zeros(cl.CommandQueue(cl.Context(context.devices)), (4, 4), "i4")
    for call, error, words in [
        (lambda: clsort.sort(keys, out=np.zeros((4, 4), "i4")), TypeError, "ndarray"),
        (lambda: clsort.sort(np.zeros((4, 4), "i4"), out=keys), TypeError, "on a device"),
        (lambda: clsort.sort(keys.with_queue(None)), ValueError, "no queue"),
        (lambda: clsort.sort(keys, out=foreign), clsort.Error, "another context"),
        (lambda: clsort.Sorter(queue=queue).sort(foreign), ValueError, "not this Sorter's"),
        (lambda: clsort.unique(keys, axis=0), ValueError, "axis"),
        (lambda: clsort.sort(cl_array.empty(queue, 3, ">i4")), TypeError, ">i4"),
        (lambda: clsort.sort(cl_array.empty(queue, 3, "c8")), TypeError, "complex64"),
        (lambda: clsort.quantile(keys, 0.5, weights=np.ones((4, 4))), TypeError, "weights"),
        (lambda: clsort.sort(keys.data), TypeError, "Buffer.*pyopencl.array.Array"),
    ]:
        with pytest.raises(error, match=words):
            call()


@pytest.mark.parametrize("job", ["sort", "argsort", "top_k"])
def test_reserve_leaves_the_arrays_and_prepares_the_job(job):
    array = np.arange(9000, 0, -1, "i4")
    keys = cl_array.to_device(queue, array)
    clsort.reserve(keys, job, k=3, out=keys if job == "sort" else None)
    assert_equal(fetched(keys), array)
    assert_equal(fetched(clsort.sort(keys)), array[::-1])


RESERVED = {
    "sort_pairs": lambda keys, other: {"values": other, "in_place": True},
    "lexsort": lambda keys, other: {"out": other},
    "sort": lambda keys, other: {"out": other[::-1]},
    "argpartition": lambda keys, other: {"kth": 5},
    "at_ranks": lambda keys, other: {"ranks": [1, 2]},
    "unique": lambda keys, other: {"return_inverse": True, "return_counts": True},
    "nanquantile": lambda keys, other: {"q": 0.3},
    "nanmedian": lambda keys, other: {"axis": 1},
    "median": lambda keys, other: {},
    "gather": lambda keys, other: {"indices": other},
    "searchsorted": lambda keys, other: {"v": other},
    "dense_starts": lambda keys, other: {"size": 10},
    "groups": lambda keys, other: {},
    "reduce_by_key": lambda keys, other: {"values": other},
    "scan": lambda keys, other: {"out": other},
}


@pytest.mark.parametrize("job", RESERVED)
def test_reserve_prepares_each_step_of_any_job(job, monkeypatch):
    from clsort import _kernels, _queue

    array, numbers = np.arange(3000, dtype="f4" if "nan" in job else "i4"), np.arange(2999, -1, -1, "i4")
    if job == "nanmedian":
        array = np.where(array == 5, np.nan, array).reshape(3, -1)
    keys, other = cl_array.to_device(queue, array), cl_array.to_device(queue, numbers)
    first, arguments = (keys, keys) if job == "lexsort" else keys, RESERVED[job](keys, other)
    steps = []

    def note(owner, name, describe):
        function = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: (steps.append(describe(*given)), function(*given))[1])

    note(_kernels, "trusted_kernel", lambda _context, _device, build, name: (build, name))
    note(_queue, "describe_further", lambda request, more, _: (request.operation, request.count, len(more)))
    clsort.reserve(first, job, **arguments)
    assert_equal(fetched(keys), array)
    assert_equal(fetched(other), numbers)
    reserved, steps[:] = set(steps), []
    getattr(clsort, job)(first, **arguments)
    assert steps
    assert set(steps) <= reserved


def test_reserve_leaves_pocl_nothing_to_compile(tmp_path):
    script = """if True:
        import pathlib, sys, clsort, pyopencl as cl, pyopencl.array
        [pocl] = [each for each in cl.get_platforms() if "Portable" in each.name]
        queue = cl.CommandQueue(cl.Context(pocl.get_devices()[:1]))
        numbers = cl.array.zeros(queue, 300_000, "i4")
        clsort.reserve(numbers, "scan")
        compiled = set(pathlib.Path(sys.argv[1]).rglob("*.so"))
        for size in (300_000, 70_000, 20_000, 100):
            clsort.scan(numbers[:size])
        queue.finish()
        assert compiled and compiled == set(pathlib.Path(sys.argv[1]).rglob("*.so"))
    """
    if not any("Portable" in each.name for each in cl.get_platforms()):
        pytest.skip("this needs PoCL")
    settings = {"POCL_CACHE_DIR": str(tmp_path), "PYOPENCL_NO_CACHE": "1"}
    subprocess.run([sys.executable, "-c", script, tmp_path], env=os.environ | settings, check=True)


def test_a_module_imported_later_can_throw_in_cpp():
    script = "import clsort, pyopencl; pyopencl.Context([])"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (done.returncode, "INVALID_VALUE" in done.stderr) == (1, True)


def test_reserve_takes_records():
    array = np.array([(2, 1), (1, 3), (1, 2)], "i4,i4")
    records = cl_array.to_device(queue, array)
    clsort.reserve(records, order="f1", out=records)
    assert records.get().tolist() == array.tolist()


def test_reserve_refuses_other_arrays_and_jobs():
    keys = np.arange(9)
    for job, arguments in RESERVED.items():
        with pytest.raises(TypeError, match="pyopencl"):
            clsort.reserve((keys, keys) if job == "lexsort" else keys, job, **arguments(keys, keys))
    with pytest.raises(TypeError, match="pyopencl"):
        clsort.reserve([cl_array.zeros(queue, 3, "i4")])
    with pytest.raises(ValueError, match="'finish' is none of sort"):
        clsort.reserve(cl_array.zeros(queue, 3, "i4"), "finish")
