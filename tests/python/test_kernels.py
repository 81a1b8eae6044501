"""The trial that each of the package's own kernels has before it gets a caller's data."""

import shutil

import numpy as np
import pytest

import clsort
from kernel_builds import KERNELS, left_out, try_all

cl = pytest.importorskip("pyopencl")
cl_array = pytest.importorskip("pyopencl.array")
kernels = pytest.importorskip("clsort._kernels")
device = cl.get_platforms()[-1].get_devices()[0]


@pytest.fixture
def queue():
    """Nothing has been built or tried on its context."""
    return cl.CommandQueue(cl.Context([device]))


@pytest.fixture
def spoil(tmp_path, monkeypatch):
    """Replaces text in the kernels' sources."""
    folder = shutil.copytree(kernels.FOLDER, tmp_path / "kernels")
    monkeypatch.setattr(kernels, "FOLDER", folder)

    def replace(old, new):
        [file] = [each for each in folder.iterdir() if old in each.read_text()]
        file.write_text(file.read_text().replace(old, new))

    return replace


def test_no_kernel_is_left_out():
    assert left_out() == []


def test_every_kernel_passes_its_trial_in_every_build():
    assert try_all() == len(KERNELS) or not device.double_fp_config


FAULTS = {
    "copy": ("rest /= AT(layout, at);", ""),
    "number": ("get_global_id(0); index < size; index = size", "get_global_id(0); index <= size; index = size + 1"),
    "join_rows": ("own : -1", "own : 0"),
    "invert": ("AT(starts, middle) <= place", "AT(starts, middle) < place"),
    "count_runs": ("= AT(starts, run + 1)", "= (int)AT(starts, run + 1)"),
    "as_truths": ("AT(bytes, index) != 0", "AT(bytes, index)"),
    "convert": (" + name##_offset / sizeof *name##_buffer", ""),
    "mark_numbers": ("<= INFINITY_BITS", "< INFINITY_BITS"),
    "fill_where": ("AT(marks, index) != 0", "true"),
    "interpolate": ("carry >>= 32;", "carry = 0;"),
    "fit": ("outside && away", "outside"),
    "bisect": ("AT(bad, 0) = at;", ""),
}


@pytest.mark.parametrize("name", sorted({name for _, name in KERNELS}))
def test_each_trial_notices_a_fault(queue, spoil, name):
    spoil(*FAULTS[name])
    build = next(build for build, each in KERNELS if each == name)
    with pytest.raises(clsort.Error, match=f"kernel {name} .* wrong result"):
        kernels.trusted_kernel(queue.context, device, build, name)


@pytest.mark.parametrize(("fault", "words"), [("AT(source, 0);", "wrong result"), ("absent;", "absent")])
def test_a_broken_kernel_gets_no_data(queue, spoil, fault, words):
    spoil("AT(source, from);", fault)
    keys = cl_array.to_device(queue, np.arange(6, 0, -1))
    for _ in range(2):
        with pytest.raises(clsort.Error, match=words) as raised:
            clsort.sort(keys[::2], out=keys[::2])
        assert f"{device.platform.name} {device.driver_version}" in str(raised.value)
        assert raised.value.status == 8
    assert keys.get().tolist() == [6, 5, 4, 3, 2, 1]


def test_a_trial_runs_once_and_does_not_wait_for_the_callers_queue(queue, monkeypatch):
    queues, passes = [], kernels.passes
    monkeypatch.setattr(kernels, "passes", lambda own, *rest: queues.append(own) or passes(own, *rest))
    keys = cl_array.to_device(queue, np.array([7.0, 1, 2, 4]))
    gate = cl.UserEvent(queue.context)
    held = cl.enqueue_marker(queue, wait_for=[gate])
    medians = [clsort.median(keys) for _ in range(3)]
    assert held.command_execution_status > cl.command_execution_status.COMPLETE
    gate.set_status(cl.command_execution_status.COMPLETE)
    assert [each.get() for each in medians] == [3] * 3
    assert len(set(queues)) == 1
    assert queue not in queues
