"""Where work runs: here, in local processes, or on a Dask cluster."""

import multiprocessing
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from ..capture import InputError
from .ranges import check_range

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_TIMEOUT_S = 10


class InlineExecutor(Executor):
    """Runs each call in the caller's own process. `map` is lazy, so results come one by one."""

    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:  # noqa: ANN401
        future: Future[Result] = Future()
        future.set_result(fn(*args, **kwargs))
        return future

    def map(
        self,
        fn: Callable[..., Result],
        *iterables: Iterable[Any],
        timeout: float | None = None,
        chunksize: int = 1,
    ) -> Iterator[Result]:
        return map(fn, *iterables)


@contextmanager
def open_executor(jobs: int = 1, cluster: str | Executor | None = None) -> Iterator[Executor]:
    """An executor for `jobs` processes, or for the Dask scheduler at the address `cluster`.

    `cluster` may also be an executor of the caller's own, which is left open.
    """
    check_range("--jobs", jobs, 1)
    if isinstance(cluster, Executor):
        yield cluster
    elif cluster is not None:
        with _on_cluster(cluster) as executor:
            yield executor
    elif jobs == 1:
        yield InlineExecutor()
    else:
        # A forked child would inherit the progress bar's thread and any physics client.
        pool = ProcessPoolExecutor(jobs, mp_context=multiprocessing.get_context("spawn"))
        try:
            yield pool
        except BrokenExecutor:
            raise InputError(
                f"--jobs {jobs}: a process died. Memory may have run out, or a script lacks "
                '`if __name__ == "__main__":` round its work'
            ) from None
        finally:
            pool.shutdown(cancel_futures=True)


def map_ahead(
    executor: Executor, function: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Iterator[Result]:
    """Like `executor.map`, but with at most `ahead` results waiting: for large results."""
    remaining = iter(items)
    futures = deque(executor.submit(function, item) for item in islice(remaining, ahead))
    while futures:
        yield futures.popleft().result()
        futures.extend(executor.submit(function, item) for item in islice(remaining, 1))


@contextmanager
def _on_cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--cluster needs Dask: pip install 'kineme[cluster]'") from None
    try:
        client = Client(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--cluster {address}: no Dask scheduler there ({error})") from error
    with client:
        try:
            yield client.get_executor(pure=False)
        except (CancelledError, KilledWorker) as error:
            cause = str(error) or "the scheduler went away"
            raise InputError(f"--cluster {address}: the work was not finished: {cause}") from None
