import os
from types import SimpleNamespace

# NumPy is the reference, and with these instructions version 2.5 sorts float16 wrongly. It reads this at its import.
os.environ["NPY_DISABLE_CPU_FEATURES"] = "AVX512_ICL"

import numpy as np
import pytest

import clsort
from keys import DTYPES, LAYOUTS, on_device


@pytest.fixture(scope="module", params=["host", "device", "queue"])
def way(request):
    """`put` takes an array to where the sorter works, and `get` brings it back. A device has few dtypes to build."""
    if request.param != "queue":
        sorter, dtypes = (clsort, DTYPES) if request.param == "host" else (on_device, ["f8", "M8[ms]"])
        return SimpleNamespace(sorter=sorter, dtypes=dtypes, layouts=LAYOUTS, put=lambda a: a, get=np.asarray)
    cl, cl_array = pytest.importorskip("pyopencl"), pytest.importorskip("pyopencl.array")
    queue = cl.CommandQueue(cl.Context(cl.get_platforms()[-1].get_devices()[:1]))
    return SimpleNamespace(
        sorter=clsort,
        dtypes=["f8", "i4"],
        layouts=LAYOUTS[:1],
        put=lambda a: cl_array.to_device(queue, a.copy()),
        get=lambda a: a.get(),
    )
