"""Recognises the body's landmarks from the names of a recording's points."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from pydantic import RootModel

from ...capture import InputError, PathLike, read_yaml
from ..model import SIDES, read_table
from .rigs import LIMB_JOINTS, Chains, tree_limbs

BodyMap = PathLike | Mapping[str, str | Sequence[str]]
"""A YAML file, or its content: for each landmark, a point or some points to average."""

_FEWEST_POINTS = 12
_WORD_START = re.compile(r"(?<=[\W_])(?=[^\W_])|(?<=[a-z0-9])(?=[A-Z])")


class _MapFile(RootModel[dict[str, str | list[str]]]):
    pass


@dataclass(frozen=True)
class Naming:
    """Which points are which landmarks, such as `left_knee_outer`."""

    landmarks: Chains
    chains: Chains = field(default_factory=dict)
    """For a limb such as `left_leg` whose joints the names leave open, its points in order."""
    tree: Chains = field(default_factory=dict)
    """The limbs of a hierarchy whose names say nothing."""

    def lacks(self, side: str, joint: str) -> bool:
        ways = [(joint,), (f"{joint}_outer",), (f"{joint}_top",)]
        ways += {"hip": [("waist_front", "waist_back")], "wrist": [("wrist_inner",)]}.get(joint, [])
        return not any(all(f"{side}_{role}" in self.landmarks for role in way) for way in ways)

    @property
    def missing(self) -> list[str]:
        return [
            f"{side}_{joint}"
            for side in SIDES
            for limb, joints in LIMB_JOINTS.items()
            for joint in joints
            if not self.tree and f"{side}_{limb}" not in self.chains and self.lacks(side, joint)
        ]


@lru_cache(maxsize=8192)
def plain(name: str) -> str:
    """A name in lower case, without punctuation."""
    return re.sub(r"[\W_]", "", name).lower()


@cache
def _spellings(side: str, stem: str) -> tuple[str, ...]:
    if stem.startswith("="):
        return (stem[1:],)
    # The side may also stand in the middle, as in WaistLFront.
    cuts = (0, len(stem), *(len(word) for word in ("waist", "hip") if stem.startswith(word)))
    return tuple(stem[:cut] + mark + stem[cut:] for cut in cuts for mark in (side[0], side))


def _look_up(table: str, points: Mapping[str, str]) -> Chains:
    """`points` maps plain names to the recording's own."""
    landmarks = {}
    for side in SIDES:
        free = dict(points)
        for role, stems in read_table("names")[table].items():
            keys = [key for stem in stems for key in _spellings(side, stem) if key in free]
            keys = list(dict.fromkeys(keys))[: None if role.startswith("on_") else 1]
            if keys:
                landmarks[f"{side}_{role}"] = tuple(free.pop(key) for key in keys)
    return landmarks


def _chain(side: str, limb: str, points: Sequence[str]) -> tuple[str, ...]:
    words = read_table("names")["limbs"]
    stems = "|".join(words[limb])
    sided = re.compile(rf"{side}|\b{side[0]}(\b|\d|{stems})")
    spaced = {name: re.sub(r"[\W_]", " ", _WORD_START.sub(" ", name)).lower() for name in points}
    return tuple(
        name
        for name, text in spaced.items()
        if sided.search(text)
        and re.search(stems, text)
        and not any(word in text for word in words["ignored"])
    )


def _overruled(found: Chains, given: Chains) -> Chains:
    """The user's landmarks replace ours, and a marker of theirs replaces a centre of ours."""
    joints = {re.sub("_(outer|inner|top)$", "", name) for name in given}
    return {name: points for name, points in found.items() if name not in joints} | given


def _name_one(points: Sequence[str], prefix: str, given: Chains) -> Naming:
    own = [name for name in points if name.startswith(prefix)]
    keys = {plain(name.removeprefix(prefix)): name for name in reversed(own)}
    # `LKnee` is on the skin in a set that has pelvis markers, and a joint centre in any other.
    markers = Naming(_overruled(_look_up("markers", keys), given))
    joints = Naming(_overruled(_look_up("joints", keys), given))
    if "left_waist_front" in markers.landmarks:
        return min(markers, joints, key=lambda naming: len(naming.missing))
    chains = {
        f"{side}_{limb}": chain
        for side in SIDES
        for limb, names in LIMB_JOINTS.items()
        if any(joints.lacks(side, joint) for joint in names)
        and len(chain := _chain(side, limb, own)) >= len(names)
    }
    rig = Naming(joints.landmarks, chains)
    return min(joints, markers, rig, key=lambda naming: len(naming.missing))


def read_map(mapping: BodyMap | None, points: Sequence[str]) -> Chains:
    """A user's map, checked against the landmarks and the recording's points."""
    source = "the map"
    if mapping is not None and not isinstance(mapping, Mapping):
        source, mapping = str(mapping), read_yaml(mapping, _MapFile).root
    roles = list(read_table("names")["markers"])
    valid = {plain(f"{side}_{role}"): f"{side}_{role}" for side in SIDES for role in roles}
    # The subject's prefix may be left out.
    bare = [plain(name.rpartition(":")[2]) for name in points]
    known = {key: name for key, name in zip(bare, points, strict=True) if bare.count(key) == 1}
    known |= {plain(name): name for name in points} | {name: name for name in points}
    given = {}
    for landmark, value in (mapping or {}).items():
        if plain(landmark) not in valid:
            raise InputError(
                f"{source}: {landmark} is no landmark; use left_ or right_ and {', '.join(roles)}"
            )
        names = [value] if isinstance(value, str) else list(value)
        found = tuple(known.get(name) or known.get(plain(name), "") for name in names)
        if not found or not all(found):
            raise InputError(
                f"{source}: {landmark}: the recording has no point {value}; "
                f"it has {', '.join(points) or 'none'}"
            )
        given[valid[plain(landmark)]] = found
    return given


def recognise(points: Sequence[str], given: Chains, parents: Mapping[str, str]) -> Naming:
    """The most complete reading of the names. Several people are refused."""
    best = _by_names(tuple(points), tuple(given.items()))
    if best.missing and not given and set(parents) <= set(points) and (tree := tree_limbs(parents)):
        return Naming({}, tree=tree)
    return best


@lru_cache(maxsize=16)
def _by_names(points: tuple[str, ...], mapped: tuple[tuple[str, tuple[str, ...]], ...]) -> Naming:
    starts = Counter(name[: at.start()] for name in points for at in _WORD_START.finditer(name))
    prefixes = ["", *(prefix for prefix, count in starts.items() if count >= _FEWEST_POINTS)]
    namings = {prefix: _name_one(points, prefix, {}) for prefix in prefixes}
    whole = [prefix for prefix in prefixes[1:] if not namings[prefix].missing]
    people = [one for one in whole if not any(o != one and o.startswith(one) for o in whole)]
    if len(people) > 1:
        names = ", ".join(prefix.rstrip(":_ ") for prefix in people)
        raise InputError(f"there are {len(people)} people ({names}): choose one with --subject")
    if mapped:
        namings = {prefix: _name_one(points, prefix, dict(mapped)) for prefix in prefixes}
    return min(namings.values(), key=lambda naming: (len(naming.missing), len(naming.chains)))
