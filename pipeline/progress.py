"""Progress of long work. Nothing is shown unless the caller asks, as the command line does."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

Item = TypeVar("Item")

_bars: ContextVar[Progress | None] = ContextVar("bars", default=None)


@contextmanager
def show_progress() -> Iterator[None]:
    """Draw progress bars on standard error for the work in this block."""
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn("{task.completed}/{task.total}"),
        TimeElapsedColumn(),
    )
    console = Console(stderr=True)
    bars = Progress(
        *columns,
        console=console,
        redirect_stdout=False,
        transient=True,
        disable=not console.is_terminal,
    )
    token = _bars.set(bars)
    try:
        with bars:
            yield
    finally:
        _bars.reset(token)


@contextmanager
def doing(description: str, total: int | None = None) -> Iterator[Callable[[], None]]:
    """A bar for the time of this block, and a call that counts one of its `total` steps."""
    bars = _bars.get()
    if bars is None:
        yield lambda: None
        return
    task = bars.add_task(description, total=total)
    try:
        yield partial(bars.advance, task)
    finally:
        bars.remove_task(task)


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """The items, counted on a progress bar if bars are shown."""
    if total is None and isinstance(items, Sized):
        total = len(items)
    with doing(description, total) as advance:
        for item in items:
            yield item
            advance()
