"""Strategies for awkward arrays, and NumPy's answers."""

import os

import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import clsort

# A long run draws new examples each time.
EXAMPLES = os.environ.get("CLSORT_TEST_EXAMPLES")
settings.register_profile(
    "clsort",
    derandomize=not EXAMPLES,
    max_examples=int(EXAMPLES or 150),
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("clsort")

NUMBERS = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]
DTYPES = ["?", *NUMBERS, "M8[ms]", "m8[D]"]
FLOATS = [0.0, -0.0, np.nan, -np.nan, np.inf, -np.inf, 1.0]
LAYOUTS = [
    lambda a: a,
    lambda a: a.copy("F"),
    lambda a: np.repeat(a, 2, -1)[..., ::2],
    lambda a: a[::-1].copy()[::-1],
    lambda a: a.astype(a.dtype.newbyteorder()),
    lambda a: np.frombuffer(b"." + a.tobytes(), a.dtype, a.size, 1).reshape(a.shape),  # Read-only, and not aligned.
]

shapes = hnp.array_shapes(min_dims=1, max_dims=3, min_side=0, max_side=7) | st.tuples(st.integers(0, 300))


@st.composite
def arrays(draw, dtypes=DTYPES, shape=shapes, layouts=LAYOUTS):
    dtype = np.dtype(draw(st.sampled_from(dtypes)))
    if dtype.kind in "Mm":
        extremes = st.sampled_from([-(2**63), 1 - 2**63, 2**63 - 1, 0])
        array = draw(hnp.arrays("i8", shape, elements=extremes | st.integers(-99, 99))).view(dtype)
    else:
        ties = st.sampled_from(FLOATS if dtype.kind == "f" else [0, 1]).map(dtype.type)
        array = draw(hnp.arrays(dtype, shape, elements=ties | hnp.from_dtype(dtype)))
    return draw(st.sampled_from(layouts))(array)


def axes(array):
    return st.none() | st.integers(-array.ndim, array.ndim - 1)


def sorters(array):
    """Each dtype costs the device some builds, so it gets those of 64 bits."""
    return [clsort, on_device] if array.itemsize == 8 else [clsort]


def places(array, descending):
    """Integers that sort as the keys should: NaNs last and equal, in both directions."""
    missing = array != array
    ranks = np.searchsorted(np.sort(array[~missing]), array)
    return np.where(missing, array.size, -ranks if descending else ranks)


def stable_order(array, axis, descending=False):
    return np.argsort(places(array, descending), axis, "stable")


def assert_equal(ours, theirs):
    assert (np.shape(ours), ours.dtype) == (np.shape(theirs), theirs.dtype)
    np.testing.assert_array_equal(ours, theirs)


def assert_same_bits(ours, theirs):
    assert (ours.shape, ours.dtype, ours.tobytes()) == (theirs.shape, theirs.dtype, theirs.tobytes())


on_device = clsort.Sorter(type="all")
