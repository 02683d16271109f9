"""Regenerates the environments' default library: python examples/make_default_library.py

It is learnt from generated demonstrations: an exercise session, and narrated wheel changes.
"""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from kineme.pipeline import learn, synth
from kineme.sim.envs.base import DEFAULT_LIBRARY

EXERCISE_S = 90
WHEEL_PEOPLE = 3


def main(path: Path = DEFAULT_LIBRARY) -> None:
    with TemporaryDirectory() as folder:
        (session,) = synth("exercise", Path(folder, "exercise"), seconds=EXERCISE_S)
        changes = synth("wheel", Path(folder, "wheel"), people=WHEEL_PEOPLE)
        exercises = learn(session.path)
        paths = [change.path for change in changes]
        library = learn(paths, library=exercises.library, narrated=True).library

    # As a person would, name each primitive after the movement that it mostly covers.
    for name in exercises.library.names:
        middles = [(s.start + s.end) / 2 for s in exercises.takes[0].segments if s.label == name]
        covered = Counter(t.label for t in session.truth for m in middles if t.start <= m < t.end)
        for movement, _ in covered.most_common(1):
            library.rename(name, movement, merge=movement in library)
    library.save(path)
    print(f"Wrote {path}: {', '.join(library.names)}")


if __name__ == "__main__":
    main()
