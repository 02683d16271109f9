"""The 3D TSV export of Qualisys Track Manager."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from ..clock import Numbered, by_frame_number
from ..errors import InputError
from ..markers import marker_recording
from ..options import Options
from ..recording import Floats, Recording
from ..rows import Row, header_number, next_row, read_block, split_rows, to_number, triples


def read(lines: Iterable[str], options: Options) -> Recording:
    header, rows = _header(split_rows(lines, "\t"))
    if "MARKER_NAMES" not in header or header["MARKER_NAMES"].width < 2:
        raise InputError("there are no MARKER_NAMES; export 3D data from QTM, with the TSV header")
    names = [header["MARKER_NAMES"].cell(i) for i in range(1, header["MARKER_NAMES"].width)]
    stated = header.get("FREQUENCY")
    rate = header_number(stated.cell(1), stated.line, "FREQUENCY") if stated else None
    first = next_row(rows, "the first frame")
    starts, width = _layout(header.get("FRAME"), first, len(names))
    clock = [0, 1] if starts[0] else []
    block = read_block(chain([first], rows), width, [*clock, *triples(starts)])
    if clock:
        table = by_frame_number(block, rate, options, timed=True)
    else:
        table = Numbered(block.values, options.rate_or(rate), 1)
    _blank_zeros(table.frames)
    return marker_recording(table, names, options.metres_or("mm"))


def _header(rows: Iterator[Row]) -> tuple[dict[str, Row], Iterator[Row]]:
    """The lines above the data, by their first cell."""
    header: dict[str, Row] = {}
    for row in rows:
        if to_number(row.cell(0)) is not None:
            return header, chain([row], rows)
        header[row.cell(0).upper()] = row
    return header, rows


def _layout(headings: Row | None, first: Row, markers: int) -> tuple[list[int], int]:
    """Each marker's x column, and the number of columns.

    The headings, frame and time, and a type (measured, gap-filled…) for each marker are optional.
    """
    if headings:
        starts = [i for i in range(2, headings.width - 2) if headings.cell(i).endswith(" X")]
        if len(starts) == markers:
            return starts, headings.width
    each = 4 if any(to_number(cell) is None for cell in first.cells) else 3
    clock = 2 if headings or len(first.cells) >= each * markers + 2 else 0
    return list(range(clock, clock + each * markers, each)), clock + each * markers


def _blank_zeros(frames: Floats) -> None:
    """QTM writes 0, 0, 0 for a marker that it did not see."""
    zero = (frames == 0).reshape(len(frames), frames.shape[1] // 3, 3).all(axis=2)
    frames[np.repeat(zero, 3, axis=1)] = np.nan
