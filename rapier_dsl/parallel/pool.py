"""What local processes and a Dask cluster have in common."""

import threading
from collections.abc import Callable
from typing import Protocol

from rapier_dsl.errors import RapierError

_thread = threading.local()


class WorkerError(RapierError):
    """Work was lost with the process or the cluster that had it."""


class Pool[Item, Answer](Protocol):
    """Workers that all apply one function."""

    size: int

    def submit(self, item: Item) -> Callable[[], Answer]:
        """Start on an item. The call returned waits for its answer."""

    def close(self) -> None:
        """Abandon whatever is unfinished."""


def become_worker() -> None:
    _thread.is_worker = True


def inside_worker() -> bool:
    return getattr(_thread, "is_worker", False)
