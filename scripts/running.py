"""The commands that put the humanoid to work."""

from pathlib import Path
from typing import Annotated

import typer

from .. import pipeline
from ..pipeline.defaults import DEMO_FOLDER
from . import options as o
from .output import print_table, print_tree, working

FAILED = 1


def demo(out: o.Out = Path(DEMO_FOLDER), force: o.Force = False) -> None:
    """Run the whole pipeline on synthesized demonstrations.

    Example: kineme demo --out kineme-demo
    """
    with working("kineme demo"):
        shown = pipeline.demo(out, force=force)
    for lesson in shown.report.lessons:
        print(f"\n{lesson.title}")
        print_tree(pipeline.show(lesson.library))
    for table in shown.report.tables:
        print_table(table)
    print(f"Open the report: {shown.page}")
    if not shown.succeeded:
        raise typer.Exit(FAILED)


def run(
    library: o.LibraryFile,
    out: o.Out,
    steps: Annotated[
        list[str] | None, o.argument("Primitives, or actions such as 'unscrew(stud2)'.")
    ] = None,
    scene: o.Scene = "floor",
    trials: Annotated[int, o.option("Runs, each with its own seed.", metavar="N")] = 1,
    seed: o.Seed = 0,
    video: o.Video = False,
    gui: Annotated[bool, o.option("Show it in a window, in real time.", "--gui")] = False,
    report: Annotated[bool, o.option("Write report.html.")] = True,
    jobs: o.Jobs = 1,
    cluster: o.Cluster = None,
    force: o.Force = False,
) -> None:
    """Have the humanoid perform primitives in physics.

    With no steps it does the scene's task, or else each primitive in runs of its own.

    \b
    Examples:
      kineme run learnt/library.npz --out ran --video
      kineme run learnt/library.npz p1 p2 --scene clutter --trials 10 --out ran
      kineme run actions/library.npz --scene wheel --out changed
    """
    with working("kineme run"):
        ran = pipeline.run(
            library,
            steps or (),
            out=out,
            scene=scene,
            trials=trials,
            seed=seed,
            video=video,
            gui=gui,
            report=report,
            jobs=jobs,
            cluster=cluster,
            force=force,
        )
    print_table(ran.table)
    written = filter(None, (out / "result.json", ran.video, ran.report))
    print(f"Wrote {', '.join(map(str, written))} and each trial's trajectory")
    if ran.successes < ran.trials:
        raise typer.Exit(FAILED)


def check(
    scenarios: Annotated[
        list[Path], o.argument("Files of demonstrations and thresholds.", "SCENARIO.yaml")
    ],
    junit: Annotated[Path | None, o.option("Write JUnit XML.", metavar="FILE")] = None,
    out: Annotated[Path | None, o.option("Keep the files and a report.", metavar="DIR")] = None,
    seed: Annotated[int | None, o.option("Use only this demonstration seed.", metavar="N")] = None,
    jobs: o.Jobs = 1,
    cluster: o.Cluster = None,
    force: o.Force = False,
) -> None:
    """Synthesize, learn, execute, and hold the figures against thresholds.

    A scenario may name Python functions, and then runs that code.

    Example: kineme check scenarios/*.yaml --junit results.xml

    \b
    A scenario:
      learn: {library: learnt/library.npz}
      run: {scene: clutter, steps: [p1, p2], trials: 5}
      expect: {success_rate: {min: 1}}
    """
    with working("kineme check"):
        checked = pipeline.check(
            scenarios, junit=junit, out=out, seed=seed, jobs=jobs, cluster=cluster, force=force
        )
    print_table(checked.table)
    for line in checked.reproductions:
        print(line)
    if checked.written:
        print(f"Wrote {', '.join(map(str, checked.written))}")
    if not checked.passed:
        raise typer.Exit(FAILED)
