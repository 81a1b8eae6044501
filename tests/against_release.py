#!/usr/bin/env python3
"""Makes the same seeded calls on this tree's package and the last release's. CHANGELOG.md must list each difference.

The release is built once, in build/release. A folder that holds its package may be given instead.
"""

import os
import pickle
import subprocess
import sys
import warnings
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
from seeded_calls import CONTAINERS, SEEDS, Call

RELEASE = "930f4da"
ROOT = Path(__file__).resolve().parents[1]


def is_error(outcome):
    return isinstance(outcome, str)


def differs_in_values(old, new):
    return not (is_error(old) or is_error(new)) and [each[:2] for each in old] == [each[:2] for each in new]


def is_close(old, new, within):
    """Whether only values differ, by this share of the greatest."""
    if not differs_in_values(old, new):
        return False
    a, b = (np.array([value for each in side for value in each[2]], float) for side in (old, new))
    return np.allclose(a, b, 0, within * abs(a[np.isfinite(a)]).max(initial=0), equal_nan=True)


def has_rounded_q(call, old, new):
    """A result may move by the rounding of q, or to the next key if the method jumps."""
    q = np.ravel(call.options.get("q"))
    if q.dtype.kind != "f" or not differs_in_values(old, new):
        return False
    margin = 4 * np.finfo(q.dtype).eps
    meant = [
        [
            min(Fraction(float(each)) * Fraction(1 + way * float(margin)), 100 if "percent" in call.name else 1)
            for each in q
        ]
        for way in (-1, 1)
    ]
    low, high = (call.run(q=np.reshape(each, np.shape(call.options["q"])))[0].ravel() for each in meant)
    results = np.array(new[0][2], new[0][0])
    # Those two have the dtype for a list of q.
    low, high = low.astype(results.dtype), high.astype(results.dtype)
    return (((low <= results) & (results <= high)) | (low != low) | (high != high)).all()


def is_wide(numbers):
    return np.asarray(numbers).dtype.kind in "iu" and (abs(np.asarray(numbers, float)) > 2**53).any()


def parts_alike(call, old, new):
    """Whether the same keys lie at each kth place, and between those places."""
    if call.name != "partition" or not differs_in_values(old, new):
        return False
    axis, shape = call.options["axis"], old[0][1]
    edges = sorted({each % shape[axis] + step for each in np.ravel(call.options["kth"]) for step in (0, 1)})
    sides = (np.split(np.reshape(list(map(repr, side[0][2])), shape), edges, axis) for side in (old, new))
    return all(np.array_equal(np.sort(a, axis), np.sort(b, axis)) for a, b in zip(*sides, strict=True))


# Words of the changelog's newest section, and which differences they announce. Each must be needed.
LISTED = {
    "means the decimal or fraction that it was rounded from": has_rounded_q,
    "A quantile of bfloat16 keys is a `float32`": lambda call, old, new: (
        "q" in call.options and old[0][0] == "bfloat16" and new[0][0] == "float32"
    ),
    "Medians and quantiles of no keys": lambda call, old, new: (
        "keepdims" in call.options
        and call.keys.size == 0
        and (new == "IndexError" or (not is_error(new) and all(each is None or each != each for each in new[0][2])))
    ),
    "`partition` and `argpartition` select": parts_alike,
    "hand strings, objects, complex numbers and `weights=` to NumPy": lambda call, old, new: (
        old == "TypeError" and call.name in dir(np) and np.asarray(call.given()).dtype == object
    ),
    "Scans add floats in another order": lambda call, old, new: call.name == "scan" and is_close(old, new, 1e-6),
    "`searchsorted` compares exactly": lambda call, old, new: (
        call.name == "searchsorted"
        and (
            old in ("TypeError", "DTypePromotionError")
            or (differs_in_values(old, new) and (is_wide(call.keys) or is_wide(call.options["v"])))
        )
    ),
    "a timedelta among dates or numbers": lambda call, old, new: (
        new == "TypeError" and np.asarray(call.options.get("v")).dtype.kind == "m" != call.keys.dtype.kind
    ),
    "A container is refused only if": lambda call, old, new: (
        old == "TypeError"
        and call.container in ("masked", "nullable", "categorical", "list of Series", "frame with floats")
    ),
    "that would be rounded are refused in every container": lambda call, old, new: (
        new == "TypeError"
        and is_wide(call.keys)
        and call.container not in ("array", "Fortran", "strided", "swapped", "device")
    ),
}


def outcome_of(call):
    """The name of an error, or the dtype, shape and values of each result."""
    try:
        results = call.run()
    except Exception as error:
        return type(error).__name__.replace("ForNumPyError", "TypeError")
    arrays = [np.asarray(each) for each in (results if isinstance(results, tuple) else [results])]
    return [(each.dtype.name, each.shape, each.ravel().tolist()) for each in arrays]


def outcomes_with(package):
    environment = {**os.environ, "PYTHONPATH": str(package)}
    return pickle.loads(subprocess.check_output([sys.executable, "-B", __file__, "--outcomes"], env=environment))


def built_release():
    folder = ROOT / "build/release" / RELEASE
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(
        ["tar", "-xC", folder], input=subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE]), check=True
    )
    options = ["-DCLSORT_BUILD_PROGRAM=OFF", "-DCMAKE_BUILD_TYPE=None"]
    for step in (
        ["-S", ".", "-B", "build", *options],
        ["--build", "build", "--target", "clsort_python", "--parallel", "2"],
    ):
        subprocess.run(["cmake", *step], cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return folder / "build/package"


def main():
    before = outcomes_with(sys.argv[1] if len(sys.argv) > 1 else built_release())
    after = outcomes_with(os.environ["PYTHONPATH"])
    changelog = " ".join((ROOT / "CHANGELOG.md").read_text().split("\n## ")[1].split())
    faults = [f"CHANGELOG.md does not say: {words}" for words in LISTED if words not in changelog]
    tally = Counter()
    for seed, old, new in zip(SEEDS, before, after, strict=True):
        if repr(old) == repr(new):
            tally["refused alike" if is_error(old) else "the same"] += 1
        elif words := next((words for words, covers in LISTED.items() if covers(Call(seed), old, new)), None):
            tally[words] += 1
        else:
            faults.append(f"{Call(seed)}\n  gave {str(old)[:300]}\n  gives {str(new)[:300]}")
    faults += [f"No call needs the entry: {words}" for words in LISTED if not tally[words]]
    held = {call.container for call in map(Call, SEEDS[:1000]) if call.given() is not None}
    faults += [f"No keys came in the container {each}." for each in CONTAINERS if each not in held]
    if tally["the same"] < len(SEEDS) / 2:
        faults.append("Most calls have no result to compare.")
    print(f"Against {RELEASE}: {dict(tally)}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if sys.argv[1:] == ["--outcomes"]:
        sys.stdout.buffer.write(pickle.dumps([outcome_of(Call(seed)) for seed in SEEDS]))
    else:
        main()
