"""Where work runs: here, in local processes, or on a Dask cluster."""

import multiprocessing
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from ..capture import InputError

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
    if jobs < 1:
        raise InputError(f"--jobs is {jobs}: it must be 1 or more")
    if isinstance(cluster, Executor):
        yield cluster
    elif cluster is not None:
        with _connect(cluster) as client:
            yield client.get_executor(pure=False)
    elif jobs == 1:
        yield InlineExecutor()
    else:
        # A forked child would inherit the progress bar's thread and any physics client.
        pool = ProcessPoolExecutor(jobs, mp_context=multiprocessing.get_context("spawn"))
        try:
            yield pool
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


def check_seed(seed: int) -> None:
    """Work is the same wherever it runs because it is drawn from a seed, which numpy must take."""
    if seed < 0:
        raise InputError(f"--seed is {seed}: it must be 0 or more")


def _connect(address: str) -> Any:  # noqa: ANN401
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--cluster needs Dask: pip install ".[cluster]"') from None
    try:
        return Client(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--cluster {address}: no Dask scheduler there ({error})") from error
