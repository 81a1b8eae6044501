#!/usr/bin/env python3
"""Runs tests of SciPy and scikit-learn, with clsort's functions in the place of those that they call in NumPy."""

import re
import sys
from collections import Counter

import numpy as np
import pytest
from numpy_suite import NAMES, REFUSALS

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


def in_place_of(ours, theirs, calls):
    """NumPy keeps its own calls, and clsort's, and the types that clsort does not sort."""

    def call(*arguments, **keywords):
        if not sys._getframe(1).f_globals["__name__"].startswith(("numpy.", "clsort.")):
            try:
                result = ours(*arguments, **keywords)
                calls[theirs.__name__] += 1
                return result
            except TypeError as error:
                if not any(re.fullmatch(words, f"TypeError: {error}") for words in REFUSALS.values()):
                    raise
                calls["left to NumPy"] += 1
        return theirs(*arguments, **keywords)

    call.__wrapped__, call.__name__, call.__doc__ = theirs, theirs.__name__, theirs.__doc__
    return call


def main():
    calls, faults = Counter(), []
    for name in NAMES:
        setattr(np, name, in_place_of(getattr(clsort, name), getattr(np, name), calls))
    for module, choice in CHOICES.items():
        before = calls.total() - calls["left to NumPy"]
        flags = ["-c", "/dev/null", "-q", "--tb=short", "-p", "no:cacheprovider", "--disable-warnings"]
        if (status := pytest.main([*flags, "--pyargs", module, "-k", choice])) != pytest.ExitCode.OK:
            faults.append(f"{module} did not pass: {status!r}")
        if calls.total() - calls["left to NumPy"] == before:
            faults.append(f"{module} never called clsort.")
    faults += [f"No test called clsort.{name}." for name in NEEDED if not calls[name]]
    print(f"Calls: {dict(calls)}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
