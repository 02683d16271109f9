"""The online learner, run over files in order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..capture import InputError, PathLike, naming, read_labels
from ..learner import Learner, Library
from ..report import Take
from .executor import map_ahead, open_executor
from .preparing import Choice, Prepared, Reading, prepare, shifted
from .progress import track


@dataclass(frozen=True)
class Session:
    """How one `learn` command learns."""

    library: Library
    reading: Reading
    choice: Choice
    method: str
    frozen: bool = False

    def learner(self, prepared: Prepared, frozen: bool) -> Learner:
        motion = prepared.motion
        with naming(motion.source):
            return Learner(
                motion.channels,
                motion.rate,
                library=self.library,
                method=self.method,
                frozen=frozen,
            )


@dataclass(frozen=True, eq=False)
class Watched:
    """A recording's last pass. Its learner settles the labels once all learning is done."""

    take: Take
    learner: Learner
    notes: Sequence[str]

    def settled(self) -> Take:
        return replace(self.take, segments=shifted(self.learner.spans(), self.take.start_s))


def learn_online(
    session: Session, paths: Sequence[Path], epochs: int | None, jobs: int
) -> list[Watched]:
    """Without `epochs`, a recording that the library has seen is only labelled."""
    recordings: Iterable[Prepared] = _prepared(session, paths, jobs)
    passes = epochs or 1
    if passes > 1:
        recordings = list(track(recordings, "Reading", len(paths)))
    watched: list[Watched] = []
    for epoch in range(passes):
        title = f"Learning, epoch {epoch + 1}" if passes > 1 else "Learning"
        counted = track(recordings, title, len(paths))
        watched = [_watch(session, prepared, again=epochs is not None) for prepared in counted]
    return watched


def teach(session: Session, labels: PathLike, paths: Sequence[Path]) -> None:
    """Seeds named primitives from a `file,start,end,label` table, each row once."""
    whole_file = replace(session.reading, start=None, end=None)
    for name, examples in read_labels(labels).items():
        recording = whole_file.read(_labelled_file(name, Path(labels), paths))
        prepared = prepare(recording, _narrowed(session))
        learner = session.learner(prepared, frozen=session.frozen)
        for span in (example for example in examples if example.label):
            mark = f"known:{prepared.fingerprint}:{span.start:g}:{span.end:g}:{span.label}"
            if mark in session.library.seen:
                continue
            with naming(f"{labels}: {name} at {span.start:g} s"):
                if span.start < 0 or span.end > recording.duration + 1 / recording.rate:
                    raise InputError(f"it lies outside the recording's {recording.duration:g} s")
                first, last = round(span.start * recording.rate), round(span.end * recording.rate)
                learner.teach(span.label, prepared.motion.frames[first : last + 1])
            session.library.seen.add(mark)


def _watch(session: Session, prepared: Prepared, again: bool) -> Watched:
    seen = prepared.fingerprint in session.library.seen and not again
    learner = session.learner(prepared, frozen=session.frozen or seen)
    learner.update(prepared.motion.frames)
    learner.finish()
    notes = list(prepared.notes)
    if not session.frozen:
        session.library.seen.add(prepared.fingerprint)
        if seen:
            notes.append(f"{prepared.take.name}: already in the library, so it was only labelled")
    return Watched(prepared.take, learner, notes)


def _prepared(session: Session, paths: Sequence[Path], jobs: int) -> Iterator[Prepared]:
    """The first recording decides the channels of a new library, and the others follow it."""
    first = _read_and_prepare(session.reading, _narrowed(session), paths[0])
    yield first
    choice = replace(session.choice, known=session.library.channels or first.motion.channels)
    with open_executor(min(jobs, max(len(paths) - 1, 1))) as executor:
        work = partial(_read_and_prepare, session.reading, choice)
        yield from map_ahead(executor, work, paths[1:], ahead=2 * jobs - 1)


def _narrowed(session: Session) -> Choice:
    return replace(session.choice, known=session.library.channels)


def _read_and_prepare(reading: Reading, choice: Choice, path: Path) -> Prepared:
    return prepare(reading.read(path), choice)


def _labelled_file(name: str, labels: Path, paths: Sequence[Path]) -> Path:
    """The input whose stem or path ends as `name`, else a file beside the table."""
    ending = Path(name.lower().replace("\\", "/")).parts
    lowered = ((path, Path(str(path.absolute()).lower())) for path in paths)
    matches = [p for p, low in lowered if ending in (low.parts[-len(ending) :], (low.stem,))]
    if len(matches) > 1:
        raise InputError(f"{labels}: {name} could be {' or '.join(map(str, matches))}")
    for candidate in (*matches, labels.parent / name, Path(name)):
        if candidate.is_file():
            return candidate
    raise InputError(f"{labels}: no recording {name}; the inputs are {', '.join(map(str, paths))}")
