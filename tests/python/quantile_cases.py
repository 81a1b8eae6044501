"""Quantiles that are hard to get right, for the host and for devices."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

INF = float("inf")
TENS = [10, 20, 30, 40, 50]

KNOWN_QUANTILES = [
    ([-20000, 20000], "i2", 0.5, 0),
    ([-(2**31), -(2**31), 5, 7], "i4", 0.5, -1073741821.5),
    ([-100, 100], "i1", 0.25, -50),
    ([1, 2, INF], "f4", [0.5, 0.75, 1], [2, INF, INF]),
    ([-3e38, 3e38], "f4", [0.5, 0], [0, float(np.float32(-3e38))]),
    ([-1e308, 1e308], "f8", [0.5, 0], [0, -1e308]),
    ([2**60 + 1, 2**60 + 3], "i8", 1, 2**60 + 3),
    (TENS, "i8", Fraction(1, 2), 30),
    (TENS, "i8", Decimal("0.75"), 40),
    (TENS, "i8", np.array([0.5, Fraction(3, 4), np.float32(1)], object), [30, 40, 50]),
    ([-1, 2], "f8", Fraction(1, 3), 0),
    (range(70000), "f4", np.float16(0.5), 34999.5),
    ([*range(10), 1e30], "f8", 0.9, 9),
    ([*range(10), 1e30], "f8", np.linspace(0, 0.9, 10), list(range(10))),
    (
        [*range(10), 1e30],
        "f8",
        [np.float32(0.9), np.longdouble(9) / 10, np.float16(0.9), np.array(0.9, "f4")],
        [9, 9, 9, 9],
    ),
    (range(-3, 8), "f8", 0.3, 0),
    ([-3, 7], "f8", 0.3, 0),
    ([-1, 2], "f8", 1 / 3, 0),
    ([-123456789, 876543211], "i8", 0.123456789, 0),
    ([0, 1], "f8", 1 - 2**-53, 1 - 2**-53),
    (TENS, "i8", np.full((1, 2, 1), 0.25), [[[20], [20]]]),
]

METHODS = [
    *(
        "linear",
        "lower",
        "higher",
        "nearest",
        "midpoint",
        "inverted_cdf",
        "averaged_inverted_cdf",
        "closest_observation",
    ),
    *("interpolated_inverted_cdf", "hazen", "weibull", "median_unbiased", "normal_unbiased"),
]

HARD_FRACTIONS = [0.0, 0.5, 0.25, 0.1, 1 - 2**-53, 1e-40, 5e-324, Fraction(1, 3), Fraction(2**400 + 1, 2**401)]

# Each is a q, and the share that it was made from.
short = st.fractions(0, 1, max_denominator=300)
rounded = st.tuples(st.sampled_from([float, np.float64, np.float32]), short).map(lambda a: (a[0](float(a[1])), a[1]))
typed = (st.sampled_from(HARD_FRACTIONS[:7]) | st.decimals(0, 1, places=9).map(float)).map(
    lambda q: (q, Fraction(repr(q)))
)
exact = st.sampled_from(HARD_FRACTIONS[7:]) | st.fractions(0, 1) | st.decimals(0, 1, places=3) | st.integers(0, 1)
one_q = rounded | typed | exact.map(lambda q: (q, Fraction(q)))
any_q = one_q | st.lists(one_q, min_size=1, max_size=4).map(lambda pairs: tuple(map(list, zip(*pairs, strict=True))))
methods = st.sampled_from(METHODS)


def neighbours_of_any_bits(dtype):
    """Rows of two keys: unrelated, a few steps apart, and of opposite signs."""
    random = np.random.default_rng(1)
    size = np.dtype(dtype).itemsize
    bits = np.frombuffer(random.bytes(2400 * size), f"u{size}").reshape(-1, 2).copy()
    bits[400:, 1] = bits[400:, 0] + random.integers(0, 9, 800, bits.dtype)
    bits[800:, 1] ^= bits.dtype.type(1 << 8 * size - 1)
    ordinary = (random.normal(size=(400, 2)) * 100).astype(dtype)
    return np.concatenate([bits.view(dtype), ordinary])
