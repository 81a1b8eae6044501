#!/usr/bin/env python3
"""Runs tests of SciPy and scikit-learn, with clsort's functions in the place of those that they call in NumPy."""

import sys
from collections import Counter

import pytest

import clsort

CHOICES = {
    "scipy.stats.tests.test_rank": "",
    "scipy.stats.tests.test_quantile": "",
    "scipy.stats.tests.test_stats": "Scoreatpercentile or PercentileOfScore or IQR or MedianAbs or Trim or Spearman",
    "sklearn.preprocessing.tests.test_discretization": "",
    "sklearn.preprocessing.tests.test_data": "quantile or robust",
    "sklearn.metrics.tests.test_ranking": "",
}
# The suites must reach these.
NEEDED = ["sort", "argsort", "searchsorted", "unique", "median", "nanmedian", "percentile", "nanpercentile"]


def counted(name, calls):
    ours = getattr(clsort.Sorter, name)

    def call(*arguments, **keywords):
        result = ours(*arguments, **keywords)
        calls[name] += 1
        return result

    return call


def main():
    calls, faults = Counter(), []
    type("Counting", (clsort.Sorter,), {name: counted(name, calls) for name in NEEDED})().patch_numpy()
    for module, choice in CHOICES.items():
        before = calls.total()
        flags = ["-c", "/dev/null", "-q", "--tb=short", "-p", "no:cacheprovider", "--disable-warnings"]
        if (status := pytest.main([*flags, "--pyargs", module, "-k", choice])) != pytest.ExitCode.OK:
            faults.append(f"{module} did not pass: {status!r}")
        if calls.total() == before:
            faults.append(f"{module} never called clsort.")
    faults += [f"No test called clsort.{name}." for name in NEEDED if not calls[name]]
    print(f"Calls: {dict(calls)}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
