"""Progress of long work. Nothing is shown unless the caller asks, as the command line does."""

from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

Item = TypeVar("Item")

_bars: ContextVar[Progress | None] = ContextVar("bars", default=None)


@contextmanager
def show_progress() -> Iterator[None]:
    """Draw progress bars on standard error for the work in this block."""
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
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


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """The items, counted on a progress bar if bars are shown."""
    bars = _bars.get()
    if bars is None:
        yield from items
        return
    if total is None and isinstance(items, Sized):
        total = len(items)
    task = bars.add_task(description, total=total)
    for item in items:
        yield item
        bars.advance(task)
