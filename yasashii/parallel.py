"""Where work runs: in this process, on this machine's cores or on a Dask cluster."""

import functools
import gc
import itertools
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from yasashii.errors import YasashiiError

T = TypeVar("T")
R = TypeVar("R")
_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}


@dataclass(frozen=True)
class Workers:
    """`jobs` local processes (every core by default), or the cluster at `scheduler`."""

    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise YasashiiError(f"jobs must be 1 or more, not {self.jobs}")

    def map(self, function: Callable[[T], R], items: Iterable[T], batch_size: int = 32) -> Iterator[R]:
        """Results in input order, with only a few batches in memory at a time.

        `function` must be picklable. Input that fits in one batch never starts a process.
        """
        return self._map_batches(functools.partial(map, function), items, batch_size)

    def _map_batches(
        self, function: Callable[[list[T]], Iterable[R]], items: Iterable[T], batch_size: int
    ) -> Iterator[R]:
        stream = iter(items)
        batches = iter(lambda: list(itertools.islice(stream, batch_size)), [])
        first = list(itertools.islice(batches, 2))
        batches = itertools.chain(first, batches)
        jobs = self.jobs or _cores()
        if self.scheduler is None and (jobs == 1 or len(first) < 2):
            yield from itertools.chain.from_iterable(map(function, batches))
            return
        with _cluster(self.scheduler) if self.scheduler else _processes(jobs) as (executor, slots):
            pending: deque[Future[list[R]]] = deque()
            for batch in batches:
                pending.append(executor.submit(_apply, function, batch))
                if len(pending) > 3 * slots:
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()

    def map_missing(
        self,
        function: Callable[[list[T]], Iterable[R]],
        items: Iterable[T],
        known: Callable[[T], Callable[[], R] | None],
        prepare: Callable[[], object] = lambda: None,
    ) -> Iterator[tuple[R, bool]]:
        """Like `map`, with a `function` of whole batches.

        A result that `known` can fetch is not computed again, and comes with True.
        `prepare` runs before the first local computation, so that forked workers share what it loads.
        """
        order: deque[Callable[[], R] | None] = deque()

        def missing() -> Iterator[T]:
            prepared = self.scheduler is not None
            for item in items:
                order.append(fetch := known(item))
                if fetch is None:
                    if not prepared:
                        prepare()
                        prepared = True
                    yield item

        for result in self._map_batches(function, missing(), 64):
            while (fetch := order.popleft()) is not None:
                yield fetch(), True
            yield result, False
        yield from ((fetch(), True) for fetch in order if fetch)


def progress(items: Iterable[T], what: str, total: int | None = None) -> Iterable[T]:
    """Show a bar on a terminal, once the work has lasted long enough to need one."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, desc=what, total=total, delay=0.5, leave=False)


def _apply(function: Callable[[list[T]], Iterable[R]], batch: list[T]) -> list[R]:
    return list(function(batch))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _processes(jobs: int) -> Iterator[tuple[Executor, int]]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # Forked workers share the loaded model, and the caller's script needs no __main__ guard.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    executor = ProcessPoolExecutor(jobs, context, initializer=_follow_parent)
    try:
        # The first task forks the workers. A signal must wait until each has set its own handlers.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
        try:
            executor.submit(int)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        yield executor, jobs
    except BrokenExecutor:
        raise YasashiiError("a worker process died (out of memory?); run again, with fewer --jobs") from None
    finally:
        executor.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even when it is killed outright."""
    import multiprocessing

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.freeze()  # the parent's garbage is not ours to finalise
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
    threading.Thread(target=wait, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise YasashiiError("--scheduler needs Dask: install yasashii with its [cluster] extra") from None
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise YasashiiError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    with client:
        try:
            yield client.get_executor(pure=False), max(2, sum(client.nthreads().values()))
        except KilledWorker as error:
            raise YasashiiError(f"the cluster's workers keep dying: {error}") from None
