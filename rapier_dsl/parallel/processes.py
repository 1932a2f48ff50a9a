"""Workers on this machine.

Each has a pipe of its own. ProcessPoolExecutor's workers share one, and it waits for ever
when one of them is killed halfway through sending an answer.
"""

import gc
import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

from rapier_dsl.parallel.pool import WorkerError, become_worker

_UNCAUGHT_ERROR = 1
_SECONDS_TO_END = 5


class Processes[Item, Answer]:
    def __init__(self, function: Callable[[Item], Answer], size: int) -> None:
        self.size = size
        pickled = pickle.dumps(function)
        self._workers = [_Worker(pickled) for _ in range(size)]
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size)

    def submit(self, item: Item) -> Callable[[], Answer]:
        return self._threads.submit(self._ask_idle_worker, item).result

    def close(self) -> None:
        for worker in self._workers:
            worker.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.process.join()
            worker.pipe.close()

    def _ask_idle_worker(self, item: Item) -> Any:
        worker = self._idle.get()
        try:
            return worker.ask(item)
        finally:
            self._idle.put(worker)


class _Worker:
    """It gets the function with its first item, so that all workers load theirs at the same time."""

    def __init__(self, pickled_function: bytes) -> None:
        self._unsent: bytes | None = pickled_function
        self.pipe, far_end = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=_serve, args=(far_end, gc.get_threshold()), daemon=True)
        self.process.start()
        far_end.close()

    def ask(self, item: Any) -> Any:
        try:
            if self._unsent is not None:
                self.pipe.send_bytes(self._unsent)
                self._unsent = None
            self.pipe.send_bytes(pickle.dumps(item))
            answer, error = self.pipe.recv()
        except EOFError, OSError:
            raise self._ending() from None
        if error is not None:
            raise error
        return answer

    def _ending(self) -> WorkerError:
        self.process.join(_SECONDS_TO_END)
        if self.process.exitcode == _UNCAUGHT_ERROR:
            return WorkerError(
                f"Worker process {self.process.pid} failed, with the error above. Workers import the script "
                'that starts them, so it must be a file, and do its work under `if __name__ == "__main__":`.'
            )
        return WorkerError(
            f"Worker process {self.process.pid} was killed before it finished. "
            "If the machine ran out of memory, use fewer --jobs."
        )


def _serve(pipe: Connection, gc_thresholds: tuple[int, int, int]) -> None:
    # Ctrl-C reaches every process on the terminal; the parent alone answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.set_threshold(*gc_thresholds)
    become_worker()
    try:
        function = pickle.loads(pipe.recv_bytes())
        while True:
            pipe.send(_attempt(function, pipe.recv()))
    except EOFError, OSError:
        return


def _attempt(function: Callable[[Any], Any], item: Any) -> tuple[Any, Exception | None]:
    try:
        return function(item), None
    except Exception as error:
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        return None, error


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
