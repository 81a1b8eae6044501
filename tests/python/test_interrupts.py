"""Ctrl-C at any step of the package leaves arrays that are sorted in place as they were, or sorted."""

import itertools
import sys
from pathlib import Path

import numpy as np
import pytest

import clsort

PACKAGE = str(Path(clsort.__file__).parent)


def interrupted_at(step, call):
    """Runs the call, and raises KeyboardInterrupt at that line or return. Returns whether it got so far."""
    steps = itertools.count()

    def trace(frame, event, _):
        if not frame.f_code.co_filename.startswith(PACKAGE):
            return None
        # Python swallows what a finaliser or a generator that is being closed raises.
        if event in ("line", "return") and frame.f_code.co_name not in ("__del__", "<genexpr>") and next(steps) == step:
            raise KeyboardInterrupt
        return trace

    sys.settrace(trace)
    try:
        call()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(None)
    return False


def check_every_step(fresh, call, read):
    table = fresh()
    before = read(table)
    call(table)
    after = read(table)
    assert before != after
    for step in itertools.count():
        table = fresh()
        reached = interrupted_at(step, lambda: call(table))  # noqa: B023
        assert read(table) in (before, after), f"at step {step}"
        if not reached:
            assert step > 20
            return


def pairs(keys, values, **more):
    clsort.sort_pairs(keys, values, in_place=True, **more)


NUMBERS = np.random.default_rng(1).integers(2, 99, (6, 6))
ANYWHERE = {
    "rows": lambda t: pairs(t[0], t[1]),
    "columns": lambda t: pairs(t[:, 0], t[:, 1]),
    "two arrays of keys": lambda t: pairs((t[0], t[1]), t[2:, :].T, offsets=[0, 5, 6]),
    "the first axis": lambda t: pairs(t[:3], t[3:], axis=0),
    "reversed into itself": lambda t: clsort.sort(t[0][::-1], out=t[0]),
    "a column": lambda t: clsort.sort(t[:, 0], out=t[:, 0], live_count=5),
}
ON_THE_HOST = {
    "times": lambda t: clsort.sort(t.view("M8[s]"), out=t.view("M8[s]")),
    "times with values": lambda t: pairs(t[0].view("M8[s]"), t[1]),
    "the other byte order": lambda t: pairs(t[0].view(">i8"), t[1]),
    "truths": lambda t: pairs(t[0].view(bool), t[1].view("u1")),
}


@pytest.mark.parametrize("name", [*ANYWHERE, *ON_THE_HOST])
def test_in_host_memory(name):
    check_every_step(NUMBERS.copy, {**ANYWHERE, **ON_THE_HOST}[name], np.ndarray.tolist)


@pytest.mark.parametrize("name", ANYWHERE)
def test_on_a_device(name):
    cl = pytest.importorskip("pyopencl")
    to_device = pytest.importorskip("pyopencl.array").to_device
    queue = cl.CommandQueue(cl.Context(cl.get_platforms()[-1].get_devices()[:1]))
    check_every_step(lambda: to_device(queue, NUMBERS), ANYWHERE[name], lambda table: table.get().tolist())
