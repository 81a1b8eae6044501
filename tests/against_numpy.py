"""NumPy must load what `clsort sort` writes, and agree with it. The argument is the program."""

import io
import itertools
import subprocess
import sys
import unittest

import numpy as np

CLSORT = sys.argv.pop(1)
RANDOM = np.random.default_rng(1)


def clsort(array, *flags, version=None):
    given = io.BytesIO()
    np.lib.format.write_array(given, array, version)
    done = subprocess.run([CLSORT, "sort", *flags], input=given.getvalue(), capture_output=True, check=False)
    return np.load(io.BytesIO(done.stdout)) if done.returncode == 0 else (done.returncode, done.stderr.decode())


def random_array(shape, dtype, order="C"):
    return np.array(RANDOM.integers(-100, 100, shape) * 1.25).astype(int).astype(dtype, order=order)


class AgainstNumpy(unittest.TestCase):
    def assert_same(self, result, expected):
        self.assertIsInstance(result, np.ndarray, result)
        self.assertEqual((result.dtype, result.shape), (expected.dtype, expected.shape))
        np.testing.assert_array_equal(result, expected)

    def test_every_type_byte_order_and_version(self):
        codes = ["i1", "u1", "i2", "u2", "f2", "i4", "u4", "f4", "i8", "u8", "f8"]
        for turn, (code, order) in enumerate(itertools.product(codes, "<>")):
            array = random_array(300, order + code)
            if code[0] == "f":
                array[[5, 50, 70]] = np.nan, -np.inf, np.inf
            self.assert_same(clsort(array, version=(1 + turn % 3, 0)), np.sort(array))

    def test_every_axis_in_both_orders(self):
        for order, axis in itertools.product("CF", [0, 1, 2, -2]):
            array = random_array((37, 50, 3), ">i4", order)
            result = clsort(array, f"--axis={axis}", "--verify")
            self.assert_same(result, np.sort(array, axis))
            self.assertEqual(result.flags.f_contiguous, order == "F")
            self.assert_same(clsort(array, "--axis", str(axis), "--argsort"), np.argsort(array, axis, kind="stable"))
            first = np.argsort(-array, axis, kind="stable").take(range(2), axis)
            flags = ["--axis", str(axis), "-r", "--top", "2"]
            self.assert_same(clsort(array, *flags, "--argsort"), first)
            self.assert_same(clsort(array, *flags), np.take_along_axis(array, first, axis))

    def test_odd_shapes(self):
        for shape in [(0,), (3, 0), (0, 3), (1, 20000), (20000, 1), (1, 1, 1), (2,) * 12]:
            array = random_array(shape, "i4")
            for axis in (0, -1):
                self.assert_same(clsort(array, "--axis", str(axis)), np.sort(array, axis))
                first = np.argsort(array, axis, kind="stable").take(range(min(5, shape[axis])), axis)
                self.assert_same(clsort(array, "--axis", str(axis), "--argsort", "--top", "5", "--verify"), first)

    def test_more_than_the_device_may_hold(self):
        array = random_array((3, 700000), "i4")
        self.assert_same(clsort(array, "--device-memory", "2M"), np.sort(array))

    def test_refusals(self):
        for array, flags, words in [
            (np.array([1, "a"], object), [], "pickled"),
            (np.zeros(2, [("a", "i4")]), [], "structured"),
            (np.array(5), [], "no dimensions"),
            (np.zeros((2, 2)), ["--axis", "2"], "there is no axis 2"),
            (np.zeros((2, 2), "i4"), ["-a", "bitonic", "--argsort"], "bitonic sorts one range"),
        ]:
            status, message = clsort(array, *flags)
            self.assertEqual(status, 2)
            self.assertIn(words, message)


if __name__ == "__main__":
    unittest.main()
