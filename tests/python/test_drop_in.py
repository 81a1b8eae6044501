"""What goes to NumPy, and clsort in NumPy's place."""

import inspect
import pickle

import numpy as np
import pytest

import clsort

pd = pytest.importorskip("pandas")

WORDS = np.array(["pear", "fig", "apple", "fig"])
OTHERS = [
    WORDS,
    WORDS.astype("S"),
    WORDS.astype(object),
    WORDS.tolist(),
    pd.Series(WORDS),
    [2**70, 0.5, -1, 0.5],
    np.array([2 + 1j, 1, 2 - 1j, 1]),
    np.array([3, 1, 2, 1], np.longdouble),
    np.array([(2, 1), (1, 5), (2, 0), (1, 5)], "i4,f4"),
]


@pytest.mark.parametrize("keys", OTHERS, ids=lambda keys: f"{type(keys).__name__}-{np.asarray(keys).dtype}")
def test_numpy_gets_what_clsort_does_not_sort(keys):
    ordered = np.sort(keys)
    assert clsort.sort(keys).tolist() == ordered.tolist()
    assert clsort.argsort(keys).tolist() == np.argsort(np.asarray(keys), kind="stable").tolist()
    assert clsort.lexsort((keys, [1, 0, 0, 1])).tolist() == np.lexsort((keys, [1, 0, 0, 1])).tolist()
    assert clsort.partition(keys, 2)[2] == ordered[2] == np.asarray(keys)[clsort.argpartition(keys, 2)[2]]
    assert clsort.searchsorted(ordered, keys, "right").tolist() == np.searchsorted(ordered, keys, "right").tolist()
    assert sorted(clsort.unique(keys, return_counts=True)[1]) == [1, 1, 2]


def test_an_argsort_by_numpy_is_stable_too():
    keys = np.tile(WORDS, 100)
    assert np.array_equal(clsort.argsort(keys, -1, "quicksort"), np.argsort(keys, kind="stable"))


def test_fields_and_other_numbers():
    assert clsort.sort(OTHERS[-1], order="f1")["f1"].tolist() == [0, 1, 5, 5]
    assert clsort.argsort(OTHERS[-1], order="f1").tolist() == [2, 0, 1, 3]
    assert clsort.median(np.array([1 + 1j, 3 + 3j])) == 2 + 2j
    assert clsort.nanquantile(np.array([1, 3, np.nan], np.longdouble), 0.5) == 2


@pytest.mark.skipif("weights" not in inspect.signature(np.quantile).parameters, reason="NumPy 1 has no weights")
def test_weights():
    assert clsort.percentile([1, 2, 3], 50, method="inverted_cdf", weights=[1, 1, 9]) == 3
    with pytest.raises(TypeError, match="mask"):
        clsort.quantile(np.ma.array([1, 2], mask=[0, 1]), 1, method="inverted_cdf", weights=[1, 1])


def test_words_that_would_lose_their_order_do_not_go_to_numpy():
    sizes = pd.Series(pd.Categorical(["small", "large"], ["small", "large"], ordered=True))
    for call in (clsort.sort, clsort.unique, lambda keys: clsort.lexsort((pd.Series(["a", "b"], dtype=object), keys))):
        with pytest.raises(TypeError, match="lose their order"):
            call(sizes)
    with pytest.raises(TypeError, match="lose their order"):
        clsort.sort(sizes.to_frame(), axis=0)
    assert clsort.argsort(sizes.cat.reorder_categories(["large", "small"])).tolist() == [1, 0]


def test_keywords_that_numpy_lacks_are_not_dropped():
    for keywords in ({"out": WORDS.copy()}, {"offsets": [0, 2, 4]}, {"live_count": 2}):
        with pytest.raises(TypeError, match=next(iter(keywords))):
            clsort.sort(WORDS, **keywords)


def test_keywords_of_newer_numpy():
    keys = np.array([3, np.nan, 1, 2])
    assert clsort.top_k(keys, 2, mode="smallest", sorted=False)[1].tolist() == [2, 3]
    assert clsort.top_k(keys, 2, axis=0, mode="largest")[1].tolist() == [0, 3]
    assert clsort.partition(keys, 1, descending=True)[1] == 2
    assert clsort.argpartition(keys, 0, descending=True)[0] == 0


def test_a_patch_comes_and_goes():
    before = dict(vars(np))
    sorter = clsort.Sorter(type="all")
    with pytest.raises(KeyError), sorter.patch_numpy():
        clsort.sort([2, 1])
        with clsort.patch_numpy():
            pass
        assert np.sort([3, 1, 2]).tolist() == [1, 2, 3]
        assert clsort.last_path() != "host"
        raise KeyError
    assert all(vars(np)[name] is function for name, function in before.items())
    patch = clsort.patch_numpy()
    assert np.median is not before["median"]
    patch.close()
    assert np.median is before["median"]


def test_a_patch_leaves_the_rest_to_numpy():
    class Lazy:
        def __array_function__(self, function, types, arguments, keywords):
            return table[function]

    with clsort.patch_numpy():
        table = {np.sort: "its own"}
        assert np.sort(Lazy()) == "its own"
        assert np.sort(np.ma.array([3, 1, 2], mask=[0, 1, 0])).tolist() == [2, 3, None]
        assert np.sort(WORDS)[0] == "apple"
        assert np.sort([2**60 + 1, 0.5]).tolist() == [0.5, 2**60]
        assert pickle.loads(pickle.dumps(np.unique)) is np.unique
        assert "axis" in inspect.signature(np.sort).parameters
        with pytest.raises(ValueError, match="Percentiles must be in the range"):
            np.percentile([1, 2], 101)


@pytest.mark.parametrize("name", ["median", "nanmedian"])
def test_a_patch_does_not_call_itself_for_no_keys(name):
    with clsort.patch_numpy(), pytest.warns(RuntimeWarning):
        assert np.isnan(getattr(np, name)(np.zeros(0)))


@pytest.mark.parametrize("axis", [0, 1, 2])
@pytest.mark.parametrize("turn", [(0, 1, 2), (2, 1, 0), (1, 0, 2)])
def test_under_a_patch_results_lie_as_numpys_do(axis, turn):
    keys = np.random.default_rng(1).random((3, 4, 5)).transpose(turn)
    calls = [
        lambda: np.sort(keys, axis),
        lambda: np.sort(keys, axis, None, None),
        lambda: np.partition(keys, 1, axis=axis),
        lambda: np.argsort(keys, axis),
        lambda: np.argpartition(keys, 1, axis),
        lambda: np.lexsort((keys, keys), axis),
    ]
    expected = [call().strides for call in calls]
    with clsort.patch_numpy():
        assert [call().strides for call in calls] == expected
