"""One ordered, bounded map: in this process, over several, or through a Dask scheduler."""

from collections import deque
from collections.abc import Callable, Generator, Iterable

from attrs import frozen

from rapier_dsl.parallel.pool import Pool, WorkerError, inside_worker
lazy from rapier_dsl.parallel.cluster import Cluster
lazy from rapier_dsl.parallel.processes import Processes

__all__ = ["Parallel", "WorkerError"]


# Enough to keep every worker busy while the earliest item is awaited.
ITEMS_A_WORKER = 3


@frozen
class Parallel:
    """Where work is done: in `jobs` processes, or on the workers of the scheduler at that address."""

    jobs: int = 1
    scheduler: str | None = None

    def map[Item, Answer](
        self, function: Callable[[Item], Answer], items: Iterable[Item]
    ) -> Generator[Answer]:
        """Like `map`: lazy and in order. Everything must pickle; `function` is sent once to each worker.

        Workers start with each call. A map made inside a worker runs in that worker.
        """
        if inside_worker() or (self.jobs <= 1 and self.scheduler is None):
            yield from map(function, items)
            return
        pool = self._pool(function)
        try:
            waiting: deque[Callable[[], Answer]] = deque()
            for item in items:
                waiting.append(pool.submit(item))
                if len(waiting) >= ITEMS_A_WORKER * pool.size:
                    yield waiting.popleft()()
            while waiting:
                yield waiting.popleft()()
        finally:
            pool.close()

    def _pool[Item, Answer](self, function: Callable[[Item], Answer]) -> Pool[Item, Answer]:
        if self.scheduler is not None:
            return Cluster(function, self.scheduler)
        return Processes(function, self.jobs)
