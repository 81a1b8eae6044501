#!/usr/bin/env python3
"""What a call costs through pyopencl, when it is the same as the last and when it differs."""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array
import pyopencl.tools

import clsort

CELLS = 1 << 18


def run(queue: cl.CommandQueue, count: int, repeats: int) -> None:
    random = np.random.default_rng(1)
    room = count + count // 50
    host_cells = random.integers(0, CELLS, room, np.uint32)
    pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(queue))
    cells = pyopencl.array.to_device(queue, host_cells, pool)
    positions = pyopencl.array.to_device(queue, np.arange(4 * room, dtype=np.uint32).reshape(room, 4), pool)
    kept_order, kept_cells = clsort.argsort(cells[:count]), clsort.sort(cells[:count])
    nothing = cl.Kernel(cl.Program(queue.context, "kernel void nothing() {}").build(), "nothing")

    def frame(keys: Any) -> tuple[Any, Any]:
        order = clsort.argsort(keys)
        return clsort.dense_starts(clsort.gather(keys, order), CELLS), clsort.gather(positions, order)

    works: list[tuple[str, bool, Callable[[Any], Any]]] = [
        ("an empty kernel", False, lambda _: cl.enqueue_nd_range_kernel(queue, nothing, (1,), (1,))),
        ("argsort, changing count", True, clsort.argsort),
        ("argsort", False, clsort.argsort),
        ("dense starts", False, lambda _: clsort.dense_starts(kept_cells, CELLS)),
        ("gather", False, lambda _: clsort.gather(positions, kept_order)),
        ("frame", False, frame),
        ("frame, changing count", True, frame),
    ]
    for name, changes, work in works:
        host, whole = [], []
        for _ in range(repeats):
            keys = cells[: int(random.integers(2 * count - room, room + 1)) if changes else count]
            start = time.perf_counter()
            result = work(keys)
            host.append(time.perf_counter() - start)
            queue.finish()
            whole.append(time.perf_counter() - start)
        print(f"{name:<28}{count:>10}{1e6 * statistics.median(host):>10.1f}{1e6 * statistics.median(whole):>10.1f}")

    order = np.argsort(host_cells[: keys.size], kind="stable")
    starts = np.searchsorted(host_cells[order], np.arange(CELLS + 1))
    if not (np.array_equal(result[0].get(), starts) and np.array_equal(result[1].get()[:, 0], 4 * order)):
        sys.exit("the last frame gave a wrong result")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="PYOPENCL_CTX chooses the device.")
    parser.add_argument("--counts", type=int, nargs="+", default=[20_000, 300_000, 6_000_000])
    parser.add_argument("--repeat", type=int, default=300)
    arguments = parser.parse_args()
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    print(f"{queue.device.name}\n{'median µs':<28}{'keys':>10}{'host':>10}{'whole':>10}")
    for count in arguments.counts:
        run(queue, count, arguments.repeat)


if __name__ == "__main__":
    main()
