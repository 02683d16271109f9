"""Acclaim motion files (.amc), as the position of the root and of each bone's far end."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from ..clock import by_frame_number
from ..errors import InputError, naming, quoted
from ..options import Options
from ..recording import Floats, Recording
from ..rows import Row, header_number, read_block, split_rows
from ..skeleton import Tree, applied, blocks, identity, skeleton_recording, turned
from .asf import Bone, read_skeleton

DEFAULT_RATE_HZ = 120.0


def read(lines: Iterable[str], options: Options, path: Path) -> Recording:
    skeleton_path = find_skeleton(path)
    with naming(skeleton_path), skeleton_path.open(encoding="utf-8-sig", errors="replace") as file:
        skeleton = read_skeleton(file)
    bones = skeleton.bones
    unit, rate, rows = _header(split_rows(lines, None), skeleton.angle_unit)
    width = 1 + sum(len(bone.freedoms) for bone in bones)
    table = by_frame_number(read_block(_frames(rows, bones), width), rate, options)
    tree = Tree([bone.name for bone in bones], [bone.parent for bone in bones])
    positions = tree.empty_positions(len(table.frames))
    for block in blocks(len(positions)):
        motion = np.ascontiguousarray(table.frames[block].T)
        positions[block] = _positions(bones, motion, options.radians_or(unit))
    positions *= options.metres_or("in") / skeleton.length_factor
    recording = skeleton_recording(tree, positions, table.rate)
    return replace(recording, first_frame=table.first_frame, up="y")


def find_skeleton(motion: Path) -> Path:
    """The .asf beside `motion` with its stem, or the longest start of it: 86.asf for 86_10.amc."""
    beside = {p.stem.lower(): p for p in motion.parent.iterdir() if p.suffix.lower() == ".asf"}
    stem = motion.stem.lower()
    starts = [stem[:i] for i in range(len(stem), 0, -1) if not stem[i : i + 1].isalnum()]
    # HDM05 has HDM_bd.asf for HDM_bd_01-01_01_120.amc.
    if found := next((beside[start] for start in starts if start in beside), None):
        return found
    # CMU's skeletons are numbered by person, so one with another number is someone else's.
    if len(beside) == 1 and not (stem[:1].isdigit() and next(iter(beside)).isdigit()):
        return next(iter(beside.values()))
    raise InputError(f"its skeleton is missing; put {motion.stem.split('_')[0]}.asf beside it")


def _header(rows: Iterator[Row], unit: str) -> tuple[str, float, Iterator[Row]]:
    """The unit of angle, the rate, and the rows from the first frame on."""
    rate = DEFAULT_RATE_HZ
    for row in rows:
        keyword = row.cells[0].upper()
        if keyword[0] not in "#:":
            return unit, rate, chain([row], rows)
        unit = {":DEGREES": "deg", ":RADIANS": "rad"}.get(keyword, unit)
        if keyword == ":SAMPLES-PER-SECOND":
            rate = header_number(row.cell(1), row.line, "the rate")
    return unit, rate, rows


def _frames(rows: Iterator[Row], bones: Sequence[Bone]) -> Iterator[Row]:
    """One row for each frame: its number, then each bone's values in the skeleton's order."""
    counts = {bone.name: len(bone.freedoms) for bone in bones}
    moving: set[str] | None = None
    for start, values, is_last in _groups(rows):
        moving = set(values) if moving is None else moving
        cut = "the file is cut short: " if is_last else ""
        cells = start.cells
        for name, count in counts.items():
            row = values.pop(name, None)
            if row is None and count and (name in moving or not moving):
                raise InputError(f"{cut}frame {cells[0]} at line {start.line} has no {name}")
            if row and len(row.cells) != count + 1:
                given = len(row.cells) - 1
                raise InputError(f"{cut}line {row.line}: {name} has {given} values, not {count}")
            cells += row.cells[1:] if row else ["0"] * count
        for name, row in values.items():
            raise InputError(f"line {row.line}: the skeleton has no bone {quoted(name)}")
        yield Row(start.line, cells)


def _groups(rows: Iterator[Row]) -> Iterator[tuple[Row, dict[str, Row], bool]]:
    """Each frame's number, its rows by bone, and whether it is the last."""
    start, values = None, {}
    for row in rows:
        name = row.cells[0]
        if len(row.cells) == 1 and name.isdecimal():
            if start:
                yield start, values, False
            start, values = row, {}
        elif name[0] == "#":
            continue
        elif start is None or name in values:
            raise InputError(f"line {row.line}: expected a frame number, not {quoted(name)}")
        else:
            values[name] = row
    if start:
        yield start, values, True


def _positions(bones: Sequence[Bone], motion: Floats, radians: float) -> Floats:
    """(frames, bones, 3) from `motion`, (freedoms, frames).

    A bone turns by C M C⁻¹ within its parent, where C is its `axes` and M is the motion's turns
    about fixed axes, first listed first.
    """
    count = motion.shape[1]
    places, rotations = np.empty((len(bones), 3, count)), []
    columns = iter(motion)
    for index, bone in enumerate(bones):
        values = {freedom: next(columns) for freedom in bone.freedoms}
        above = identity(count) if bone.parent is None else rotations[bone.parent]
        turns = [freedom for freedom in reversed(values) if freedom[0] == "r"]
        axes = ["xyz".index(freedom[1]) for freedom in turns]
        angles = np.array([values[freedom] for freedom in turns]).reshape(-1, count) * radians
        rotation = turned(np.tensordot(bone.axes.T, above, 1), axes, angles)
        rotations.append(np.tensordot(bone.axes, rotation, 1))
        shift = np.array([values.get(f"t{axis}", np.zeros(count)) for axis in "xyz"])
        if bone.parent is None:
            places[index] = bone.vector[:, None] + shift
        else:
            stretch = 1 + values.get("l", 0.0) / (np.linalg.norm(bone.vector) or 1.0)
            reach = applied(rotations[index], bone.vector) * stretch
            places[index] = places[bone.parent] + applied(above, shift) + reach
    return places.transpose(2, 0, 1)
