#!/usr/bin/env python3
"""Times `clsort sort` on large files, as a whole process, beside GNU sort, DuckDB, Polars and NumPy."""

import argparse
import filecmp
import importlib.util
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

BATCH = 100_000
NUMPY = "import sys, numpy; a = numpy.load(sys.argv[1]); a.sort(); numpy.save(sys.argv[2], a)"
# Neither is asked to be stable, which would cost them time.
DUCKDB = (
    "import sys, duckdb; duckdb.read_csv(sys.argv[1], header=False).order({!r}).write_csv(sys.argv[2], header=False)"
)
POLARS = (
    "import sys, polars; polars.scan_csv(sys.argv[1], has_header=False, new_columns={!r})"
    ".sort({!r}, descending={!r}).sink_csv(sys.argv[2], include_header=False)"
)


@dataclass
class Key:
    """A column, numbered from 1."""

    column: int
    text: bool = False
    descending: bool = False


@dataclass
class Case:
    name: str
    suffix: str
    rows: int
    make: Callable[[Path, int], None]
    keys: list[Key] = field(default_factory=list)
    capped: bool = False  # Each side may use a quarter of the file's size.


def write_integers(path: Path, rows: int) -> None:
    random = np.random.default_rng(1)
    with path.open("w") as file:
        for start in range(0, rows, BATCH):
            keys = random.integers(-(2**31), 2**31, min(BATCH, rows - start))
            file.write("".join(f"{key}\n" for key in keys.tolist()))


def write_orders(path: Path, rows: int) -> None:
    """Five columns and no header, which `sort` would move. The second is one of 50,000 words; the fourth, a price."""
    random = np.random.default_rng(1)
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = ["".join(random.choice(letters, size)).title() for size in random.integers(4, 13, 50_000)]
    with path.open("w") as file:
        for start in range(0, rows, BATCH):
            draws = random.integers(0, 10**9, (min(BATCH, rows - start), 2)).tolist()
            file.writelines(
                f"{start + i},{words[w % len(words)]},2024-{n % 12 + 1:02}-{n % 28 + 1:02},{n / 1000:.2f},{n % 97}\n"
                for i, (n, w) in enumerate(draws)
            )


def write_links(path: Path, rows: int) -> None:
    """Lines that differ only after 60 bytes or more, and often not at all."""
    random = np.random.default_rng(1)
    with path.open("w") as file:
        for start in range(0, rows, BATCH):
            draws = random.integers(0, rows // 4 + 1, min(BATCH, rows - start)).tolist()
            file.writelines(f"https://example.org/{'archive/' * (5 + n % 3)}page-{n}\n" for n in draws)


def write_long_numbers(path: Path, rows: int) -> None:
    """They have 24 digits, and are nearly all equal as doubles."""
    keys = np.random.default_rng(1).integers(0, 10**7, rows).tolist()
    path.write_text("".join(f"12345678901234567{key:07}\n" for key in keys))


def write_flags(path: Path, rows: int) -> None:
    """One row differs from all the others, and no sample will draw it."""
    path.write_text("1\n" * (rows // 2) + "0\n" + "1\n" * (rows // 2))


def write_array(path: Path, rows: int) -> None:
    np.save(path, np.random.default_rng(1).integers(-(2**31), 2**31, rows, dtype=np.int32))


CASES = [
    Case("integers", ".txt", 10_000_000, write_integers, [Key(1)]),
    Case("price", ".csv", 5_000_000, write_orders, [Key(4)]),
    Case("word", ".csv", 5_000_000, write_orders, [Key(2, text=True)]),
    Case("word-price", ".csv", 5_000_000, write_orders, [Key(2, text=True), Key(4, descending=True)]),
    Case("capped-price", ".csv", 5_000_000, write_orders, [Key(4)], capped=True),
    Case("capped-word", ".csv", 5_000_000, write_orders, [Key(2, text=True)], capped=True),
    Case("links", ".txt", 1_000_000, write_links, [Key(1, text=True)]),
    Case("long-numbers", ".txt", 1_000_000, write_long_numbers, [Key(1)]),
    Case("rare", ".txt", 10_000_000, write_flags, [Key(1)]),
    Case("npy", ".npy", 2**26, write_array),
]


def peers(case: Case, source: Path, target: Path, cap: list[str]) -> dict[str, list[str]]:
    """The first one's result is the right one."""
    files = [str(source), str(target)]
    if not case.keys:
        return {"NumPy": [sys.executable, "-c", NUMPY, *files]}
    fields = [f"-k{key.column},{key.column}{'' if key.text else 'n'}{'r' * key.descending}" for key in case.keys]
    flags = ["-s", "-t,", *fields] if case.suffix == ".csv" else [] if case.keys[0].text else ["-n"]
    commands = {"sort": ["sort", *flags, *cap, str(source), "-o", str(target)]}
    # The other two have no cap to compare, and would round the long numbers.
    if case.capped or case.make is write_long_numbers:
        return commands
    order = ", ".join(f"column{key.column - 1}{' DESC' * key.descending}" for key in case.keys)
    names = [str(column + 1) for column in range(5 if case.suffix == ".csv" else 1)]
    scripts = {
        "DuckDB": DUCKDB.format(order),
        "Polars": POLARS.format(names, [str(key.column) for key in case.keys], [key.descending for key in case.keys]),
    }
    for name, script in scripts.items():
        if importlib.util.find_spec(name.lower()):
            commands[name] = [sys.executable, "-c", script, *files]
    return commands


def run(command: list[str], target: Path) -> float:
    """Seconds, with no earlier output to replace or to flush."""
    target.unlink(missing_ok=True)
    os.sync()
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env={**os.environ, "LC_ALL": "C"})
    return time.perf_counter() - start


def peak_bytes(command: list[str]) -> int:
    """From a small process of its own: a child's peak starts at the size of its parent."""
    probe = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return 1024 * int(subprocess.check_output([sys.executable, "-c", probe, *command]))


def measure(case: Case, source: Path, clsort: list[str], repeats: int, alone: bool) -> str:
    ours, theirs = (source.with_name(name + case.suffix) for name in ("ours", "theirs"))
    size = source.stat().st_size
    cap = ["-S", f"{max(size // 4, 2**20) // 1024}K"] if case.capped else []
    columns = [f"-c{key.column}{':desc' * key.descending}" for key in case.keys] if case.suffix == ".csv" else []
    command = [*clsort, str(source), *columns, "-o", str(ours), *cap]
    run(command, ours)

    others = {} if alone else peers(case, source, theirs, cap)
    times: dict[str, list[float]] = {name: [] for name in ["clsort", *others]}
    for _ in range(repeats):
        times["clsort"].append(run(command, ours))
        for name in reversed(others):
            times[name].append(run(others[name], theirs))
    if others and not filecmp.cmp(ours, theirs, shallow=False):
        sys.exit(f"{case.name}: the result differs from that of {next(iter(others))}")
    medians = {name: statistics.median(each) for name, each in times.items()}
    own = medians.pop("clsort")
    ratio = f"{min(medians.values()) / own:.2f}" if medians else ""
    listed = ", ".join(f"{name} {seconds:.2f}" for name, seconds in medians.items())
    peak = peak_bytes(command)
    return f"{case.name:<13}{size / 2**20:>6.0f}{own:>10.3f}{ratio:>7}{peak / 2**20:>10.0f}  {listed}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clsort", help="the program")
    parser.add_argument("--flags", default="", help="further flags for it, such as '-t cpu'")
    parser.add_argument("--scale", default="1", help="multiples of the standard sizes, such as 0.1,1")
    parser.add_argument("--repeat", type=int, default=5, help="timed runs of each side, of which the median counts")
    parser.add_argument("--only", nargs="+", choices=[case.name for case in CASES])
    parser.add_argument("--alone", action="store_true", help="run no peer, and so check no result")
    arguments = parser.parse_args()
    clsort = [arguments.clsort, "sort", *shlex.split(arguments.flags)]
    print("case            MiB  clsort s  ratio  peak MiB  peers, s")
    for scale in arguments.scale.split(","):
        with tempfile.TemporaryDirectory() as folder:
            made = None
            for case in (case for case in CASES if not arguments.only or case.name in arguments.only):
                source = Path(folder) / f"input{case.suffix}"
                if case.make is not made:
                    made = case.make
                    made(source, round(case.rows * float(scale)))
                print(measure(case, source, clsort, arguments.repeat, arguments.alone), flush=True)


if __name__ == "__main__":
    main()
