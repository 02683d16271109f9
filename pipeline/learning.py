"""The `learn` command."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..capture import InputError, PathLike, Span, refuse_to_replace, write_rows
from ..report import Lesson, Report, Take, write_report
from ..robots import JOINTS
from .libraries import LibraryLike, file_of, working_copy
from .online import Session, learn_online, teach
from .paths import list_recordings, output_folder, protect_inputs, short_names
from .preparing import Choice, Reading, shifted, take_of
from .speech import Speech

MOST_EPOCHS = 100
RESULTS = ("segments.csv", "activities.csv", "report.html")


@dataclass(frozen=True)
class Learnt(Lesson):
    """The `library`, and in `takes` each recording's `segments` and `activities`."""

    written: Sequence[Path] = ()

    @property
    def whole_body(self) -> bool:
        """Whether the primitives are the humanoid's, so that it can perform them."""
        return set(JOINTS) <= set(self.library.channels)


def learn(
    files: PathLike | Sequence[PathLike],
    out: PathLike | None = None,
    *,
    library: LibraryLike | None = None,
    frozen: bool = False,
    known: PathLike | None = None,
    method: str | None = None,
    epochs: int | None = None,
    channels: str | Sequence[str] = (),
    narrated: bool = False,
    hand: str | None = None,
    actions: Sequence[str] = (),
    scene: PathLike | None = None,
    objects: Mapping[str, Sequence[str]] | None = None,
    narration_offset: float = 0.0,
    up: str | None = None,
    rate: float | None = None,
    units: str | None = None,
    mapping: PathLike | None = None,
    subject: str | None = None,
    start: float | None = None,
    end: float | None = None,
    report: bool = True,
    jobs: int = 1,
    force: bool = False,
) -> Learnt:
    """Learns from the files in order. Nothing is written without `out`.

    The options are those of `kineme learn`. A `library` that is given is left as it is: the
    continued one is returned, and saved in `out`.
    """
    paths, notes = list_recordings(files)
    speech = Speech(hand, actions, scene, objects, narration_offset)
    _check_options(library, frozen, epochs, narrated or not speech.is_given)
    folder = None if out is None else output_folder(out)
    if folder:
        _check_outputs(folder, [*paths, known, mapping], library, frozen, force)

    learnt = working_copy(library)
    reading = Reading(rate, units, subject, start, end, mapping, up and up.lower())
    choice = Choice([channels] if isinstance(channels, str) else channels, mapping=mapping)
    session = Session(learnt, reading, choice, method or learnt.method or "default", frozen)
    lesson = _learn_actions(session, method or "default", paths, speech) if narrated else None
    if lesson and (known or epochs or channels):
        raise InputError("--known, --epochs and --channels do not apply to narrated actions")
    if lesson is None:
        if known is not None:
            teach(session, known, paths)
        lesson = _learn_primitives(session, paths, epochs, jobs, speech if narrated else None)

    takes = [
        replace(take, name=name, narration=_narration(speech, path) if narrated else ())
        for take, path, name in zip(lesson.takes, paths, short_names(paths), strict=True)
    ]
    result = Learnt(lesson.title, learnt, takes, lesson.actions, [*notes, *lesson.notes])
    return replace(result, written=_write(result, folder, frozen, report)) if folder else result


def _check_options(
    library: LibraryLike | None, frozen: bool, epochs: int | None, speech_fits: bool
) -> None:
    if frozen and library is None:
        raise InputError("--frozen labels with a library: give --library")
    if epochs is not None and not 1 <= epochs <= MOST_EPOCHS:
        raise InputError(f"--epochs is {epochs}: it must be from 1 to {MOST_EPOCHS}")
    if not speech_fits:
        raise InputError(
            "--hand, --actions, --scene, --object and --narration-offset need --narrated"
        )


def _check_outputs(
    folder: Path,
    inputs: Sequence[PathLike | None],
    library: LibraryLike | None,
    frozen: bool,
    force: bool,
) -> None:
    protect_inputs([folder / name for name in RESULTS], inputs, force)
    target = folder / "library.npz"
    source = file_of(library)
    if not frozen and (source is None or source.resolve() != target.resolve()):
        try:
            refuse_to_replace(target, force)
        except InputError as error:
            raise InputError(f"{error}, or --library {target} to continue it") from None


def _learn_actions(
    session: Session, method: str, paths: Sequence[Path], speech: Speech
) -> Lesson | None:
    """None if the narrations name no object."""
    from .narrated import learn_narrated

    library, frozen = session.library, session.frozen
    result = learn_narrated(
        paths, speech, session.reading, method=method, library=library, frozen=frozen
    )
    if result is None:
        return None
    way = "learnt as the hand's path relative to the objects"
    takes = [
        replace(take_of(each, each, way, True), segments=shifted(found, each.start_s))
        for each, found in zip(result.hands, result.spans, strict=True)
    ]
    return Lesson("Narrated actions", session.library, takes, result.actions, result.notes)


def _learn_primitives(
    session: Session,
    paths: Sequence[Path],
    epochs: int | None,
    jobs: int,
    speech: Speech | None,
) -> Lesson:
    watched = learn_online(session, paths, epochs, jobs)
    notes = [note for each in watched for note in each.notes]
    if speech is not None and not session.frozen:
        from .narrated import name_from_narration

        segments = [each.learner.settled() for each in watched]
        naming = name_from_narration(session.library, paths, segments, speech, session.reading)
        notes += naming.notes
    takes = [each.settled() for each in watched]
    return Lesson("Motion primitives", session.library, takes, notes=notes)


def _narration(speech: Speech, path: Path) -> tuple[Span, ...]:
    return tuple(Span(said.time, said.end, said.text) for said in speech.narration(path))


def _write(learnt: Learnt, folder: Path, frozen: bool, report: bool) -> list[Path]:
    """The library comes first: it is the one result that costs a whole run to get again."""
    segments, activities, page = (folder / name for name in RESULTS)
    written = []
    if not frozen:
        learnt.library.save(folder / "library.npz")
        written.append(folder / "library.npz")
    _write_spans(segments, [(take, take.segments) for take in learnt.takes])
    _write_spans(activities, [(take, take.activities) for take in learnt.takes])
    written += [segments, activities]
    if report:
        written.append(write_report(Report(learnt.title, [learnt]), page))
    return written


def _write_spans(path: Path, found: Sequence[tuple[Take, Sequence[Span]]]) -> None:
    def row(take: Take, span: Span) -> tuple[object, ...]:
        last = round(take.duration_s * take.rate) - 1
        frames = (min(round((t - take.start_s) * take.rate), last) for t in (span.start, span.end))
        edges = (round(span.start, 6), round(span.end, 6))
        return take.name, *edges, span.label, *(take.first_frame + frame for frame in frames)

    header = ("file", "start", "end", "label", "start_frame", "end_frame")
    write_rows(path, header, (row(take, span) for take, spans in found for span in spans))
