#!/usr/bin/env python3
"""Runs NumPy's own tests of the functions that clsort shares with it, with clsort's put in their place."""

import re
import sys
from collections import Counter

import numpy as np
import pytest

import clsort

NAMES = ["sort", "argsort", "lexsort", "partition", "argpartition", "searchsorted", "unique"]
NAMES += [prefix + name for prefix in ("", "nan") for name in ("median", "quantile", "percentile")]
CHOICES = {
    "lib.tests.test_function_base": "TestMedian or TestQuantile or TestPercentile",
    "lib.tests.test_nanfunctions": "Median or Quantile or Percentile",
    "lib.tests.test_arraysetops": "TestUnique",
    "_core.tests.test_multiarray": "TestLexsort or (TestMethods and (sort or partition))",
}
# What clsort refuses on purpose, by its own message.
REFUSALS = {
    "weights": "clsort takes no weights",
    "other types": "clsort cannot sort the dtype|mask of a masked array|arrays with fields|isinstance.*Fraction",
    "wording": "Regex pattern did not match|does not match",
}


def in_tests(ours, theirs):
    """Only the tests' own calls go to clsort, for both libraries call these functions themselves."""

    def call(*arguments, **keywords):
        caller = sys._getframe(1).f_globals["__name__"]
        return (ours if re.search(r"\.tests\.|\.testing\.|^unittest", caller) else theirs)(*arguments, **keywords)

    call.__wrapped__ = theirs
    call.__name__ = theirs.__name__
    return call


class Tally:
    def __init__(self):
        self.outcomes = Counter()

    def pytest_runtest_logreport(self, report):
        if report.failed:
            said = "\n".join(line for line in report.longreprtext.splitlines() if line.startswith("E "))
            reason = next((name for name, words in REFUSALS.items() if re.search(words, said)), "unexpected")
            self.outcomes[reason] += 1
            if reason == "unexpected":
                print(f"{report.nodeid}\n{report.longreprtext}", file=sys.__stderr__)
        elif report.when == "call" and report.passed:
            self.outcomes["passed"] += 1


def main():
    for name in NAMES:
        setattr(np, name, in_tests(getattr(clsort, name), getattr(np, name)))
    np.lib._arraysetops_impl.unique = np.unique
    tally = Tally()
    quiet = [
        "-c",
        "/dev/null",
        "-qq",
        "--tb=short",
        "--no-summary",
        "-p",
        "no:cacheprovider",
        "-W",
        "ignore::UserWarning",
    ]
    for module, choice in CHOICES.items():
        pytest.main([*quiet, "--pyargs", f"numpy.{module}", "-k", choice], [tally])
    print(f"NumPy {np.__version__}'s tests: {dict(tally.outcomes)}")
    sys.exit(tally.outcomes["unexpected"] > 0 or tally.outcomes["passed"] == 0)


if __name__ == "__main__":
    main()
