"""Which of a recording's markers are the hand, and which make up each object."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ...capture import InputError, Recording
from .words import words_of

RIGHT_HANDS = (
    ("right_hand",),
    ("RHand",),
    ("hand_right",),
    ("hand_r",),
    ("RFIN",),
    ("RWRA", "RWRB"),
    ("right_wrist",),
    ("RWrist",),
    ("hand",),
)
"""The markers that stand for the right hand, in the order in which they are looked for."""


def key_of(name: str) -> str:
    """A name without its case and its separators."""
    return "".join(words_of(name))


def seen_points(recording: Recording) -> list[str]:
    return [p for p in recording.points if np.isfinite(recording.positions([p])).all(axis=2).any()]


def hand_markers(points: Sequence[str], hand: str | None, source: str) -> tuple[str, ...]:
    """The markers whose mean is the hand: those of `hand`, by default of the right one."""
    if hand in points:
        return (hand,)
    named = {key_of(name): markers for name, markers in _with_groups(points).items()}
    if hand is not None and key_of(hand) in named:
        return named[key_of(hand)]
    bare = {key_of(point.rpartition(":")[2]): point for point in points}
    for names in RIGHT_HANDS if hand is None else [(hand,)]:
        if all(key_of(name) in bare for name in names):
            return tuple(bare[key_of(name)] for name in names)
    cause = "no right hand: name one with --hand" if hand is None else f"no hand {hand!r}"
    raise InputError(f"{source}: {cause}; the markers seen are {', '.join(points) or 'none'}")


def object_markers(
    points: Sequence[str], hand: Sequence[str], given: Mapping[str, Sequence[str]], source: str
) -> dict[str, tuple[str, ...]]:
    """Each object's markers: those `given`, and every marker and group that is not the hand."""
    for name, markers in given.items():
        if absent := [marker for marker in markers if marker not in points] or not markers:
            raise InputError(
                f"{source}: the object {name} needs markers that were seen, which "
                f"{absent if markers else 'none'} is not; it has {', '.join(points)}"
            )
    taken = {key_of(name) for name in given}
    objects = {
        name: markers
        for name, markers in _with_groups(points).items()
        if key_of(name) not in taken and not set(markers) & set(hand)
    }
    return {name: tuple(markers) for name, markers in given.items()} | objects


def _with_groups(points: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Each marker alone, and `Box` for `Box back` and `Box left`, or for `Box:1` and `Box:2`.

    `stud_1` and `stud_2` are two objects of one kind, not two markers of one object.
    """
    groups: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for point in points:
        stem, _, rest = point.partition(":")
        if not rest:
            rest = point.replace("_", " ").rpartition(" ")[2]
            stem = "" if rest.isdecimal() else point.removesuffix(rest).rstrip(" _")
        if stem:
            groups[stem] += (point,)
    alone = {key_of(point) for point in points}
    several = {name: g for name, g in groups.items() if len(g) > 1 and key_of(name) not in alone}
    return {point: (point,) for point in points} | several
