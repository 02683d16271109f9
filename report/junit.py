"""Verdicts as JUnit XML, which CI services show as tests."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from ..capture import PathLike, atomic_path


@dataclass(frozen=True)
class Verdict:
    """One figure of one scenario, against its threshold."""

    scenario: str
    figure: str
    value: float | None
    threshold: str
    passed: bool
    seed: int | None
    reproduction: str

    @property
    def shown_value(self) -> str:
        """A miss has more digits, lest it round to its threshold."""
        return "missing" if self.value is None else f"{self.value:.{4 if self.passed else 6}g}"


def write_junit(verdicts: Sequence[Verdict], path: PathLike) -> Path:
    root = Element("testsuites", _counts("kineme", verdicts))
    for scenario, grouped in groupby(verdicts, lambda verdict: _legal(verdict.scenario)):
        own = list(grouped)
        suite = SubElement(root, "testsuite", _counts(scenario, own))
        for verdict in own:
            case = SubElement(suite, "testcase", classname=scenario, name=verdict.figure)
            message = f"{verdict.figure} is {verdict.shown_value}; expected {verdict.threshold}"
            if not verdict.passed:
                SubElement(case, "failure", message=message).text = _legal(verdict.reproduction)
            SubElement(case, "system-out").text = message
    indent(root)
    with atomic_path(path) as scratch:
        ElementTree(root).write(scratch, encoding="utf-8", xml_declaration=True)
    return Path(path)


def _counts(name: str, verdicts: Sequence[Verdict]) -> dict[str, str]:
    failures = sum(not verdict.passed for verdict in verdicts)
    return {"name": name, "tests": str(len(verdicts)), "failures": str(failures), "errors": "0"}


def _legal(text: str) -> str:
    """XML has no way to write most control characters."""
    return "".join(c if c.isprintable() or c == "\n" else "\ufffd" for c in text)
