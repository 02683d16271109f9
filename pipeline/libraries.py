"""The commands that work on a library: `show`, `rename`, `forget` and `generate`."""

import copy
from dataclasses import dataclass
from pathlib import Path

from ..capture import InputError, PathLike, Recording, refuse_to_replace, write
from ..learner import Library, Primitive
from ..report import largest_moves
from .results import LIBRARY

LibraryLike = Library | PathLike
"""A library, its file, or the folder that `learn` wrote it to."""

LISTED_MOVES = 2


@dataclass(frozen=True)
class Leaf:
    name: str
    parent: str | None
    instances: int
    seconds: float
    reference: str | None
    """For a narrated action, the kind of object in whose frame it moves."""
    shown_once: bool
    moves: dict[str, float]
    """The channels that move most in its best instance, each with its furthest change."""


@dataclass(frozen=True)
class Outline:
    """What a library holds."""

    primitives: list[Leaf]
    groups: dict[str, str | None]
    """Each inner group's parent."""
    follows: dict[str, dict[str, int]]
    recipe: list[str]
    channels: list[str]


def open_library(library: LibraryLike) -> Library:
    if isinstance(library, Library):
        return library
    if not (path := _file(library)).exists():
        raise InputError(f"{path}: no such library; give the {LIBRARY} that kineme learn wrote")
    return Library.load(path)


def working_copy(library: LibraryLike | None) -> Library:
    """A library to learn into, which leaves the caller's own as it is."""
    if library is None:
        return Library()
    return copy.deepcopy(library) if isinstance(library, Library) else open_library(library)


def file_of(library: LibraryLike | None) -> Path | None:
    return None if library is None or isinstance(library, Library) else _file(library)


def show(library: LibraryLike) -> Outline:
    opened = open_library(library)
    leaves = [_leaf(primitive) for primitive in opened.leaves]
    recipe = [f"{action}({target})" for action, target in opened.recipe]
    return Outline(leaves, opened.groups, opened.follows, recipe, list(opened.channels))


def rename(library: LibraryLike, old: str, new: str, *, merge: bool = False) -> Library:
    """Names a primitive for good, or makes it one with `new`. A library file is saved again."""
    opened = open_library(library)
    opened.rename(old, new, merge=merge)
    return _saved(opened, library)


def forget(library: LibraryLike, name: str) -> Library:
    """Removes a primitive for good. A library file is saved again."""
    opened = open_library(library)
    opened.forget(name)
    return _saved(opened, library)


def generate(
    library: LibraryLike,
    primitive: str,
    out: PathLike | None = None,
    *,
    seconds: float | None = None,
    rate: float | None = None,
    instance: int | str | None = None,
    force: bool = False,
) -> Recording:
    """The primitive's filtered trajectory, or a recorded `instance`: "best", or its rank from 1."""
    if out is not None:
        refuse_to_replace(out, force)
    chosen = open_library(library)[primitive]
    if instance is None:
        trajectory = chosen.generate(seconds, rate)
    else:
        trajectory = chosen.instance(_rank(chosen, instance), seconds, rate)
    if out is not None:
        write(trajectory, out)
    return trajectory


def _file(library: PathLike) -> Path:
    return Path(library, LIBRARY) if Path(library).is_dir() else Path(library)


def _leaf(primitive: Primitive) -> Leaf:
    moves = largest_moves(primitive.instances[0], LISTED_MOVES)
    return Leaf(
        name=primitive.name,
        parent=primitive.parent,
        instances=primitive.count,
        seconds=round(primitive.seconds, 3),
        reference=primitive.reference,
        shown_once=primitive.shown_once,
        moves={channel: round(change, 3) for channel, change in moves.items()},
    )


def _rank(primitive: Primitive, instance: int | str) -> int:
    text = "1" if str(instance).lower() == "best" else str(instance)
    if not text.isdecimal() or not 1 <= int(text) <= len(primitive.instances):
        raise InputError(
            f"--instance {instance}: give best, or a number from 1 to {len(primitive.instances)}"
        )
    return int(text) - 1


def _saved(opened: Library, source: LibraryLike) -> Library:
    if path := file_of(source):
        opened.save(path)
    return opened
