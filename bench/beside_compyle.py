#!/usr/bin/env python3
"""Times compyle with its own sort and with clsort's, and checks that the results are the same.

It needs examples/ on PYTHONPATH. PYOPENCL_CTX chooses the device.
"""

import argparse
import importlib
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from typing import Any

import compyle.array as carr
import compyle_clsort
import numpy as np
from compyle.config import get_config
from compyle.opencl import get_queue

# What to time, and how to fetch what it has made.
Work = tuple[Callable[[], object], Callable[[], list[Any]]]


def sorting(size: int, dtypes: list[str], bits: int) -> Work:
    random = np.random.default_rng(1)
    arrays = [carr.wrap_array(random.integers(0, 2**bits, size).astype(each), backend="opencl") for each in dtypes]

    def sort() -> Any:
        return carr.sort_by_keys(arrays, key_bits=bits, backend="opencl")

    return sort, lambda: [each.get() for each in sort()]


def simulating(size: int) -> Work:
    """One step of the molecular dynamics that comes with compyle, by the calls that its solve() makes."""
    solver = importlib.import_module("md_nnps").MDNNPSSolver(size, init_T=1.0, backend="opencl")
    with redirect_stdout(StringIO()):
        solver.solve(0.02, 0.02)
    state = [getattr(solver, name) for name in ("x", "y", "vx", "vy", "fx", "fy", "pe")]
    box, cells = (solver.xmin, solver.xmax, solver.ymin, solver.ymax, solver.m, 0.02), solver.nnps

    def step() -> None:
        solver.step1(*state, *box, cells.nbr_starts, cells.nbr_lengths, cells.nbrs)
        cells.build()
        cells.get_neighbors()
        solver.step2(*state, *box, cells.nbr_starts, cells.nbr_lengths, cells.nbrs)

    return step, lambda: [each.get() for each in (*state, cells.sorted_indices)]


def measure(prepare: Callable[[], Work], repeats: int) -> tuple[float, list[Any]]:
    run, fetch = prepare()
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        run()
        get_queue().finish()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times[1:]), fetch()


def check_argsort() -> None:
    """compyle's own has no OpenCL backend to compare with."""
    keys = carr.wrap_array(np.array([5, 1, 5, 0], "i4"), backend="opencl")
    order = compyle_clsort.argsort(keys)
    if (order.get().tolist(), keys.get().tolist()) != ([3, 1, 0, 2], [0, 1, 5, 5]):
        sys.exit("argsort is wrong")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=2**20)
    parser.add_argument("--repeat", type=int, default=9)
    parser.add_argument("--simulation", default="/usr/share/doc/python3-compyle/examples/molecular_dynamics")
    arguments = parser.parse_args()
    sys.path.append(arguments.simulation)
    get_config().use_double = True
    check_argsort()
    print(f"{get_queue().device.name}, {arguments.size} elements")
    print(f"{'work':<40}{'clsort ms':>12}{'compyle ms':>12}{'ratio':>8}")
    for name, prepare in {
        "sort, 18-bit keys and indices": partial(sorting, arguments.size, ["i4", "i4"], 18),
        "sort, 30-bit keys and two arrays": partial(sorting, arguments.size, ["i8", "i4", "f8"], 30),
        "a step of the simulation": partial(simulating, arguments.size),
    }.items():
        compyle_clsort.uninstall()
        other, expected = measure(prepare, arguments.repeat)
        compyle_clsort.install()
        own, results = measure(prepare, arguments.repeat)
        if not all(map(np.array_equal, results, expected)):
            sys.exit(f"{name}: the results differ")
        print(f"{name:<40}{own:>12.2f}{other:>12.2f}{other / own:>8.2f}", flush=True)


if __name__ == "__main__":
    main()
