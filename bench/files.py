#!/usr/bin/env python3
"""Times `clsort sort` on large files, as a whole process, beside GNU sort and NumPy."""

import argparse
import filecmp
import math
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

NUMPY_SORT = "import sys, numpy; a = numpy.load(sys.argv[1]); a.sort(); numpy.save(sys.argv[2], a)"
BATCH = 100_000


@dataclass
class Case:
    name: str
    suffix: str
    rows: int
    make: Callable[[Path, int], None]
    flags: list[str]
    peer_name: str
    peer: Callable[[Path, Path], list[str]]


def write_integers(path: Path, rows: int) -> None:
    random = np.random.default_rng(1)
    with path.open("w") as file:
        for start in range(0, rows, BATCH):
            keys = random.integers(-(2**31), 2**31, min(BATCH, rows - start))
            file.write("".join(f"{key}\n" for key in keys.tolist()))


def write_orders(path: Path, rows: int) -> None:
    """Five columns and no header, which `sort` would move. The fourth is a price."""
    random = np.random.default_rng(1)
    cities = ["Oslo", "Lima", "Nairobi", "Osaka", "Toronto", "Buenos Aires"]
    with path.open("w") as file:
        for start in range(0, rows, BATCH):
            draws = random.integers(0, 10**9, min(BATCH, rows - start)).tolist()
            file.writelines(
                f"{start + i},{cities[n % 6]},2024-{n % 12 + 1:02}-{n % 28 + 1:02},{n / 1000:.2f},{n % 97}\n"
                for i, n in enumerate(draws)
            )


def write_array(path: Path, rows: int) -> None:
    np.save(path, np.random.default_rng(1).integers(-(2**31), 2**31, rows, dtype=np.int32))


def system_sort(*flags: str) -> Callable[[Path, Path], list[str]]:
    return lambda source, target: ["sort", *flags, str(source), "-o", str(target)]


def numpy_sort(source: Path, target: Path) -> list[str]:
    return [sys.executable, "-c", NUMPY_SORT, str(source), str(target)]


CASES = [
    Case("lines", ".txt", 10_000_000, write_integers, [], "sort -n", system_sort("-n")),
    Case("csv", ".csv", 5_000_000, write_orders, ["-c", "4"], "sort -s", system_sort("-s", "-t,", "-k4,4n")),
    Case("npy", ".npy", 2**26, write_array, [], f"NumPy {np.__version__}", numpy_sort),
]


def run(command: list[str], target: Path) -> float:
    """Seconds, with no earlier output to replace or to flush."""
    target.unlink(missing_ok=True)
    os.sync()
    start = time.perf_counter()
    subprocess.run(command, check=True, env={**os.environ, "LC_ALL": "C"})
    return time.perf_counter() - start


def peak_bytes(command: list[str]) -> int:
    """From a small process of its own: a child's peak starts at the size of its parent."""
    probe = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return 1024 * int(subprocess.check_output([sys.executable, "-c", probe, *command]))


def measure(case: Case, rows: int, clsort: list[str], folder: Path, repeats: int, alone: bool) -> str:
    source, ours, theirs = (folder / (name + case.suffix) for name in ("input", "ours", "theirs"))
    command = [*clsort, str(source), *case.flags, "-o", str(ours)]
    # A small file warms the kernel cache, and then shows the runtime's own memory.
    case.make(source, 70_000)
    run(command, ours)
    runtime = peak_bytes(command)

    case.make(source, rows)
    run(command, ours)
    pairs = [
        (run(command, ours), math.nan if alone else run(case.peer(source, theirs), theirs)) for _ in range(repeats)
    ]
    if not alone and not filecmp.cmp(ours, theirs, shallow=False):
        sys.exit(f"{case.name}: the result differs from that of {case.peer_name}")
    own, peer = (statistics.median(times) for times in zip(*pairs, strict=True))
    size = source.stat().st_size
    extra, bound = peak_bytes(command) - runtime, 2.5 * size + 32 * rows
    return (
        f"{case.name:<6}{rows:>11}{size / 2**20:>9.0f}{own:>10.3f}{peer:>9.3f}{peer / own:>7.1f}"
        f"{extra / 2**20:>10.0f}{bound / 2**20:>11.0f}  {case.peer_name}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clsort", help="the program")
    parser.add_argument("--flags", default="", help="further flags for it, such as '-t cpu'")
    parser.add_argument("--scale", default="1", help="multiples of the standard sizes, such as 0.1,1")
    parser.add_argument("--repeat", type=int, default=5, help="timed runs of each side, of which the median counts")
    parser.add_argument("--only", choices=[case.name for case in CASES])
    parser.add_argument("--alone", action="store_true", help="run no peer, and so check no result")
    arguments = parser.parse_args()
    clsort = [arguments.clsort, "sort", *shlex.split(arguments.flags)]
    print("case         rows      MiB  clsort s   peer s  ratio  peak MiB  bound MiB  peer")
    for case in CASES:
        for scale in arguments.scale.split(",") if arguments.only in (None, case.name) else []:
            with tempfile.TemporaryDirectory() as folder:
                rows = round(case.rows * float(scale))
                print(measure(case, rows, clsort, Path(folder), arguments.repeat, arguments.alone), flush=True)


if __name__ == "__main__":
    main()
