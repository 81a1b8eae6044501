"""What the library keeps for the process, or for each of its threads."""

import operator

from . import _core


def last_path() -> str:
    """How this thread's latest job ran, such as "host" or "radix"."""
    return _core.last_path()


def last_algorithm() -> str:
    """What ran on that path, such as "resident" or "top-by-sort + sample"."""
    return _core.last_algorithm()


def last_path_reason() -> str:
    """A line for each faster path that failed."""
    return _core.last_path_reason()


def limit_threads(most: int) -> None:
    """Limits the host's threads for each job, in the whole process. 0 restores the default."""
    if operator.index(most) < 0:
        raise ValueError(f"the limit is {most}, and a number of threads is not negative")
    _core.limit_threads(min(most, 2**32 - 1))


def thread_count() -> int:
    """How many of the host's threads a job may use, with the caller's."""
    return _core.thread_count()
