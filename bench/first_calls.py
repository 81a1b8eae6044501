#!/usr/bin/env python3
"""Times the first call of a new process, with every cache empty: the Python package beside NumPy."""

import argparse
import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time

import numpy as np
import numpy.ma  # NumPy would import this within its first median or unique, and imports are not timed.


def first_call(module: str, name: str, dtype: str, size: int) -> None:
    """Prints the call's milliseconds, after checking its result."""
    function = getattr(importlib.import_module(module), name)
    random = np.random.default_rng(1)
    integers = np.dtype(dtype).kind != "f"
    keys = (random.integers(0, np.iinfo(dtype).max, size) if integers else random.normal(size=size)).astype(dtype)
    start = time.perf_counter()
    result = function(keys)
    milliseconds = 1e3 * (time.perf_counter() - start)
    if module == "clsort":
        expected = np.argsort(keys, kind="stable") if name == "argsort" else getattr(np, name)(keys)
        # NumPy rounds a median of floats twice.
        if not (np.allclose if name == "median" else np.array_equal)(result, expected):
            sys.exit(f"{name} of {size} {dtype} differs from NumPy's")
    print(milliseconds)


def in_new_process(module: str, name: str, dtype: str, size: int) -> float:
    with tempfile.TemporaryDirectory() as empty:
        caches = dict.fromkeys(["XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"], empty)
        command = [sys.executable, "-B", __file__, "--call", module, name, dtype, str(size)]
        return float(subprocess.check_output(command, env=os.environ | caches))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--functions", nargs="+", default=["sort", "argsort", "median", "unique"])
    parser.add_argument("--dtypes", nargs="+", default=["int32", "float64"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[2**18, 2**22])
    parser.add_argument("--repeat", type=int, default=5, help="processes for each side")
    parser.add_argument("--call", nargs=4, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.call:
        module, name, dtype, size = arguments.call
        first_call(module, name, dtype, int(size))
        return
    print(f"NumPy {np.__version__}")
    print("function dtype          size   clsort ms    NumPy ms   ratio")
    for size in arguments.sizes:
        for name in arguments.functions:
            for dtype in arguments.dtypes:
                own, other = (
                    statistics.median(in_new_process(module, name, dtype, size) for _ in range(arguments.repeat))
                    for module in ("clsort", "numpy")
                )
                print(f"{name:<9}{dtype:<9}{size:>10}{own:>12.2f}{other:>12.2f}{other / own:>8.2f}", flush=True)


if __name__ == "__main__":
    main()
