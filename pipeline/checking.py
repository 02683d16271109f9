"""The `check` command: scenarios held against their thresholds."""

import math
import os
import shlex
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from ..capture import InputError, PathLike, naming, refuse_to_replace
from ..report import Lesson, Report, Table, Verdict, write_junit, write_report
from .cases import Case, learn_case, run_case
from .executor import InlineExecutor, open_executor
from .paths import expand, output_folder, short_names
from .progress import track
from .scenario import Scenario


@dataclass(frozen=True)
class Checked:
    verdicts: Sequence[Verdict]
    """One for each threshold, on the seed that did worst."""

    @property
    def passed(self) -> bool:
        return all(verdict.passed for verdict in self.verdicts)

    @property
    def reproductions(self) -> list[str]:
        return list(dict.fromkeys(v.reproduction for v in self.verdicts if not v.passed))

    @property
    def table(self) -> Table:
        header = ("scenario", "figure", "value", "threshold", "verdict", "worst seed")
        rows = [
            (
                *(v.scenario, v.figure, v.shown_value, v.threshold),
                "pass" if v.passed else "FAIL",
                "" if v.seed is None else str(v.seed),
            )
            for v in self.verdicts
        ]
        return Table("Thresholds", header, rows, [not v.passed for v in self.verdicts])


def check(
    scenarios: PathLike | Sequence[PathLike],
    *,
    junit: PathLike | None = None,
    out: PathLike | None = None,
    seed: int | None = None,
    jobs: int = 1,
    cluster: str | Executor | None = None,
    force: bool = False,
) -> Checked:
    """Every threshold must hold on every seed. A figure that is missing or NaN fails.

    `out` keeps each case's library and trials, and a report. A scenario that names a `learner`
    or a `policy` runs that code.
    """
    paths = expand(scenarios)
    if not paths:
        raise InputError("give at least one scenario")
    names = dict(zip(paths, short_names(paths), strict=True))
    if junit and Path(junit).suffix.lower() != ".xml":
        refuse_to_replace(junit, force)
    loaded = [Scenario.load(path) for path in paths]
    cases = [Case.of(scenario, each) for scenario in loaded for each in scenario.seeds(seed)]
    root = None if out is None else output_folder(out)
    folders = [root and root / _folder_name(names[c.scenario.path], c.seed) for c in cases]
    for folder in filter(None, folders):
        refuse_to_replace(folder / "library.npz", force)

    with open_executor(jobs, cluster) as executor:
        done = list(track(_work(cases, folders, executor, jobs, force), "Checking", len(cases)))
    by_scenario = groupby(done, lambda case: case.scenario.path)
    checked = Checked([v for path, own in by_scenario for v in _verdicts(names[path], list(own))])
    if junit:
        write_junit(checked.verdicts, junit)
    if root:
        write_report(_report(checked, done, names), root / "report.html")
    return checked


def _work(
    cases: Sequence[Case],
    folders: Sequence[Path | None],
    executor: Executor,
    jobs: int,
    force: bool,
) -> Iterator[Case]:
    workers = None if isinstance(executor, InlineExecutor) else executor
    sent = {case: workers.submit(learn_case, case) for case in cases if workers and case.travels}
    for case, folder in zip(cases, folders, strict=True):
        with naming(case.scenario.path):
            learnt = sent.pop(case).result() if case in sent else learn_case(case, jobs)
            if folder and learnt.library is not None:
                learnt.library.save(folder / "library.npz")
            yield run_case(learnt, workers, folder, force)


def _verdicts(name: str, cases: Sequence[Case]) -> Iterator[Verdict]:
    for figure, bounds in cases[0].scenario.spec.expect.items():
        margins = [bounds.margin(case.figures.get(figure, math.nan)) for case in cases]
        margins = [-math.inf if math.isnan(margin) else margin for margin in margins]
        worst = cases[margins.index(min(margins))]
        value = worst.figures.get(figure)
        passed = min(margins) >= 0
        yield Verdict(name, figure, value, str(bounds), passed, worst.seed, _reproduction(worst))


def _reproduction(case: Case) -> str:
    """The command that runs this case alone, after the first of its trials that failed."""
    seed = [] if case.seed is None else ["--seed", str(case.seed)]
    command = shlex.join(["kineme", "check", os.fspath(case.scenario.path), *seed])
    runs = case.runs or Table("", (), ())
    failed = [row for row, bad in zip(runs.rows, runs.failed, strict=True) if bad]
    cells = zip(runs.header, failed[0], strict=True) if failed else ()
    trial = ", ".join(f"{name}: {cell}" for name, cell in cells if cell)
    lines = [f"First failed trial: {trial}"] if trial else []
    return "\n".join([*lines, f"Reproduce with: {command}"])


def _folder_name(name: str, seed: int | None) -> str:
    stem = name.replace("/", "-").replace(".", "-")
    return stem if seed is None else f"{stem}-seed{seed}"


def _report(checked: Checked, cases: Sequence[Case], names: dict[Path, str]) -> Report:
    """The verdicts, every case's trials, and what was learnt in the cases that failed."""
    failing = {(v.scenario, v.seed) for v in checked.verdicts if not v.passed}
    tables, lessons = [checked.table], []
    for case in cases:
        name = names[case.scenario.path]
        title = name if case.seed is None else f"{name}, seed {case.seed}"
        if case.runs:
            tables.append(replace(case.runs, title=title))
        if case.library is not None and (name, case.seed) in failing:
            lessons.append(Lesson(title, case.library, case.takes))
    return Report("Checks", lessons, tables)
