#!/usr/bin/env python3
"""Times the host's jobs on a grid of keys, layouts and sizes, and prints the worst cells first.

The peer is NumPy for the Python package, and vqsort or the standard library for C++. Each timed call gets keys that
neither side has seen, and the results of each cell are compared.
"""

import argparse
import csv
import itertools
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import grid_cpp
import numpy as np
from grid_jobs import JOBS
from grid_keys import KINDS, KINDS_IN_ALL_LAYOUTS, LAYOUTS, Random

import clsort

SIZES = [10, 30, 300, 3000, 90_000, 3_000_000, 2**24 - 5]


class Cell(NamedTuple):
    interface: str
    job: str
    kind: str
    layout: str
    size: int

    def __str__(self) -> str:
        return f"{self.interface} {self.job} {self.kind} {self.layout} {self.size}"


class Timing(NamedTuple):
    """In microseconds."""

    cell: Cell
    ours: float
    theirs: float

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    @property
    def loses(self) -> bool:
        return self.ours > max(1.1 * self.theirs, self.theirs + 1)


def cells(sizes: Sequence[int], with_cpp: bool) -> Iterator[Cell]:
    dtypes = {kind: draw(np.random.default_rng(0), 1).dtype for kind, draw in KINDS.items()}
    for size, job, kind, layout in itertools.product(sizes, JOBS, KINDS, LAYOUTS):
        has_shape = size >= LAYOUTS[layout].least and (layout == "plain" or kind in KINDS_IN_ALL_LAYOUTS)
        if has_shape and dtypes[kind].kind in JOBS[job].dtypes and (JOBS[job].has_axis or LAYOUTS[layout].axis is None):
            yield Cell("python", job, kind, layout, size)
        if has_shape and with_cpp and grid_cpp.takes(job, kind, dtypes[kind], layout):
            yield Cell("c++", job, kind, layout, size)


def microseconds_each(call: Callable[..., Any], batch: Sequence[tuple[Any, ...]]) -> float:
    start = time.perf_counter()
    for given in batch:
        call(*given)
    return 1e6 * (time.perf_counter() - start) / len(batch)


def python_times(cell: Cell, batch: Sequence[Any], turn: int, random: Random) -> tuple[float, float] | None:
    """By clsort and by NumPy. None if their results differ."""
    job = JOBS[cell.job]
    calls = [job.arguments(keys, LAYOUTS[cell.layout].axis or 0, random) for keys in batch]
    if turn == 0 and not job.agree(calls[0], job.ours(*calls[0]), job.theirs(*calls[0])):
        return None
    way = 1 if turn % 2 else -1
    ours, theirs = [microseconds_each(side, calls) for side in (job.ours, job.theirs)[::way]][::way]
    return ours, theirs


def measure(cell: Cell, repeats: int, random: Random, cpp: grid_cpp.Timer | None) -> Timing:
    """The sides take turns to meet the keys first. Turn 0 warms them up, and counts only if it takes a second."""
    found: list[tuple[float, float]] = []
    while len(found) <= repeats and sum(map(sum, found)) < 1e6:
        # A batch outlasts the clock's own cost, and stays in the cache.
        copies = min(10_000 // cell.size + 1, 30) if found else 1
        batch = [LAYOUTS[cell.layout].arrange(KINDS[cell.kind](random, cell.size)) for _ in range(copies)]
        if cpp and cell.interface == "c++":
            times = cpp.times(cell.job, batch, len(found) % 2 == 1)
        else:
            times = python_times(cell, batch, len(found), random)
        if times is None:
            sys.exit(f"{cell}: the result differs from the peer's")
        found.append(times)
    return Timing(cell, *map(statistics.median, zip(*(found[1:] or found), strict=True)))


def print_means(title: str, timings: Sequence[Timing], group_of: Callable[[Cell], object]) -> None:
    print(f"\n{title:<20}{'cells':>7}{'losses':>8}{'mean':>8}{'worst':>8}")
    for name in dict.fromkeys(group_of(each.cell) for each in timings):
        group = [each for each in timings if group_of(each.cell) == name]
        ratios, losses = [each.ratio for each in group], sum(each.loses for each in group)
        print(f"{name!s:<20}{len(group):>7}{losses:>8}{statistics.geometric_mean(ratios):>8.2f}{min(ratios):>8.2f}")


def report(timings: Sequence[Timing], peer: str, worst: int) -> None:
    print(f"\n{timings[0].cell.interface}, on {clsort.thread_count()} threads, beside {peer}")
    print(f"\n{'cell':<56}{'clsort µs':>12}{'peer µs':>12}{'ratio':>8}")
    for each in sorted(timings, key=lambda each: each.ratio)[:worst]:
        print(f"{each.cell!s:<56}{each.ours:>12.1f}{each.theirs:>12.1f}{each.ratio:>8.3f}")
    print_means("job", timings, lambda cell: cell.job)
    print_means("keys", timings, lambda cell: cell.kind)
    print_means("layout", timings, lambda cell: cell.layout)
    print_means("size", timings, lambda cell: cell.size)
    print_means("", timings, lambda _: "all")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES, help="of 10 keys or more")
    parser.add_argument("--only", default="", help="a pattern for cells, which read as 'c++ sort int16 plain 30'")
    parser.add_argument("--repeat", type=int, default=6, help="timings of each side; fewer once they take a second")
    parser.add_argument("--worst", type=int, default=30, help="how many cells to print")
    parser.add_argument("--csv", type=Path, help="also write every cell to this file")
    parser.add_argument("--cpp", type=Path, help="libclsort-grid.so, which ./dev bench builds, for the cells of C++")
    arguments = parser.parse_args()
    cpp = grid_cpp.Timer(arguments.cpp) if arguments.cpp else None
    chosen = [cell for cell in cells(arguments.sizes, bool(cpp)) if re.search(arguments.only, str(cell))]
    if not chosen or min(arguments.sizes) < 10 or arguments.repeat < 1:
        parser.error("no cell matches, a size is below 10, or there is no repeat")
    random = np.random.default_rng(1)
    timings = [measure(cell, arguments.repeat, random, cpp) for cell in chosen]
    print("A ratio is the peer's time over clsort's, and a mean is geometric. A loss takes over 10% and 1 µs longer.")
    for interface, peer in (("python", f"NumPy {np.__version__}"), ("c++", cpp.peer if cpp else "")):
        if own := [each for each in timings if each.cell.interface == interface]:
            report(own, peer, arguments.worst)
    if arguments.csv:
        with arguments.csv.open("w", newline="") as file:
            rows = [(*each.cell, each.ours, each.theirs) for each in timings]
            csv.writer(file).writerows([(*Cell._fields, "clsort_us", "peer_us"), *rows])


if __name__ == "__main__":
    main()
