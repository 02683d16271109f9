"""The `score` command: anyone's segments against truth files."""

from pathlib import Path

from ..capture import InputError, PathLike, Span, read_labels, read_spans
from .metrics import SCORERS, Figures

TRUTH_SUFFIX = ".truth.csv"


def score(
    segments: PathLike,
    truth: PathLike,
    *,
    kind: str = "primitives",
) -> Figures:
    """The figures of a `file,start,end,label` table, given a folder of `STEM.truth.csv` files.

    A recording without rows counts as all missed, where it is known to have been watched: from
    the `activities.csv` beside a `segments.csv`, or because the table has no rows at all.
    """
    if kind not in SCORERS:
        raise InputError(f"--kind {kind}: the kinds are {', '.join(SCORERS)}")
    folder = Path(truth)
    if not folder.is_dir():
        raise InputError(f"{truth}: not a folder of truth files")
    found = _by_truth_file(segments, folder)
    listing = Path(segments).with_name("activities.csv")
    watched = (
        read_labels(listing) if Path(segments).name == "segments.csv" and listing.is_file() else {}
    )
    expected = [path for name in watched if (path := _truth_in(folder, name)).is_file()]
    if not found and not expected:
        expected = sorted(folder.glob(f"*{TRUTH_SUFFIX}"))
    pairs = [(read_spans(path), found.get(path, [])) for path in dict.fromkeys([*found, *expected])]
    if not pairs:
        raise InputError(f"{segments}: it has no rows, and {truth} has no truth files")
    return {"recordings": len(pairs), **SCORERS[kind](pairs)}


def truth_of(recording: Path) -> Path:
    return recording.with_name(recording.stem + TRUTH_SUFFIX)


def _by_truth_file(segments: PathLike, folder: Path) -> dict[Path, list[Span]]:
    labels = read_labels(segments)
    owners: dict[Path, str] = {}
    for name in labels:
        if (other := owners.setdefault(_truth_in(folder, name), name)) != name:
            raise InputError(f"{segments}: {other} and {name} would share one truth file")
    return {path: labels[name] for path, name in owners.items()}


def _truth_in(folder: Path, name: str) -> Path:
    """In the sub-folder that the name gives, if there is one."""
    nested = truth_of(folder / name)
    return nested if nested.is_file() else truth_of(folder / Path(name).name)
