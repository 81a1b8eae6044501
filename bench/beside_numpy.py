#!/usr/bin/env python3
"""Times the Python package beside NumPy, on the same host arrays, and checks each result."""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import clsort

STEPS = ["search", "search-sorted", "starts", "reduce", "scan"]


def microseconds(call: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(1e6 * (time.perf_counter() - start))
    return statistics.median(times)


Pair = tuple[Callable[[], Any], Callable[[], Any]]


def drawn(dtype: str, size: int, seed: int = 1) -> Any:
    random = np.random.default_rng(seed)
    integers = np.dtype(dtype).kind != "f"
    return (random.integers(0, np.iinfo(dtype).max, size) if integers else random.normal(size=size)).astype(dtype)


def shared_name(name: str, dtype: str, size: int) -> Pair:
    keys = drawn(dtype, size)
    # The array that comes first has many ties, or the other would hardly count.
    given = (keys, (drawn("int32", size, 2) % 1000).astype(dtype)) if name == "lexsort" else keys
    more = [0.95] if name == "quantile" else []
    return partial(getattr(clsort, name), given, *more), partial(getattr(np, name), given, *more)


def step(name: str, dtype: str, size: int) -> Pair:
    """NumPy's side is the quickest way that we know to write each."""
    numbers = drawn(dtype, size)
    if name == "scan":
        return lambda: clsort.scan(numbers, inclusive=True, dtype=dtype)[0], lambda: np.cumsum(numbers, dtype=dtype)
    if name.startswith("search"):
        keys, queries = np.sort(drawn(dtype, size, 2)), np.sort(numbers) if name == "search-sorted" else numbers
        return partial(clsort.searchsorted, keys, queries), partial(np.searchsorted, keys, queries)
    possible = size // 4 + 1
    cells = np.sort(drawn("int32", size, 2) % possible)
    if name == "starts":
        counted = partial(np.bincount, cells, minlength=possible)
        return lambda: clsort.dense_starts(cells, possible)[1:], lambda: counted().cumsum()

    def reduce_at() -> Any:
        starts = np.flatnonzero(np.append(True, cells[1:] != cells[:-1]))
        return cells[starts], np.add.reduceat(numbers, starts, dtype=dtype)

    return lambda: clsort.reduce_by_key(cells, numbers, dtype=dtype)[1], lambda: reduce_at()[1]


def compare(name: str, dtype: str, size: int, repeats: int) -> str:
    ours, theirs = (step if name in STEPS else shared_name)(name, dtype, size)
    results = [ours(), theirs()]
    if name == "argsort":
        # NumPy's default argsort is its quickest, and is not stable.
        results = [drawn(dtype, size)[each] for each in results]
    # NumPy rounds a quantile twice, and adds floats in another order.
    if name in ("median", "quantile") or (name in STEPS and results[0].dtype.kind == "f"):
        agree = np.allclose(results[0], results[1], atol=1e-3 * abs(results[1]).max() if name in STEPS else 0)
    else:
        agree = np.array_equal(results[0], results[1])
    if not agree:
        sys.exit(f"{name} of {size} {dtype} differs from NumPy's")
    path = clsort.last_path()
    own, other = (microseconds(each, repeats if size > 10000 else 2001) for each in (ours, theirs))
    return f"{name:<14}{dtype:<9}{size:>10}{own:>12.1f}{other:>12.1f}{other / own:>8.2f}  {path}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--functions", nargs="+", default=["sort", "argsort", "lexsort", "unique", "median", "quantile", *STEPS]
    )
    parser.add_argument("--dtypes", nargs="+", default=["int32", "float32", "int64", "float64"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 2**24])
    parser.add_argument("--repeat", type=int, default=3, help="timed calls of each side, for large arrays")
    arguments = parser.parse_args()
    print(f"NumPy {np.__version__}, {clsort.Sorter().device_name}")
    print("function      dtype          size   clsort µs    NumPy µs   ratio  path")
    for size in arguments.sizes:
        for name in arguments.functions:
            for dtype in arguments.dtypes:
                print(compare(name, dtype, size, arguments.repeat), flush=True)


if __name__ == "__main__":
    main()
