"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer


def option(help_text: str, *names: str, metavar: str | None = None) -> Any:  # noqa: ANN401
    return typer.Option(*names, help=help_text, metavar=metavar)


def argument(help_text: str, metavar: str | None = None) -> Any:  # noqa: ANN401
    return typer.Argument(help=help_text, metavar=metavar, show_default=False)


File = Annotated[Path, argument("A capture file: C3D, BVH, AMC, TRC, MOT, TSV or CSV.")]
LibraryFile = Annotated[Path, argument("A library.npz from kineme learn.")]
Out = Annotated[Path, option("The folder for the results.", metavar="DIR")]
Force = Annotated[bool, option("Replace files that are otherwise protected.", "--force")]
AsJson = Annotated[bool, option("Print JSON.", "--json")]
Seed = Annotated[int, option("The same seed gives the same result.", metavar="N")]
Jobs = Annotated[int, option("Work in this many processes.", metavar="N")]
Cluster = Annotated[str | None, option("Work on this Dask scheduler.", metavar="ADDRESS")]
Video = Annotated[bool, option("Also write a video.", "--video")]
Scene = Annotated[
    str, option("floor, clutter, wheel, wheel-clutter, or a YAML file.", metavar="SCENE")
]

Rate = Annotated[float | None, option("Frames a second, where the file has none.", metavar="HZ")]
Units = Annotated[
    str | None, option("The file's units where it states none: mm, deg, or mm,deg.", metavar="UNIT")
]
Mapping = Annotated[
    Path | None, option("Which markers are which body landmarks.", "--map", metavar="FILE.yaml")
]
Subject = Annotated[str | None, option("Keep only this person's markers.", metavar="PREFIX")]
Start = Annotated[float | None, option("Skip what comes before this time.", metavar="SECONDS")]
End = Annotated[float | None, option("Skip what comes from this time on.", metavar="SECONDS")]

Noise = Annotated[float, option("Marker noise on each axis.", metavar="MM")]
Occlusion = Annotated[float, option("Marker samples that are lost.", metavar="SHARE")]
Mislabel = Annotated[float, option("Marker samples under a wrong label.", metavar="SHARE")]
Hand = Annotated[
    str | None, option("The hand's marker; by default the right hand.", metavar="NAME")
]
