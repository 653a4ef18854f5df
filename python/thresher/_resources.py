"""The threads, memory and disk that a call may use."""

import operator
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple


class Resources(NamedTuple):
    """Zero and empty stand for the command's defaults."""

    threads: int = 0
    memory: bytes = b""
    temp_dir: bytes = b""


_chosen: ContextVar[Resources] = ContextVar("thresher.resources")
_DEFAULTS = Resources()


def current() -> Resources:
    chosen = _chosen.get(_DEFAULTS)
    # joblib sets this in its workers, so that together they ask for no more than the cores.
    if not chosen.threads and (limit := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return chosen._replace(threads=int(limit))
    return chosen


@contextmanager
def resources(
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    temp_dir: str | os.PathLike[str] | None = None,
) -> Iterator[None]:
    """Limits the calls that this thread makes inside a `with` block. No result depends on it.

    Parameters
    ----------
    threads : int, optional
        By default `OMP_NUM_THREADS`, or else the cores available.
    memory : int or str, optional
        A ceiling on a call's working memory, such as "512M". Beyond it the call spills to disk.
        By default half of what is free, up to 4G.
    temp_dir : path, optional
        Where to spill. By default `TMPDIR`, or else /var/tmp.
    """
    changes: dict[str, Any] = {}
    if threads is not None:
        if operator.index(threads) < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        changes["threads"] = operator.index(threads)
    if memory is not None:
        changes["memory"] = str(memory).encode()
    if temp_dir is not None:
        changes["temp_dir"] = os.fsencode(temp_dir)
    token = _chosen.set(_chosen.get(_DEFAULTS)._replace(**changes))
    try:
        yield
    finally:
        _chosen.reset(token)
