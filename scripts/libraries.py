"""The commands that look into a library, correct it and export from it."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from .. import pipeline
from ..pipeline.defaults import EPISODES
from . import options as o
from .output import counted, print_json, print_tree, working

Name = Annotated[str, o.argument("A primitive, as kineme show lists it.")]


def show(library: o.LibraryFile, as_json: o.AsJson = False) -> None:
    """Print a library's tree of primitives.

    Example: kineme show learnt/library.npz
    """
    outline = pipeline.show(library)
    if as_json:
        print_json(asdict(outline))
    else:
        print_tree(outline)


def rename(
    library: o.LibraryFile,
    old: Name,
    new: Annotated[str, o.argument("Its new name.")],
    merge: Annotated[bool, o.option("Make it one with the primitive NEW.", "--merge")] = False,
) -> None:
    """Name a primitive. The name survives further learning.

    Example: kineme rename learnt/library.npz p3 squat_lower
    """
    pipeline.rename(library, old, new, merge=merge)
    print(f"{old} is now {'part of ' if merge else ''}{new}")


def forget(library: o.LibraryFile, name: Name) -> None:
    """Remove a primitive. Its movement stays unassigned when it is seen again.

    Example: kineme forget learnt/library.npz p7
    """
    pipeline.forget(library, name)
    print(f"Forgot {name}")


def generate(
    library: o.LibraryFile,
    primitive: Name,
    out: Annotated[Path, o.argument("The table to write.", "OUT.csv")],
    seconds: Annotated[float | None, o.option("Stretch it to this time.", metavar="S")] = None,
    rate: Annotated[float | None, o.option("Frames a second.", metavar="HZ")] = None,
    instance: Annotated[
        str | None, o.option("A recorded instance, ranked from 1.", metavar="best|N")
    ] = None,
    force: o.Force = False,
) -> None:
    """Write a primitive's trajectory, for another learner or robot.

    Example: kineme generate learnt/library.npz p3 p3.csv --rate 100
    """
    with working(f"Generating {primitive}"):
        made = pipeline.generate(
            library, primitive, out, seconds=seconds, rate=rate, instance=instance, force=force
        )
    print(f"Wrote {out}: {counted(len(made.frames), 'frame')} at {made.rate:g} Hz")


def export(
    library: o.LibraryFile,
    dataset_id: Annotated[str, o.argument("Such as kineme/reach/expert-v0.")],
    env: Annotated[str, o.option("Such as kineme/Reach-v0.", metavar="ID")],
    episodes: Annotated[int, o.option("How many successful episodes.", metavar="N")] = EPISODES,
    seed: o.Seed = 0,
    scene: Annotated[str | None, o.option("Instead of its usual scene.", metavar="SCENE")] = None,
    force: o.Force = False,
) -> None:
    """Write successful executions as a Minari dataset.

    Example: kineme export learnt/library.npz kineme/imitate/expert-v0 --env kineme/Imitate-v0
    """
    with working(f"Exporting {dataset_id}"):
        made = pipeline.export(
            library, dataset_id, env=env, episodes=episodes, seed=seed, scene=scene, force=force
        )
    print(f"Wrote {made.path}: {counted(made.episodes, 'episode')}, {counted(made.steps, 'step')}")
