"""One case of a scenario: one seed's demonstrations, learnt, scored and performed."""

import shlex
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ..capture import Span, read_spans
from ..learner import Library
from ..report import Table, Take
from ..scenes import Scene, Step, load_scene
from .episodes import evaluate
from .learning import learn
from .metrics import SCORERS, Figures
from .own_code import Crash, own_function, spans_from
from .paths import list_recordings
from .reading import Reading
from .results import LIBRARY
from .running import run
from .runs import Run
from .scenario import SCORED, Demonstrations, Running, Scenario
from .scoring import truth_of
from .speech import Speech
from .synthesis import synth

Spans = Sequence[Sequence[Span]]
"""Those of each recording."""


@dataclass(frozen=True, eq=False)
class Case:
    """It carries its library and scenes with it, so that a worker needs no file."""

    scenario: Scenario
    library: Library | None
    shown_in: Scene | None
    run_in: Scene | None
    seed: int | None = None
    figures: Figures = field(default_factory=dict)
    takes: Sequence[Take] = ()
    runs: Table | None = None
    first_failed: Run | None = None
    remarks: tuple[str, ...] = ()
    """What may explain a miss."""

    @classmethod
    def of(cls, scenario: Scenario) -> "Case":
        shown, fixed = scenario.spec.demonstrations, scenario.spec.learn.library
        library = Library.load(scenario.beside(fixed)) if fixed else None
        names = (shown and shown.scene, scenario.spec.run_scene)
        shown_in, run_in = (load_scene(scenario.scene(n)) if n else None for n in names)
        return cls(scenario, library, shown_in, run_in)

    def remarking(self, *remarks: str) -> "Case":
        return replace(self, remarks=(*self.remarks, *remarks))


def learn_case(case: Case, jobs: int = 1) -> Case:
    """The case with its library, and the figures that learning gives."""
    shown, asked = case.scenario.spec.demonstrations, case.scenario.spec.learn
    if shown is not None:
        with TemporaryDirectory(prefix="kineme-") as scratch:
            paths = _demonstrations(case, shown, Path(scratch))
            truth = [read_spans(truth_of(path)) for path in paths] if _kinds(case) else []
            way = _their_way if asked.learner else _our_way
            case = way(case, shown, paths, truth, jobs)
    if case.library is None:
        return case
    return replace(case, figures=case.figures | {"primitives": len(case.library.names)})


def run_case(case: Case, executor: Executor | None, out: Path | None, force: bool) -> Case:
    """The case with the figures of its trials. It has none if what they need was not learnt."""
    asked, library = case.scenario.spec.run, case.library
    if asked is None:
        return case
    if asked.policy:
        return _played(case, asked)
    if library is None or not library.names:
        return case.remarking("Nothing was run: there is no primitive to perform.")
    steps = asked.steps or [str(step) for step in (case.run_in.steps if case.run_in else ())]
    needed = [step.action if (step := Step.parse(text)) else text for text in steps]
    if absent := [name for name in needed if name not in library]:
        has = ", ".join(library.names)
        return case.remarking(f"Nothing was run: the library has no {absent[0]}; it has {has}.")
    ran = run(
        library,
        steps,
        out=out,
        scene=case.run_in or "floor",
        trials=asked.trials,
        seed=asked.seed,
        report=False,
        cluster=executor,
        force=force,
    )
    figures = {"success_rate": ran.successes / ran.trials}
    if done := [step for each in ran.runs for step in each.steps]:
        figures["tracking_rms"] = max(step.tracking_rms for step in done)
        figures["slowdown"] = max(step.slowdown for step in done)
    failed = next((each for each in ran.runs if not each.success), None)
    case = _with_trials(replace(case, first_failed=failed), figures, ran.table)
    return case.remarking(*_how_to_watch(case.scenario, failed, out)) if failed else case


def film_failure(case: Case, out: Path) -> Path | None:
    """A video of the case's first failed trial, which is run again for it."""
    trial, scene = case.first_failed, case.run_in or "floor"
    if trial is None or case.library is None:
        return None
    again = run(
        case.library, trial.asked, out=out, scene=scene, seed=trial.seed, video=True, report=False
    )
    return again.video


def _played(case: Case, asked: Running) -> Case:
    settings = dict(asked.settings)
    if "recording" in settings:
        settings["recording"] = case.scenario.beside(str(settings["recording"]))
    where = (str(asked.env), asked.trials, asked.seed, case.library, case.run_in)
    try:
        with own_function(str(asked.policy), case.scenario.path.parent) as policy:
            found = evaluate(policy, *where, **settings)
    except Crash as crash:
        return case.remarking(str(crash))
    return _with_trials(case, found.figures, found.table)


def _with_trials(case: Case, figures: Figures, table: Table) -> Case:
    case = replace(case, figures=case.figures | figures, runs=table)
    if not any(table.failed):
        return case
    cells = zip(table.header, table.rows[table.failed.index(True)], strict=True)
    trial = ", ".join(f"{name}: {cell}" for name, cell in cells if cell)
    return case.remarking(f"First failed trial: {trial}")


def _how_to_watch(scenario: Scenario, trial: Run, out: Path | None) -> list[str]:
    """The command that films this one trial, if its library is in a file."""
    fixed, scene = scenario.spec.learn.library, scenario.spec.run_scene
    library = scenario.beside(fixed) if fixed else out and out / LIBRARY
    if library is None:
        return []
    words = ["kineme", "run", library, *trial.asked, "--seed", trial.seed]
    words += ["--scene", scenario.scene(scene)] if scene else []
    return [f"Watch it with: {shlex.join(map(str, words))} --out failed-trial --video"]


def _demonstrations(case: Case, shown: Demonstrations, scratch: Path) -> list[Path]:
    if shown.synth is None or case.seed is None:
        return list_recordings([case.scenario.pattern(each) for each in shown.files])[0]
    settings = shown.model_dump(include={"seconds", "people", "noise", "occlusion", "mislabel"})
    made = synth(shown.synth, scratch, seed=case.seed, scene=case.shown_in, **settings)
    return [each.path for each in made if each.path]


def _our_way(case: Case, shown: Demonstrations, paths: list[Path], truth: Spans, jobs: int) -> Case:
    asked, beside = case.scenario.spec.learn, case.scenario.beside
    learnt = learn(
        paths,
        library=case.library,
        frozen=case.library is not None,
        narrated=shown.synth == "wheel" if asked.narrated is None else asked.narrated,
        known=beside(asked.known) if asked.known else None,
        mapping=beside(shown.map) if shown.map else None,
        jobs=jobs,
        **asked.model_dump(exclude={"library", "learner", "narrated", "known"}),
        **shown.model_dump(include={"rate", "units", "subject", "up"}),
    )
    segments = [take.segments for take in learnt.takes]
    figures = _scores(case, truth, segments, [take.activities for take in learnt.takes])
    return replace(case, library=learnt.library, takes=learnt.takes, figures=figures)


def _their_way(
    case: Case, shown: Demonstrations, paths: list[Path], truth: Spans, jobs: int
) -> Case:
    """The user's function gets the recordings without their names, and never the truth."""
    asked = case.scenario.spec.learn
    reading = Reading(**shown.model_dump(include={"rate", "units", "subject", "up"}))
    given: list[object] = [[replace(reading.read(path), source="recording") for path in paths]]
    if asked.narrated:
        given.append([Speech(offset_s=asked.narration_offset).narration(path) for path in paths])
    try:
        with own_function(str(asked.learner), case.scenario.path.parent) as learner:
            result = learner(*given)
    except Crash as crash:
        return case.remarking(str(crash))
    if isinstance(result, Library):
        return _our_way(replace(case, library=result), shown, paths, truth, jobs)
    found = spans_from(str(asked.learner), result, len(paths))
    return replace(case, figures=_scores(case, truth, found, found))


def _kinds(case: Case) -> list[str]:
    """The scorers whose figures have thresholds."""
    expect = case.scenario.spec.expect
    return [kind for kind, names in SCORED.items() if not expect.keys().isdisjoint(names)]


def _scores(case: Case, truth: Spans, segments: Spans, activities: Spans) -> Figures:
    figures: Figures = {}
    for kind in _kinds(case):
        found = activities if kind == "activities" else segments
        figures |= SCORERS[kind](list(zip(truth, found, strict=True)))
    return figures
