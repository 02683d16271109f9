"""Writing files so that a failure never harms what was there."""

import csv
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

import numpy as np

from .errors import InputError, PathLike, naming
from .recording import Floats
from .rows import FORMULA


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """A scratch path that takes the place of `path` only when the block ends without an error."""
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".kineme-") as folder:
        scratch = Path(folder) / target.name
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        scratch.replace(target)


def refuse_to_replace(path: PathLike, force: bool) -> None:
    if not force and Path(path).exists():
        raise InputError(f"{path}: it already exists; give --force to replace it")


def write_rows(path: PathLike, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Writes a CSV file in which no text can become a spreadsheet formula."""
    with (
        naming(path),
        atomic_path(path) as scratch,
        scratch.open("w", encoding="utf-8", newline="") as file,
    ):
        write_row = row_writer(file)
        write_row(header)
        for row in rows:
            write_row(row)


def row_writer(file: TextIO, delimiter: str = ",") -> Callable[[Iterable[object]], None]:
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")

    def write_row(cells: Iterable[object]) -> None:
        writer.writerow(f"'{c}" if isinstance(c, str) and FORMULA.match(c) else c for c in cells)

    return write_row


def number_lines(columns: Sequence[Floats], delimiter: str) -> Iterator[str]:
    """The lines of a table of numbers. Each column is (rows,) or (rows, n); NaN is left blank."""
    table = np.column_stack(columns)
    template = delimiter.join(["%.10g"] * table.shape[1]) + "\n"
    return ((template % tuple(row.tolist())).replace("nan", "") for row in table)
