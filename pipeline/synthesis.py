"""The `synth` and `replay` commands: demonstrations recorded through virtual markers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import Unpack

import numpy as np

from ..capture import (
    InputError,
    MarkerFaults,
    PathLike,
    Recording,
    Span,
    Utterance,
    corrupt,
    narration_of,
    read_narration,
    refuse_to_replace,
    write,
    write_narration,
    write_spans,
)
from ..robots import Person, retarget, virtual_markers
from ..scenes import Scene, load_scene
from ..sim.synth import exercise, wheel
from .defaults import MISLABEL, NOISE_MM, OCCLUSION
from .paths import output_folder
from .progress import track
from .ranges import check_range
from .reading import Reading, ReadOptions
from .scoring import truth_of
from .speech import said_during
from .upright import with_up_axes

KINDS = ("exercise", "wheel")
SECONDS = (5.0, 6 * 3600.0)
MOST_HOURS = 12.0
"""Of all the people together, whose markers are all returned."""
SHORTEST_ACTION_S = 6.0
"""With its transition: for choosing enough actions to fill a given time."""


@dataclass(frozen=True, eq=False)
class Synthesized:
    """One demonstration. `path` is its marker file, if it was written."""

    markers: Recording
    truth: Sequence[Span] = ()
    narration: Sequence[Utterance] = ()
    path: Path | None = None
    video: Path | None = None


def synth(
    kind: str,
    out: PathLike | None = None,
    *,
    seed: int = 0,
    seconds: float | None = None,
    people: int | None = None,
    scene: Scene | PathLike | None = None,
    noise: float = NOISE_MM,
    occlusion: float = OCCLUSION,
    mislabel: float = MISLABEL,
    force: bool = False,
) -> list[Synthesized]:
    """A demonstration for each person, written to `out` as `personN.c3d` with its truth.

    "exercise" is the 2008 paper's session. "wheel" is a scene's task, narrated. `noise` is in
    millimetres.
    """
    people = people if people is not None else wheel.PEOPLE if kind == "wheel" else 1
    _check(kind, seed, seconds, people, scene)
    faults = MarkerFaults(noise / 1000, occlusion, mislabel)
    paths = [None if out is None else _free(out, f"person{n + 1}", force) for n in range(people)]
    if kind == "exercise":
        clean = (_exercise(seed, person, seconds) for person in range(people))
    else:
        clean = _task(scene or "wheel", seed, people, seconds)
    shown = enumerate(track(clean, "Synthesizing", people))
    return [_recorded(each, faults, (seed, person), paths[person]) for person, each in shown]


def replay(
    file: PathLike,
    out: PathLike | None = None,
    *,
    scene: Scene | PathLike = "floor",
    video: bool = False,
    hand: str | None = None,
    up: str | None = None,
    seed: int = 0,
    noise: float = NOISE_MM,
    occlusion: float = OCCLUSION,
    mislabel: float = MISLABEL,
    force: bool = False,
    **options: Unpack[ReadOptions],
) -> Synthesized:
    """A capture acted out in a scene and recorded again, with its narration if it has one."""
    from ..sim.synth.replay import is_body_alone, replay_body, replay_hand

    check_range("--seed", seed, 0)
    if video and out is None:
        raise InputError("a video needs a folder to go to: give --out")
    faults = MarkerFaults(noise / 1000, occlusion, mislabel)
    path = None if out is None else _free(out, Path(file).stem, force)
    film_path = path.with_suffix(".mp4") if video and path else None
    if film_path:
        refuse_to_replace(film_path, force)
    reading = Reading(**options, up=up and up.lower())
    recording = reading.read(file)
    narration = _narration_during(file, recording)
    layout = load_scene(scene).layout()
    if is_body_alone(recording, layout, hand, reading.mapping):
        acted = replay_body(retarget(recording, reading.mapping), layout)
    else:
        acted = replay_hand(with_up_axes([recording])[0], layout, hand)
    result = _recorded(Synthesized(acted.markers, narration=narration), faults, (seed,), path)
    if film_path:
        from ..sim.synth.film import film

        film(acted, film_path)
    return replace(result, video=film_path)


def _check(
    kind: str, seed: int, seconds: float | None, people: int, scene: Scene | PathLike | None
) -> None:
    if kind not in KINDS:
        raise InputError(f"cannot synthesize {kind!r}: the kinds are {', '.join(KINDS)}")
    check_range("--seed", seed, 0)
    if seconds is not None and not SECONDS[0] <= seconds <= SECONDS[1]:
        raise InputError(f"--seconds is {seconds:g}: give {SECONDS[0]:g} to {SECONDS[1]:g}")
    each_s = max(seconds or 0, exercise.SESSION_S)
    check_range("--people", people, 1, int(MOST_HOURS * 3600 / each_s))
    if scene is not None and kind == "exercise":
        raise InputError("--scene applies to synth wheel only")


def _free(out: PathLike, stem: str, force: bool) -> Path:
    path = output_folder(out) / f"{stem}.c3d"
    for taken in (path, truth_of(path), _narration_beside(path)):
        refuse_to_replace(taken, force)
    return path


def _exercise(seed: int, person: int, seconds: float | None) -> Synthesized:
    moves, body = np.random.default_rng((seed, person)).spawn(2)
    coordinates, truth = exercise.exercise_session(moves, seconds or exercise.SESSION_S)
    return Synthesized(virtual_markers(coordinates, Person.draw(body)), truth)


def _task(
    scene: Scene | PathLike, seed: int, people: int, seconds: float | None
) -> Iterator[Synthesized]:
    actions = ceil(seconds / SHORTEST_ACTION_S) if seconds else wheel.ACTIONS_EACH
    for shown in wheel.task_demonstrations(scene, seed, people, actions):
        whole = sum(span.end <= (seconds or np.inf) for span in shown.truth)
        if not whole:
            first_s = ceil(shown.truth[0].end)
            raise InputError(f"--seconds is {seconds:g}, but a first action ends at {first_s} s")
        markers = shown.markers.between(0, seconds)
        yield Synthesized(markers, shown.truth[:whole], shown.narration[:whole])


def _narration_during(file: PathLike, recording: Recording) -> list[Utterance]:
    path = None
    with suppress(InputError):
        path = narration_of(file)
    said = [] if path is None else read_narration(path)
    return said_during(said, recording.start_s, recording.start_s + recording.duration)


def _recorded(
    clean: Synthesized, faults: MarkerFaults, seed: tuple[int, ...], path: Path | None
) -> Synthesized:
    markers = corrupt(replace(clean.markers, up="z"), faults, np.random.default_rng(seed))
    if path is not None:
        write(markers, path)
        if clean.truth:
            write_spans(clean.truth, truth_of(path))
        if clean.narration:
            write_narration(clean.narration, _narration_beside(path))
    return replace(clean, markers=markers, path=path)


def _narration_beside(path: Path) -> Path:
    return path.with_name(f"{path.stem}.narration.csv")
