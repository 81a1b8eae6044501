#!/usr/bin/env python3
"""Runs NumPy's own tests of the functions that clsort shares with it, with clsort's put in their place."""

import contextlib
import io
import re
import sys
from collections import Counter

import numpy as np
import pytest

import clsort
from clsort._numpy import NAMES

# Each choice must have tests that call clsort, and tests that pass.
CHOICES = {
    "lib.tests.test_function_base": ["TestMedian", "TestQuantile", "TestPercentile"],
    "lib.tests.test_nanfunctions": ["Median", "Quantile", "Percentile"],
    "lib.tests.test_arraysetops": ["TestUnique"],
    "_core.tests.test_multiarray": ["TestLexsort", "TestMethods and sort", "TestMethods and partition"],
}
WORDING = r"AssertionError: Regex pattern did not match\..*"
# Each of these tests must fail so, unless this NumPy lacks it.
DIFFERENCES = {
    "TestPercentile::test_nan_q": WORDING + "'percentiles must be from 0 to 100'",
    "TestUnique::test_unique_axis_float_raises_typeerror": WORDING + "'float' object cannot be interpreted as an .*",
    "TestUnique::test_unique_masked": "TypeError: clsort would ignore the mask of a masked array: .*",
    "TestMedian::test_object": "TypeError: objects have no order beside a NaN.*",
    "TestQuantile::test_quantile_gh_29003_Fraction": r"AssertionError: .* isinstance\(np.float64\(2.0\), Fraction\)",
    # It wants `kind` and `stable` refused together.
    "TestMethods::test_argsort": "AssertionError: ValueError not raised",
    # NumPy's functions call a subclass's own methods.
    "TestMethods::test_descending_kwarg_forwarding[sort]": "AttributeError: .* has no attribute 'kwargs'",
    "TestMethods::test_descending_kwarg_forwarding[argsort]": "AttributeError: .* has no attribute 'kwargs'",
    # It wants the keys between the kth ones in the order that the array's own method leaves.
    "TestMethods::test_partition_iterative": r"AssertionError: .* ACTUAL: array\(\[\[ 0,  1,  2,  3,  4,  5,  6, .*",
}


def in_tests(ours, theirs, calls):
    """Only the tests' own calls go to clsort, for both libraries call these functions themselves."""

    def call(*arguments, **keywords):
        if not re.search(r"(^|\.)test_|\.testing\.|^unittest", sys._getframe(1).f_globals["__name__"]):
            return theirs(*arguments, **keywords)
        calls[theirs.__name__] += 1
        return ours(*arguments, **keywords)

    call.__wrapped__ = theirs
    call.__name__ = theirs.__name__
    return call


def first_error(error):
    """A test that awaits a warning answers a refusal with an error of its own."""
    if isinstance(error, pytest.fail.Exception) and error.__context__:
        error = error.__context__
    return f"{type(error).__name__}: {error}"


class Tally:
    def __init__(self):
        self.outcomes = Counter()
        self.calls = Counter()
        self.faults = []

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call):
        report = yield
        name = report.nodeid.partition("::")[2]
        if report.failed:
            error = first_error(call.excinfo.value) if call.excinfo else ""
            is_known = name in DIFFERENCES and re.fullmatch(DIFFERENCES[name], error, re.DOTALL)
            self.outcomes["known differences" if is_known else "failed"] += 1
            if not is_known:
                self.faults.append(f"{name} failed:\n{report.longreprtext}")
        elif report.when == "call" and report.passed:
            self.outcomes["passed"] += 1
            if name in DIFFERENCES:
                self.faults.append(f"{name} passes, so it needs no excuse.")
        return report

    def run(self, module, choice):
        passed, calls = self.outcomes["passed"], self.calls.total()
        flags = ["-c", "/dev/null", "-qq", "--tb=short", "-p", "no:cacheprovider", "-W", "ignore::UserWarning"]
        with contextlib.redirect_stdout(io.StringIO()) as said, contextlib.redirect_stderr(said):
            status = pytest.main([*flags, "--pyargs", f"numpy.{module}", "-k", choice], [self])
        if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED) or self.outcomes["passed"] == passed:
            self.faults.append(
                f"{choice} of {module} did not run, or had no passes ({status!r}):\n{said.getvalue()[-2000:]}"
            )
        elif self.calls.total() == calls:
            self.faults.append(f"{choice} of {module} never called clsort.")


def main():
    tally = Tally()
    for name in NAMES:
        setattr(np, name, in_tests(getattr(clsort, name), getattr(np, name), tally.calls))
    np.lib._arraysetops_impl.unique = np.unique
    for module, choices in CHOICES.items():
        for choice in choices:
            tally.run(module, choice)
    tally.faults += [f"No test called clsort.{name}." for name in NAMES if not tally.calls[name]]
    print(f"NumPy {np.__version__}'s tests: {dict(tally.outcomes)}")
    sys.exit("\n".join(tally.faults) or None)


if __name__ == "__main__":
    main()
