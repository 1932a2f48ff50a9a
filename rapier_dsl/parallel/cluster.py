"""Workers behind a Dask scheduler, which gives a lost worker's items to the others."""

import logging
import pickle
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import lru_cache, partial
from typing import Any

from rapier_dsl.parallel.pool import WorkerError, become_worker

try:
    import distributed
    from distributed.comm.addressing import get_address_host_port
except ImportError:
    raise WorkerError("--scheduler needs Dask: pip install distributed") from None


CONNECT_SECONDS = 10
SECONDS_WITHOUT_WORKERS = 30

# A worker's threads share the function, and with it caches that are not made for sharing.
_one_at_a_time = threading.Lock()


class Cluster[Item, Answer]:
    def __init__(self, function: Callable[[Item], Answer], address: str) -> None:
        self._address = address
        connect: Any = distributed.Client
        try:
            # A client that fails on the form of its address hangs as it is cleaned up.
            get_address_host_port(address)
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise WorkerError(f"No Dask scheduler answers at {address}: {error}") from None
        self.size = max(2, len(self._client.nthreads()))
        # A task, unlike scattered data, can be run again when the workers that held it are lost.
        self._function = self._client.submit(bytes, pickle.dumps(function), pure=False)

    def submit(self, item: Item) -> Callable[[], Answer]:
        try:
            # Pickled here, since Dask would search a list or a tuple for tasks to run.
            future = self._client.submit(_apply, self._function, pickle.dumps(item), pure=False)
        except (CancelledError, RuntimeError) as error:
            raise self._lost(error) from None
        return partial(self._answer, future)

    def close(self) -> None:
        # After losing its scheduler, the client logs a traceback of the reconnection that this cuts short.
        silenced = logging.root.manager.disable
        logging.disable(logging.ERROR)
        try:
            self._client.close()
        finally:
            logging.disable(silenced)

    def _answer(self, future: Any) -> Any:
        last_staffed = time.monotonic()
        try:
            while not self._finishes_soon(future):
                if self._client.nthreads():
                    last_staffed = time.monotonic()
                elif time.monotonic() - last_staffed > SECONDS_WITHOUT_WORKERS:
                    raise self._lost(f"it has had no workers for {SECONDS_WITHOUT_WORKERS} seconds")
            return pickle.loads(future.result())
        except (distributed.KilledWorker, CancelledError, OSError) as error:
            raise self._lost(error) from None

    @staticmethod
    def _finishes_soon(future: Any) -> bool:
        try:
            future.exception(timeout=1)
        except TimeoutError:
            return False
        return True

    def _lost(self, reason: object) -> WorkerError:
        return WorkerError(f"The Dask cluster at {self._address} did not finish the work: {reason}")


_unpickled = lru_cache(maxsize=1)(pickle.loads)


def _apply(function: bytes, item: bytes) -> bytes:
    become_worker()
    with _one_at_a_time:
        return pickle.dumps(_unpickled(function)(pickle.loads(item)))
