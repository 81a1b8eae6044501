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
    done, on_device = (
        subprocess.run([CLSORT, "sort", *flags, *device], input=given.getvalue(), capture_output=True, check=False)
        for device in ([], ["-t", "all"])
    )
    assert (done.returncode, done.stdout) == (on_device.returncode, on_device.stdout)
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

    def test_truth_values_and_times(self):
        flags = RANDOM.integers(0, 2, (4, 30)).astype(bool)
        self.assert_same(clsort(flags), np.sort(flags))
        for dtype in ["<M8[ns]", ">M8[D]", "<m8[s]"]:
            array = random_array(300, "i8").astype(dtype)
            array[[5, 50]] = array.dtype.type("NaT")
            self.assert_same(clsort(array), np.sort(array))
            self.assert_same(clsort(array, "--argsort"), np.argsort(array, kind="stable"))
            falling = np.sort(array)
            falling[:-2] = falling[-3::-1].copy()
            self.assert_same(clsort(array, "-r"), falling)

    def test_other_spellings_of_a_type(self):
        array = random_array(30, "<i4")
        given = io.BytesIO()
        np.save(given, array)
        for spelling in [b"'<i',   ", b"'int32',"]:
            respelled = given.getvalue().replace(b"'<i4', ", spelling).replace(b" \n", b"\n", 1)
            done = subprocess.run([CLSORT, "sort"], input=respelled, capture_output=True, check=True)
            self.assert_same(np.load(io.BytesIO(done.stdout)), np.sort(array))

    def test_more_than_the_memory_may_hold(self):
        for array in [random_array(500000, ">i4"), np.sort(RANDOM.integers(0, 2**31, 300000, "i4"))]:
            self.assert_same(clsort(array, "--memory", "1M", "-r"), np.sort(array)[::-1])
            self.assert_same(clsort(array, "--memory", "1M", "--top", "9"), np.sort(array)[:9])
            self.assert_same(clsort(array, "--memory", "1M", "--argsort"), np.argsort(array, kind="stable"))
            for memory in ["1M", "1G"]:
                keys, firsts = np.unique(array, return_index=True)
                self.assert_same(clsort(array, "--memory", memory, "-u"), keys)
                self.assert_same(clsort(array, "--memory", memory, "-u", "--argsort"), firsts)

    def test_check(self):
        array = np.sort(random_array((300, 500), "i4"), 0)
        for axis, status in [("0", 0), ("1", 1)]:
            given = io.BytesIO()
            np.save(given, array)
            command = [CLSORT, "sort", "--check", "--axis", axis]
            done = subprocess.run(command, input=given.getvalue(), capture_output=True, check=False)
            self.assertEqual((done.returncode, done.stdout), (status, b""))

    def test_refusals(self):
        for array, flags, words in [
            (np.array([1, "a"], object), [], "pickled"),
            (np.zeros(2, [("a", "i4")]), [], "structured"),
            (np.array(5), [], "no dimensions"),
            (np.zeros((2, 2)), ["-u"], "one dimension"),
            (np.zeros((500, 500)), ["--memory", "1M"], "several dimensions"),
            (np.zeros((2, 2)), ["--axis", "2"], "there is no axis 2"),
            (np.zeros((2, 2), "i4"), ["-a", "bitonic", "--argsort"], "bitonic sorts one range"),
        ]:
            status, message = clsort(array, *flags)
            self.assertEqual(status, 2)
            self.assertIn(words, message)


if __name__ == "__main__":
    unittest.main()
