"""The commands that inspect, convert and make recordings."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from .. import pipeline
from ..pipeline.defaults import MISLABEL, NOISE_MM, OCCLUSION
from . import options as o
from .output import counted, notes, print_json, suggest, working


def info(
    file: o.File,
    as_json: o.AsJson = False,
    rate: o.Rate = None,
    units: o.Units = None,
    mapping: o.Mapping = None,
    subject: o.Subject = None,
    start: o.Start = None,
    end: o.End = None,
) -> None:
    """Say what a recording holds.

    Example: kineme info take.c3d --json
    """
    found = pipeline.info(file, rate=rate, units=units, subject=subject, start=start, end=end)
    if as_json:
        print_json(asdict(found))
        return
    print(f"{file}: {found.format}, {found.frames:,} frames at {found.rate:g} Hz", end=" ")
    print(f"({found.seconds:.1f} s), {found.missing:.1%} of the samples missing")
    for kind, names in (("point", found.points), ("other channel", found.angles)):
        if names:
            print(f"{counted(len(names), kind)}: {', '.join(names)}")
    notes(found.notes)


def convert(
    file: o.File,
    out: Annotated[Path, o.argument("A .csv, .c3d or .trc file.")],
    rate: o.Rate = None,
    units: o.Units = None,
    mapping: o.Mapping = None,
    subject: o.Subject = None,
    start: o.Start = None,
    end: o.End = None,
    force: o.Force = False,
) -> None:
    """Write a recording in another format. A skeleton becomes its joints' positions.

    Example: kineme convert walk.bvh walk.c3d
    """
    done = pipeline.convert(
        file, out, force=force, rate=rate, units=units, subject=subject, start=start, end=end
    )
    notes(done.notes)
    print(f"Wrote {done.path}: {counted(done.frames, 'frame')} of {done.channels} channels")


def retarget(
    file: o.File,
    out: Annotated[Path, o.argument("The table to write.", "OUT.csv")],
    as_json: o.AsJson = False,
    rate: o.Rate = None,
    units: o.Units = None,
    mapping: o.Mapping = None,
    subject: o.Subject = None,
    start: o.Start = None,
    end: o.End = None,
    force: o.Force = False,
) -> None:
    """Fit the humanoid to a recording, and write its 26 coordinates.

    Example: kineme retarget take.c3d joints.csv
    """
    with working():
        fit = pipeline.retarget(
            file,
            out,
            rate=rate,
            units=units,
            mapping=mapping,
            subject=subject,
            start=start,
            end=end,
            force=force,
        )
    figures = {name: value for name, value in vars(fit).items() if name != "coordinates"}
    if as_json:
        print_json(figures)
        return
    notes(fit.notes)
    print(f"Wrote {out}: {counted(len(fit.coordinates.frames), 'frame')}")
    for name, value in figures.items():
        if isinstance(value, float):
            print(f"{name.replace('_', ' ')}: {value:,.{3 if value < 100 else 0}f}")


def synth(
    kind: Annotated[str, o.argument("exercise or wheel.")],
    out: o.Out,
    seed: o.Seed = 0,
    seconds: Annotated[float | None, o.option("Each person's time.", metavar="S")] = None,
    people: Annotated[int | None, o.option("How many people.", metavar="N")] = None,
    scene: Annotated[str | None, o.option("For wheel: act out this scene's task.")] = None,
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
    with working():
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
    suggest("learn", *(each.path for each in made), *narrated, "--out", "learnt")


def replay(
    file: o.File,
    out: o.Out,
    scene: o.Scene = "floor",
    video: o.Video = False,
    hand: o.Hand = None,
    seed: o.Seed = 0,
    noise: o.Noise = NOISE_MM,
    occlusion: o.Occlusion = OCCLUSION,
    mislabel: o.Mislabel = MISLABEL,
    rate: o.Rate = None,
    units: o.Units = None,
    mapping: o.Mapping = None,
    subject: o.Subject = None,
    start: o.Start = None,
    end: o.End = None,
    force: o.Force = False,
) -> None:
    """Act out a capture in a scene, and record it again through virtual markers.

    Example: kineme replay person1.csv --scene wheel --out again --video
    """
    with working():
        made = pipeline.replay(
            file,
            out,
            scene=scene,
            video=video,
            hand=hand,
            seed=seed,
            noise=noise,
            occlusion=occlusion,
            mislabel=mislabel,
            rate=rate,
            units=units,
            mapping=mapping,
            subject=subject,
            start=start,
            end=end,
            force=force,
        )
    print(f"Wrote {', '.join(str(path) for path in (made.path, made.video) if path)}")
