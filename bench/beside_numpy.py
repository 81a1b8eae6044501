#!/usr/bin/env python3
"""Times the Python package beside NumPy on a grid of jobs, keys, layouts and sizes, and prints the worst cells first.

Each timed call gets keys that neither side has seen, and one result of each cell is compared.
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

import numpy as np
from grid_jobs import JOBS
from grid_keys import KINDS, KINDS_IN_ALL_LAYOUTS, LAYOUTS, Random

import clsort

SIZES = [10, 30, 300, 3000, 90_000, 3_000_000, 2**24]


class Cell(NamedTuple):
    job: str
    kind: str
    layout: str
    size: int

    def __str__(self) -> str:
        return f"{self.job} {self.kind} {self.layout} {self.size}"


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


def cells(sizes: Sequence[int]) -> Iterator[Cell]:
    dtypes = {kind: draw(np.random.default_rng(0), 1).dtype.kind for kind, draw in KINDS.items()}
    for size, job, kind, layout in itertools.product(sizes, JOBS, KINDS, LAYOUTS):
        has_shape = size >= LAYOUTS[layout].least and (JOBS[job].has_axis or LAYOUTS[layout].axis is None)
        if has_shape and dtypes[kind] in JOBS[job].dtypes and (layout == "plain" or kind in KINDS_IN_ALL_LAYOUTS):
            yield Cell(job, kind, layout, size)


def microseconds_each(call: Callable[..., Any], batch: Sequence[tuple[Any, ...]]) -> float:
    start = time.perf_counter()
    for given in batch:
        call(*given)
    return 1e6 * (time.perf_counter() - start) / len(batch)


def measure(cell: Cell, repeats: int, random: Random) -> Timing:
    job, layout = JOBS[cell.job], LAYOUTS[cell.layout]

    def fresh() -> tuple[Any, ...]:
        return job.arguments(layout.arrange(KINDS[cell.kind](random, cell.size)), layout.axis or 0, random)

    given = fresh()
    if not job.agree(given, job.ours(*given), job.theirs(*given)):
        sys.exit(f"{cell}: the result differs from NumPy's")
    ours: list[float] = []
    theirs: list[float] = []
    sides = [(job.ours, ours), (job.theirs, theirs)]
    while len(ours) < repeats and sum(ours + theirs) < 1e6:
        # A batch outlasts the clock's own cost, and stays in the cache. The sides take turns to meet it first.
        batch = [fresh() for _ in range(min(10_000 // cell.size + 1, 30))]
        for call, times in sides:
            times.append(microseconds_each(call, batch))
        sides.reverse()
    return Timing(cell, statistics.median(ours), statistics.median(theirs))


def print_means(title: str, timings: Sequence[Timing], group_of: Callable[[Cell], object]) -> None:
    print(f"\n{title:<20}{'cells':>7}{'losses':>8}{'mean':>8}{'worst':>8}")
    for name in dict.fromkeys(group_of(each.cell) for each in timings):
        group = [each for each in timings if group_of(each.cell) == name]
        ratios, losses = [each.ratio for each in group], sum(each.loses for each in group)
        print(f"{name!s:<20}{len(group):>7}{losses:>8}{statistics.geometric_mean(ratios):>8.2f}{min(ratios):>8.2f}")


def report(timings: Sequence[Timing], worst: int) -> None:
    print(f"NumPy {np.__version__}, clsort on {clsort.thread_count()} threads")
    print("A ratio is NumPy's time over clsort's, and a mean is geometric. A loss takes over 10% and 1 µs longer.")
    print(f"\n{'cell':<56}{'clsort µs':>12}{'NumPy µs':>12}{'ratio':>8}")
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
    parser.add_argument("--only", default="", help="a pattern for cells, which read as 'sort int16 plain 3000'")
    parser.add_argument("--repeat", type=int, default=6, help="timings of each side; fewer once they take a second")
    parser.add_argument("--worst", type=int, default=30, help="how many cells to print")
    parser.add_argument("--csv", type=Path, help="also write every cell to this file")
    arguments = parser.parse_args()
    chosen = [cell for cell in cells(arguments.sizes) if re.search(arguments.only, str(cell))]
    if not chosen or min(arguments.sizes) < 10 or arguments.repeat < 1:
        parser.error("no cell matches, a size is below 10, or there is no repeat")
    random = np.random.default_rng(1)
    timings = [measure(cell, arguments.repeat, random) for cell in chosen]
    report(timings, arguments.worst)
    if arguments.csv:
        with arguments.csv.open("w", newline="") as file:
            rows = [(*each.cell, each.ours, each.theirs) for each in timings]
            csv.writer(file).writerows([(*Cell._fields, "clsort_us", "numpy_us"), *rows])


if __name__ == "__main__":
    main()
