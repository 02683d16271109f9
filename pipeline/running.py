"""The `run` command: a library's primitives, performed in physics."""

import json
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ..capture import InputError, PathLike, Recording, atomic_path, refuse_to_replace, write
from ..learner import Library
from ..report import Report, Table, write_report
from ..scenes import Scene, Step, load_scene
from ..sim.failure import Kind
from ..sim.outcome import Outcome, StepResult
from ..sim.programme import check_primitive
from ..sim.task import check_steps, task_steps
from ..sim.trial import TrialSettings, run_trial
from ..sim.video import join_videos
from ..sim.world.client import require_display
from .executor import check_seed, map_ahead, open_executor
from .libraries import LibraryLike, open_library
from .paths import output_folder
from .progress import track

RESULT = "result.json"
VIDEO = "video.mp4"
MOST_TRIALS = 100_000
TRIALS_AHEAD = 256
"""Finished trials that may wait in memory for an earlier, slower one."""


@dataclass(frozen=True, eq=False)
class Run:
    """One trial."""

    seed: int
    asked: tuple[str, ...]
    """The steps that it was given."""
    success: bool
    failure: Kind | None
    reason: str | None
    """One line: what went wrong, and when."""
    time: float | None
    """When it failed, in seconds."""
    bodies: tuple[str, ...]
    """What was involved in the failure."""
    steps: tuple[StepResult, ...]
    """The steps that it got through."""
    trajectory: Path | Recording
    """The measured coordinates: a file in the output folder, or themselves if there is none."""


@dataclass(frozen=True, eq=False)
class Ran:
    runs: tuple[Run, ...]
    scene: str
    out: Path | None
    video: Path | None
    """All the runs, one after another."""
    report: Path | None = None

    @property
    def trials(self) -> int:
        return len(self.runs)

    @property
    def successes(self) -> int:
        return sum(run.success for run in self.runs)

    @property
    def table(self) -> Table:
        """One row a run, with its worst step's tracking error and slow-down."""
        title = f"{self.successes} of {self.trials} trials succeeded in {self.scene}"
        header = ("steps", "seed", "outcome", "tracking RMS", "slow-down", "reason")
        failed = [not run.success for run in self.runs]
        return Table(title, header, [_row(run) for run in self.runs], failed)


def _row(run: Run) -> tuple[str, ...]:
    asked = run.asked if len(run.asked) <= 3 else (*run.asked[:2], f"and {len(run.asked) - 2} more")
    tracking = f"{max(step.tracking_rms for step in run.steps):.3f}" if run.steps else ""
    slowdown = f"{max(step.slowdown for step in run.steps):.2f}" if run.steps else ""
    outcome = run.failure or "success"
    return ", ".join(asked), str(run.seed), outcome, tracking, slowdown, run.reason or ""


def run(
    library: LibraryLike,
    steps: Sequence[str] = (),
    *,
    out: PathLike | None = None,
    scene: Scene | PathLike = "floor",
    trials: int = 1,
    seed: int = 0,
    video: bool = False,
    gui: bool = False,
    jobs: int = 1,
    cluster: str | Executor | None = None,
    report: bool = True,
    force: bool = False,
    balancing: bool = True,
    planning: bool = True,
) -> Ran:
    """Perform `steps` in `trials` trials, with seeds from `seed` upwards.

    With no steps: the scene's task if it has one, else every leaf primitive in trials of its own.
    Turn off `balancing` or `planning` for a control that shows what each is for.
    """
    settings = TrialSettings(video, gui, balancing, planning)
    _check_options(settings, out, trials, seed, elsewhere=jobs > 1 or cluster is not None)
    library = open_library(library)
    scene = load_scene(scene)
    sequences = _sequences(library, [steps] if isinstance(steps, str) else steps, scene)
    work = [(sequence, seed + trial) for sequence in sequences for trial in range(trials)]
    folder = None if out is None else output_folder(out)
    names = [f"trajectory-{number:03}.csv" for number in range(1, len(work) + 1)]
    stale = _claim(folder, [RESULT, *names, *([VIDEO] if video else [])], force) if folder else []
    runs: list[Run] = []
    with open_executor(jobs, cluster) as executor, TemporaryDirectory(prefix="kineme-") as scratch:
        attempt = partial(_attempt, library, scene, settings)
        ahead = 1 if jobs == 1 and cluster is None else TRIALS_AHEAD
        outcomes = track(map_ahead(executor, attempt, work, ahead), "Running trials", len(work))
        clips = [Path(scratch, name).with_suffix(".mp4") for name in names]
        for outcome, name, clip in zip(outcomes, names, clips, strict=True):
            runs.append(_kept(outcome, folder / name if folder else None))
            if outcome.video:
                clip.write_bytes(outcome.video)
        if folder and video:
            with atomic_path(folder / VIDEO) as path:
                join_videos(clips, path)
    ran = Ran(tuple(runs), scene.name, folder, folder / VIDEO if folder and video else None)
    if folder:
        _write_result(ran, folder / RESULT)
    for path in stale:
        path.unlink()
    return replace(ran, report=_write_report(ran, folder)) if folder and report else ran


def _check_options(
    settings: TrialSettings, out: PathLike | None, trials: int, seed: int, elsewhere: bool
) -> None:
    if not 1 <= trials <= MOST_TRIALS:
        raise InputError(f"--trials is {trials}: it must be from 1 to {MOST_TRIALS:,}")
    check_seed(seed)
    if settings.video and out is None:
        raise InputError("--video needs --out, a folder to write it to")
    if settings.gui and elsewhere:
        raise InputError("--gui shows one trial at a time here: leave out --jobs and --cluster")
    if settings.gui:
        require_display()


def _sequences(library: Library, steps: Sequence[str], scene: Scene) -> list[tuple[str, ...]]:
    """The steps of each kind of trial."""
    steps = steps or task_steps(scene, library)
    if steps:
        sequences = [tuple(steps)]
    else:
        movements = [leaf.name for leaf in library.leaves if not leaf.reference]
        sequences = [(name,) for name in movements or library.names]
    if not sequences:
        raise InputError(f"{library.source}: the library has no primitives to run")
    for name in dict.fromkeys(step for each in sequences for step in each if not Step.parse(step)):
        check_primitive(library, name)
    check_steps([step for step in steps if Step.parse(step)], scene, library)
    return sequences


def _claim(folder: Path, names: Sequence[str], force: bool) -> list[Path]:
    """Only what an earlier run lists as its own may be replaced. Returns the rest of that run."""
    try:
        earlier = json.loads((folder / RESULT).read_bytes())
        own = {RESULT, earlier["video"], *(entry["trajectory"] for entry in earlier["runs"])}
    except (OSError, ValueError, KeyError, TypeError):
        own = set()
    for name in names:
        refuse_to_replace(folder / name, force or name in own)
    left_over = own - set(names)
    return [path for path in folder.glob("*") if path.name in left_over]


def _write_report(ran: Ran, folder: Path) -> Path:
    """Beside the results of `learn`, it leaves their report in place."""
    name = "runs.html" if (folder / "segments.csv").exists() else "report.html"
    videos = [ran.video] if ran.video else []
    return write_report(Report("Runs", tables=[ran.table], videos=videos), folder / name)


def _attempt(
    library: Library, scene: Scene, settings: TrialSettings, job: tuple[tuple[str, ...], int]
) -> Outcome:
    steps, seed = job
    return run_trial(library, steps, scene, seed, settings)


def _kept(outcome: Outcome, path: Path | None) -> Run:
    if path:
        write(outcome.trajectory, path)
    when = "" if outcome.failure == "refused" else f" at {outcome.time or 0:.2f} s"
    return Run(
        seed=outcome.seed,
        asked=outcome.asked,
        success=outcome.success,
        failure=outcome.failure,
        reason=outcome.reason and outcome.reason + when,
        time=outcome.time,
        bodies=outcome.bodies,
        steps=outcome.steps,
        trajectory=path or outcome.trajectory,
    )


def _write_result(ran: Ran, path: Path) -> None:
    result = {
        "trials": ran.trials,
        "successes": ran.successes,
        "scene": ran.scene,
        "video": ran.video,
        "runs": [asdict(entry) for entry in ran.runs],
    }
    with atomic_path(path) as scratch:
        text = json.dumps(result, indent=2, default=lambda file: file.name)
        scratch.write_text(text + "\n", encoding="utf-8")
