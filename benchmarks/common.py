"""What every benchmark needs: the measuring data, a clock and a table."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("KINEME_DATA", ROOT.parent / "shared" / "data"))
"""The measuring data, which is not part of the repository (see docs/benchmarks.md)."""


def best_time(function: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of some calls, in seconds: the one least disturbed by compiling and caches."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        function()
        times.append(time.perf_counter() - began)
    return min(times)


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is known."""
    print(f"\n### {title}\n")
    print(_line(header))
    print(_line(["---"] * len(header)))
    for row in rows:
        print(_line(row), flush=True)


def _line(cells: Iterable[object]) -> str:
    return "| " + " | ".join(_cell(cell) for cell in cells) + " |"


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.1f}" if abs(value) >= 10 else f"{value:.3f}"
