#!/usr/bin/env python3
"""Times the Python package beside NumPy, on the same host arrays, and checks each result."""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np

import clsort


def microseconds(call: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(1e6 * (time.perf_counter() - start))
    return statistics.median(times)


def compare(name: str, dtype: str, size: int, repeats: int) -> str:
    random = np.random.default_rng(1)
    integers = np.dtype(dtype).kind != "f"
    keys = (random.integers(0, np.iinfo(dtype).max, size) if integers else random.normal(size=size)).astype(dtype)
    # The array that comes first has many ties, or the other would hardly count.
    given = (keys, random.integers(0, 1000, size).astype(dtype)) if name == "lexsort" else keys
    more = [0.95] if name == "quantile" else []
    ours, theirs = (partial(getattr(module, name), given, *more) for module in (clsort, np))
    # NumPy's default argsort is its quickest, and is not stable.
    # NumPy also rounds a quantile twice.
    agree = np.allclose if name in ("median", "quantile") else np.array_equal
    if not agree(*(keys[each()] if name == "argsort" else each() for each in (ours, theirs))):
        sys.exit(f"{name} of {size} {dtype} differs from NumPy's")
    path = clsort.last_path()
    own, other = (microseconds(each, repeats if size > 10000 else 2001) for each in (ours, theirs))
    return f"{name:<9}{dtype:<9}{size:>10}{own:>12.1f}{other:>12.1f}{other / own:>8.2f}  {path}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--functions", nargs="+", default=["sort", "argsort", "lexsort", "unique", "median", "quantile"]
    )
    parser.add_argument("--dtypes", nargs="+", default=["int32", "float32", "int64", "float64"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 2**24])
    parser.add_argument("--repeat", type=int, default=3, help="timed calls of each side, for large arrays")
    arguments = parser.parse_args()
    print(f"NumPy {np.__version__}, {clsort.Sorter().device_name}")
    print("function dtype          size   clsort µs    NumPy µs   ratio  path")
    for size in arguments.sizes:
        for name in arguments.functions:
            for dtype in arguments.dtypes:
                print(compare(name, dtype, size, arguments.repeat), flush=True)


if __name__ == "__main__":
    main()
