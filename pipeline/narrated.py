"""`kineme learn --narrated`: recordings and their narrations in, named actions out."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..capture import InputError, Recording, Span, Utterance, narration_of, read, read_narration
from ..learner import Library, Segment
from ..learner.narrated import (
    Action,
    Demonstration,
    Naming,
    Vocabulary,
    add_to_library,
    calls_objects,
    find_actions,
    keep_recipe,
    mentions_objects,
    name_primitives,
    understand,
)
from ..robots import is_whole_body
from .preparing import Fingerprint
from .progress import track

Files = Sequence[str | Path]


@dataclass(frozen=True, eq=False)
class NarratedResult:
    library: Library
    recordings: tuple[Recording, ...]
    spans: tuple[tuple[Span, ...], ...]
    """For each recording, its actions, in seconds from its `frames[0]`."""
    actions: tuple[Action, ...]
    """What this run found, with the transitions that it trimmed."""
    notes: tuple[str, ...]
    chatter: int
    """How many utterances named no action."""


def learn_narrated(
    files: Files,
    *,
    hand: str | None = None,
    method: str = "default",
    actions: Sequence[str] = (),
    scene: str | Path | None = None,
    objects: Mapping[str, Sequence[str]] | None = None,
    narration_offset: float = 0.0,
    library: Library | None = None,
    frozen: bool = False,
    rate: float | None = None,
    units: str | None = None,
    subject: str | None = None,
    start: float | None = None,
    end: float | None = None,
) -> NarratedResult:
    """Learn the actions that each file's narration names, each in its object's frame.

    An entry of `actions` is a name, "unscrew", or a name with its kind of object, "unscrew(stud)".
    `narration_offset` is added to every narration's time. `library` is continued in place, or with
    `frozen` only consulted.
    """
    narrations = [_narration(file, narration_offset, start, end) for file in files]
    recordings = [
        read(file, rate=rate, units=units, subject=subject, start=start, end=end)
        for file in track(files, "Reading")
    ]
    return learn_sessions(
        list(zip(recordings, narrations, strict=True)),
        Vocabulary(_action_kinds(actions, scene), hand, objects or {}),
        method=method,
        library=library,
        frozen=frozen,
    )


def learn_sessions(
    sessions: Sequence[tuple[Recording, Sequence[Utterance]]],
    vocabulary: Vocabulary | None = None,
    *,
    method: str = "default",
    library: Library | None = None,
    frozen: bool = False,
) -> NarratedResult:
    """`learn_narrated` for recordings and narrations in memory."""
    if not sessions:
        raise InputError("no recordings to learn from")
    library = Library() if library is None else library
    learnt = {spoken: action.reference for spoken, action in library.actions.items()}
    # A copy of a recording would agree with it everywhere, transitions included.
    prints = [_fingerprint(recording) for recording, _ in sessions]
    distinct = {mark: sessions[prints.index(mark)] for mark in dict.fromkeys(prints)}
    vocabulary = replace(vocabulary or Vocabulary(), learnt=learnt)
    demonstrations = understand(list(distinct.values()), vocabulary)
    actions = find_actions(demonstrations, method, library)
    notes = _notes(demonstrations, actions)
    if not frozen:
        notes += _repeats(sessions, prints, library)
        _add(library, actions, demonstrations, [mark not in library.seen for mark in distinct])
        library.seen.update(distinct)
    spans = dict(zip(distinct, _spans(actions, len(distinct), library), strict=True))
    return NarratedResult(
        library=library,
        recordings=tuple(recording for recording, _ in sessions),
        spans=tuple(spans[mark] for mark in prints),
        actions=tuple(actions),
        notes=tuple(notes),
        chatter=sum(demonstration.chatter for demonstration in demonstrations),
    )


def narrates_objects(
    files: Files,
    *,
    hand: str | None = None,
    actions: Sequence[str] = (),
    scene: str | Path | None = None,
    objects: Mapping[str, Sequence[str]] | None = None,
    narration_offset: float = 0.0,
    rate: float | None = None,
    units: str | None = None,
    subject: str | None = None,
    start: float | None = None,
    end: float | None = None,
) -> bool:
    """Whether these are actions on objects. If not, see `name_from_narration`."""
    kinds = _action_kinds(actions, scene)
    narrations = [_narration(file, narration_offset, start, end) for file in files]
    if hand or objects or any(kinds.values()) or any(map(calls_objects, narrations)):
        return True
    recordings = (
        read(file, rate=rate, units=units, subject=subject, start=start, end=end) for file in files
    )
    return any(
        mentions_objects(shown, said, kinds, is_whole_body(shown.channels, None, shown.parents))
        for shown, said in zip(recordings, narrations, strict=True)
    )


def name_from_narration(
    library: Library,
    files: Files,
    segments: Sequence[Sequence[Segment]],
    *,
    actions: Sequence[str] = (),
    narration_offset: float = 0.0,
    start: float | None = None,
) -> Naming:
    """Name the online learner's primitives after what was said during each file's `segments`."""
    narrations = [_narration(file, narration_offset, start, None) for file in files]
    sessions = list(zip(narrations, segments, strict=True))
    return name_primitives(library, sessions, _action_kinds(actions, None))


def _narration(
    file: str | Path, offset: float, start: float | None, end: float | None
) -> list[Utterance]:
    """What is said about the part of a file from `start` to `end`, on that part's clock."""
    if not math.isfinite(offset):
        raise InputError(f"--narration-offset is {offset}: it must be a number of seconds")
    shift = offset - (start or 0.0)
    return [
        replace(said, time=said.time + shift, end=said.end + shift)
        for said in read_narration(narration_of(file))
        if (not start or said.time + offset >= start) and (end is None or said.time + offset < end)
    ]


def _action_kinds(actions: Sequence[str], scene: str | Path | None) -> dict[str, str | None]:
    kinds: dict[str, str | None] = {}
    if scene is not None:
        from ..scenes import load_scene  # trimesh takes a second to import

        kinds.update(load_scene(scene).actions)
    for entry in actions:
        name, _, kind = entry.strip().removesuffix(")").partition("(")
        if not (name := "_".join(name.lower().split())):
            raise InputError(f"--actions: {entry!r} is neither NAME nor NAME(KIND)")
        kinds[name] = kind.strip() or kinds.get(name)
    return kinds


def _fingerprint(recording: Recording) -> str:
    return f"narrated {Fingerprint(recording.channels).update(recording.frames)}"


def _add(
    library: Library,
    actions: Sequence[Action],
    demonstrations: Sequence[Demonstration],
    is_new: Sequence[bool],
) -> None:
    for action in actions:
        if new := [instance for instance in action.instances if is_new[instance.demonstration]]:
            add_to_library(library, action, new)
    keep_recipe(library, demonstrations)


def _spans(actions: Sequence[Action], count: int, library: Library) -> list[tuple[Span, ...]]:
    """Each demonstration's spans, under the names that the library now has for the actions."""
    spans: list[list[Span]] = [[] for _ in range(count)]
    for action in actions:
        name = library.actions[action.name].name if action.name in library.actions else action.name
        for instance in action.instances:
            spans[instance.demonstration].append(replace(instance.span, label=name))
    return [tuple(sorted(own)) for own in spans]


def _notes(demonstrations: Sequence[Demonstration], actions: Sequence[Action]) -> list[str]:
    found = {(i.demonstration, i.said_s, a.name) for a in actions for i in a.instances}
    notes = []
    for index, shown in enumerate(demonstrations):
        notes += shown.notes
        if shown.chatter:
            notes.append(f"{shown.source}: utterances skipped as chatter: {shown.chatter}")
        notes += [
            f"{shown.source}: no movement found for {cue.action}({cue.target}) at {cue.time:g} s"
            for cue in shown.cues
            if (index, cue.time, cue.action) not in found
        ]
    once = (action.name for action in actions if action.shown_once)
    return notes + [f"{name} was shown only once, so its edges are an estimate" for name in once]


def _repeats(
    sessions: Sequence[tuple[Recording, Sequence[Utterance]]],
    prints: Sequence[str],
    library: Library,
) -> list[str]:
    return [
        f"{recording.source}: already learnt from, so not counted again"
        for index, ((recording, _), mark) in enumerate(zip(sessions, prints, strict=True))
        if mark in library.seen or prints.index(mark) < index
    ]
