"""The CSV export of OptiTrack Motive: markers, and the positions of rigid bodies and bones."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice

from ..clock import by_frame_number
from ..errors import InputError
from ..markers import marker_recording
from ..options import Options
from ..recording import Recording
from ..rows import Row, delimiter_of, header_number, next_row, read_block, split_rows, triples


def read(lines: Iterable[str], options: Options) -> Recording:
    lines = iter(lines)
    opening = list(islice(lines, 1))
    rows = split_rows(chain(opening, lines), delimiter_of("".join(opening)))
    top = next_row(rows, "the header")
    settings = {top.cell(i): top.cell(i + 1) for i in range(0, len(top.cells), 2)}
    headings = [next_row(rows, "the column headings")]
    while headings[-1].cell(0).lower() != "frame":
        headings.append(next_row(rows, "the Frame and Time headings"))
    if len(headings) < 4:
        raise InputError(f"line {headings[-1].line}: the rows of types and names are missing")
    starts = _position_columns(headings)
    if settings.get("Coordinate Space") == "Local" and "Bone" in headings[0].words:
        raise InputError(
            f"line {top.line}: each bone is relative to its parent; export global coordinates"
        )
    stated = settings.get("Export Frame Rate") or settings.get("Capture Frame Rate")
    rate = header_number(stated, top.line, "the frame rate") if stated else None
    block = read_block(rows, headings[-1].width, [0, 1, *triples(starts)])
    table = by_frame_number(block, rate, options, timed=True)
    names = [headings[1].cell(start) for start in starts]
    metres = options.metres_or(settings.get("Length Units", ""))
    recording = marker_recording(table, names, metres)
    return replace(recording, up="y", parents=_parents(headings, starts))


def _position_columns(headings: Sequence[Row]) -> list[int]:
    """Where each position begins.

    A rigid body's or bone's marker is where the solver expects it. It is read only from an export
    that has none of the markers that the cameras saw.
    """
    types, quantities, axes = headings[0], headings[-2], headings[-1]
    starts = [
        i
        for i in range(2, axes.width - 2)
        if (quantities.cell(i), axes.cell(i)) == ("Position", "X")
    ]
    if not starts:
        raise InputError(f"line {quantities.line}: there are no positions; export the markers")
    names = headings[1]
    if any(types.cell(i) == "Marker" and "Unlabeled" not in names.cell(i) for i in starts):
        return [i for i in starts if not types.cell(i).endswith(" Marker")]
    return starts


def _parents(headings: Sequence[Row], starts: Sequence[int]) -> dict[str, str]:
    """Each bone's parent, from the row that newer versions write."""
    names = {start: headings[1].cell(start) for start in starts}
    known, parents = set(names.values()), {}
    for row in (row for row in headings if row.cell(1) == "Parent"):
        for start, name in names.items():
            prefixed = f"{name.rpartition(':')[0]}:{row.cell(start)}"
            parent = row.cell(start) if row.cell(start) in known else prefixed
            if parent in known and parent != name and headings[0].cell(start) == "Bone":
                parents[name] = parent
    return parents
