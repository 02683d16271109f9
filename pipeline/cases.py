"""One case of a scenario: one seed's demonstrations, learnt, scored and performed."""

import glob
import importlib
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..capture import InputError, Span, read_spans
from ..learner import Library
from ..report import Table, Take
from ..scenes import Scene
from .learning import learn
from .metrics import SCORERS, Figures
from .paths import list_recordings
from .preparing import Reading
from .running import run
from .scenario import SCORED, Demonstrations, Scenario
from .scoring import truth_of
from .synthesis import synth


@dataclass(frozen=True, eq=False)
class Case:
    """It carries its library and scene with it, so that a worker needs no file."""

    scenario: Scenario
    seed: int | None
    library: Library | None
    scene: Scene | None
    """The scene whose task is demonstrated."""
    figures: Figures = field(default_factory=dict)
    takes: Sequence[Take] = ()
    runs: Table | None = None

    @classmethod
    def of(cls, scenario: Scenario, seed: int | None) -> "Case":
        shown, fixed = scenario.spec.demonstrations, scenario.spec.learn.library
        library = Library.load(scenario.beside(fixed)) if fixed else None
        scene = scenario.scene(shown.scene) if shown and shown.scene else None
        return cls(scenario, seed, library, scene)

    @property
    def travels(self) -> bool:
        """Whether a worker can learn it: the user's files and code are only here."""
        return self.seed is not None and not self.scenario.spec.learn.learner


def learn_case(case: Case, jobs: int = 1) -> Case:
    """The case with its library, and the figures that learning gives."""
    shown = case.scenario.spec.demonstrations
    if shown is not None:
        with TemporaryDirectory(prefix="kineme-") as scratch:
            paths = _demonstrations(case, shown, Path(scratch))
            own = case.scenario.spec.learn.learner
            case = (
                _their_way(case, shown, paths, own) if own else _our_way(case, shown, paths, jobs)
            )
    if case.library is None:
        return case
    return replace(case, figures=case.figures | {"primitives": len(case.library.names)})


def run_case(case: Case, executor: Executor | None, out: Path | None, force: bool) -> Case:
    """The case with the figures of its trials. A library with nothing to perform has none."""
    asked = case.scenario.spec.run
    if asked is None:
        return case
    scene = case.scenario.scene(asked.scene) if asked.scene else None
    if asked.policy and asked.env:
        from .episodes import evaluate

        policy = user_function(case.scenario, asked.policy)
        found = evaluate(policy, asked.env, asked.trials, asked.seed, case.library, scene)
        return replace(case, figures=case.figures | found.figures, runs=found.table)
    needed = {step.partition("(")[0].strip() for step in asked.steps}
    needed = needed or {step.action for step in (scene.steps if scene else ())}
    if case.library is None or not case.library.names or not needed <= set(case.library.names):
        return case
    ran = run(
        case.library,
        asked.steps,
        out=out,
        scene=scene or "floor",
        trials=asked.trials,
        seed=asked.seed,
        report=False,
        cluster=executor,
        force=force,
    )
    figures = {"success_rate": ran.successes / ran.trials}
    if steps := [step for each in ran.runs for step in each.steps]:
        figures["tracking_rms"] = max(step.tracking_rms for step in steps)
        figures["slowdown"] = max(step.slowdown for step in steps)
    return replace(case, figures=case.figures | figures, runs=ran.table)


def user_function(scenario: Scenario, name: str) -> Callable[..., Any]:
    """`module:function`, with the module looked for beside the scenario first."""
    module, _, function = name.partition(":")
    folder = str(scenario.path.parent.resolve())
    known = getattr(sys.modules.get(module), "__file__", None)
    if known and Path(folder, f"{module}.py").is_file() and str(Path(known).parent) != folder:
        del sys.modules[module]  # another scenario's module of the same name
    sys.path.insert(0, folder)
    try:
        return getattr(importlib.import_module(module), function)
    except (ImportError, AttributeError) as error:
        raise InputError(f"{name}: {error}") from None
    finally:
        sys.path.remove(folder)


def _demonstrations(case: Case, shown: Demonstrations, scratch: Path) -> list[Path]:
    if shown.synth is None or case.seed is None:
        folder = Path(glob.escape(str(case.scenario.path.parent)))
        return list_recordings([folder / pattern for pattern in shown.files])[0]
    settings = shown.model_dump(include={"seconds", "people", "noise", "occlusion", "mislabel"})
    made = synth(shown.synth, scratch, seed=case.seed, scene=case.scene, **settings)
    return [each.path for each in made if each.path]


def _our_way(case: Case, shown: Demonstrations, paths: list[Path], jobs: int) -> Case:
    asked = case.scenario.spec.learn
    learnt = learn(
        paths,
        library=case.library,
        frozen=case.library is not None,
        narrated=shown.synth == "wheel" if asked.narrated is None else asked.narrated,
        mapping=case.scenario.beside(shown.map) if shown.map else None,
        jobs=jobs,
        **asked.model_dump(include={"epochs", "method", "channels", "hand", "actions"}),
        **shown.model_dump(include={"rate", "units", "subject"}),
    )
    segments = [take.segments for take in learnt.takes]
    figures = _scores(case, paths, segments, [take.activities for take in learnt.takes])
    return replace(case, library=learnt.library, takes=learnt.takes, figures=figures)


def _their_way(case: Case, shown: Demonstrations, paths: list[Path], name: str) -> Case:
    """The user's function gets the recordings without their names, and never the truth."""
    reading = Reading(shown.rate, shown.units, shown.subject)
    recordings = [replace(reading.read(path), source="recording") for path in paths]
    result = user_function(case.scenario, name)(recordings)
    if isinstance(result, Library):
        return _our_way(replace(case, library=result), shown, paths, jobs=1)
    try:
        found = [_spans(each) for each, _ in zip(result, paths, strict=True)]
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{name} must return a Library, or a list of (start, end, label) for each of the "
            f"{len(paths)} recordings ({error})"
        ) from None
    return replace(case, figures=_scores(case, paths, found, found))


def _spans(rows: Iterable[Any]) -> list[Span]:
    triples = ((r.start, r.end, r.label) if hasattr(r, "label") else r for r in rows)
    return [Span(float(a), float(b), "" if c is None else str(c)) for a, b, c in triples]


def _scores(
    case: Case,
    paths: Sequence[Path],
    segments: Sequence[Sequence[Span]],
    activities: Sequence[Sequence[Span]],
) -> Figures:
    figures: Figures = {}
    for kind, names in SCORED.items():
        if not case.scenario.spec.expect.keys().isdisjoint(names):
            truth = [read_spans(truth_of(path)) for path in paths]
            found = activities if kind == "activities" else segments
            figures |= SCORERS[kind](list(zip(truth, found, strict=True)))
    return figures
