"""The commands that inspect, convert and make recordings."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

from .. import pipeline
from ..pipeline.defaults import MISLABEL, NOISE_MM, OCCLUSION
from . import options as o
from .output import counted, notes, print_json, showing, suggest, working

if TYPE_CHECKING:
    from ..pipeline import ReadOptions


@o.reads_recordings
def info(
    file: o.File,
    as_json: o.AsJson = False,
    **reading: Unpack["ReadOptions"],
) -> None:
    """Say what a recording holds.

    Example: kineme info take.c3d --json
    """
    found = pipeline.info(file, **reading)
    if as_json:
        print_json(asdict(found))
        return
    print(f"{file}: {found.format}, {found.frames:,} frames at {found.rate:g} Hz", end=" ")
    print(f"({found.seconds:.1f} s), {found.missing:.1%} of the samples missing")
    for kind, names in (("point", found.points), ("other channel", found.angles)):
        if names:
            print(f"{counted(len(names), kind)}: {', '.join(names)}")
    notes(found.notes)


@o.reads_recordings
def convert(
    file: o.File,
    out: Annotated[Path, o.argument("A .csv, .c3d or .trc file.", "OUT")],
    force: o.Force = False,
    **reading: Unpack["ReadOptions"],
) -> None:
    """Write a recording in another format. A skeleton becomes its joints' positions.

    Example: kineme convert walk.bvh walk.c3d
    """
    with showing(f"Converting {file.name}"):
        done = pipeline.convert(file, out, force=force, **reading)
    notes(done.notes)
    print(f"Wrote {done.path}: {counted(done.frames, 'frame')} of {done.channels} channels")


@o.reads_recordings
def retarget(
    file: o.File,
    out: Annotated[Path, o.argument("The table to write.", "OUT.csv")],
    as_json: o.AsJson = False,
    force: o.Force = False,
    **reading: Unpack["ReadOptions"],
) -> None:
    """Fit the humanoid to a recording, and write its 26 coordinates.

    Example: kineme retarget take.c3d joints.csv
    """
    with working(f"Fitting the humanoid to {file.name}"):
        fit = pipeline.retarget(file, out, force=force, **reading)
    if as_json:
        print_json({name: value for name, value in vars(fit).items() if name != "coordinates"})
        return
    notes(fit.notes)
    print(f"Wrote {out}: {counted(fit.frames, 'frame')}, at {fit.frames_per_second:,.0f} frames/s")
    print(f"The limbs are off by a median of {fit.limb_error_deg:.1f} degrees.")
    print(f"The humanoid is {fit.scale:.2f} times the person's size.")
    print(f"The body was not seen in {fit.missing:.1%} of the frames.")


def synth(
    kind: Annotated[str, o.argument("exercise or wheel.", "KIND")],
    out: o.Out,
    seed: o.Seed = 0,
    seconds: Annotated[float | None, o.option("Each person's time.", metavar="S")] = None,
    people: Annotated[int | None, o.option("How many people.", metavar="N")] = None,
    scene: Annotated[str | None, o.option("For wheel: act out its task.", metavar="SCENE")] = None,
    noise: o.Noise = NOISE_MM,
    occlusion: o.Occlusion = OCCLUSION,
    mislabel: o.Mislabel = MISLABEL,
    force: o.Force = False,
) -> None:
    """Make demonstrations, as marker files with their truth.

    exercise is one person's four minutes of arm raises, squats, kicks and marching. wheel is six
    people's narrated wheel changes.

    Example: kineme synth exercise --out takes --seed 1 --noise 5
    """
    with working(f"Making {kind} demonstrations"):
        made = pipeline.synth(
            kind,
            out,
            seed=seed,
            seconds=seconds,
            people=people,
            scene=scene,
            noise=noise,
            occlusion=occlusion,
            mislabel=mislabel,
            force=force,
        )
    for each in made:
        print(f"Wrote {each.path}: {each.markers.duration:.0f} s, {len(each.truth)} motions")
    narrated = ["--narrated"] if made[0].narration else []
    listening = ["--scene", scene] if scene else []
    suggest("learn", *(each.path for each in made), *narrated, *listening, "--out", "learnt")


@o.reads_recordings
def replay(
    file: o.File,
    out: o.Out,
    scene: o.Scene = "floor",
    video: o.Video = False,
    hand: o.Hand = None,
    up: o.Up = None,
    seed: o.Seed = 0,
    noise: o.Noise = NOISE_MM,
    occlusion: o.Occlusion = OCCLUSION,
    mislabel: o.Mislabel = MISLABEL,
    force: o.Force = False,
    **reading: Unpack["ReadOptions"],
) -> None:
    """Act out a capture in a scene, and record it again through virtual markers.

    Example: kineme replay person1.csv --scene wheel --out again --video
    """
    with working(f"Replaying {file.name}"):
        made = pipeline.replay(
            file,
            out,
            scene=scene,
            video=video,
            hand=hand,
            up=up,
            seed=seed,
            noise=noise,
            occlusion=occlusion,
            mislabel=mislabel,
            force=force,
            **reading,
        )
    print(f"Wrote {', '.join(str(path) for path in (made.path, made.video) if path)}")
