from xml.etree import ElementTree

import pytest

from kineme.capture import InputError, Span, write_spans
from kineme.pipeline import check, learn

OWN_CODE = """
from kineme.learner import Learner

def every_second(recordings):
    return [[(t, t + 1, "p") for t in range(int(r.duration))] for r in recordings]

def nothing(recordings):
    return [[] for _ in recordings]

def library(recordings):
    (recording,) = recordings
    assert "lever" not in recording.source
    learner = Learner(recording.channels, recording.rate)
    learner.update(recording.frames)
    return learner.library
"""
FILES = "demonstrations: {files: [takes/*.csv]}\n"
GOOD = "expect: {labelled_f1: {min: 0.95}}\n"


@pytest.fixture
def scenario(lever, tmp_path):
    lever("lab/takes/lever.csv")
    truth = [Span(t, t + 1, "up" if t % 4 == 1 else "down") for t in range(1, 32, 2)]
    write_spans(truth, tmp_path / "lab" / "takes" / "lever.truth.csv")
    (tmp_path / "lab" / "mine.py").write_text(OWN_CODE)

    def make(text, name="scenario.yaml"):
        (tmp_path / "lab" / name).write_text(text)
        return tmp_path / "lab" / name

    return make


def test_files_are_found_beside_the_scenario(scenario):
    (verdict,) = check(scenario(FILES + GOOD)).verdicts
    assert (verdict.value, verdict.passed) == (1, True)


@pytest.mark.parametrize(
    ("learner", "passes"), [("every_second", False), ("nothing", False), ("library", True)]
)
def test_the_users_own_learner_is_judged(scenario, learner, passes):
    assert check(scenario(f"{FILES}learn: {{learner: 'mine:{learner}'}}\n{GOOD}")).passed is passes


def test_a_broken_learner_fails_a_shipped_scenario(monkeypatch, request):
    monkeypatch.setattr("kineme.learner.tree.Tree.label", lambda tree, exemplar: "p1")
    checked = check(request.config.rootpath / "tests/scenarios/marker_faults.yaml", seed=103)
    assert not checked.passed
    assert checked.reproductions[0].endswith("marker_faults.yaml --seed 103")


def test_a_fixed_library_only_labels(scenario, lever, tmp_path):
    learn(lever(seed=5), tmp_path / "lab" / "learnt", report=False)
    assert check(scenario(f"{FILES}library: learnt/library.npz\n{GOOD}")).passed


def test_a_missing_figure_fails_in_junit_and_the_report(scenario, tmp_path):
    text = FILES + "expect: {success_rate: {max: 1}, primitives: {min: 2, max: 2}}"
    checked = check(scenario(text, "a<b>&.yaml"), junit=tmp_path / "out.xml", out=tmp_path / "out")
    suite = ElementTree.parse(tmp_path / "out.xml").find("testsuite")
    assert not checked.passed
    assert [suite.get(key) for key in ("name", "tests", "failures")] == ["a<b>&.yaml", "2", "1"]
    assert "success_rate is missing" in suite.find("testcase/failure").get("message")
    assert "a&lt;b&gt;&amp;.yaml" in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FILES + "expect: {f1: {min: 1}}", "no figure f1.*labelled_f1"),
        (FILES + "expect: {}", "no threshold"),
        (FILES, "expect"),
        (FILES + "expect: {ari: {}}", "min, max or both"),
        (FILES + "expect: {ari: {min: .nan}}", "finite"),
        (FILES + "learn: {epoch: 2}\n" + GOOD, "line 2.*epochs"),
        (FILES + "learner: mine:absent\n" + GOOD, "absent"),
        ("demonstrations: {files: [takes/*.csv], noise: 3}\n" + GOOD, "noise does not apply"),
        ("demonstrations: {files: [none/*.csv]}\n" + GOOD, "none"),
    ],
)
def test_a_bad_scenario_is_refused(scenario, text, cause):
    with pytest.raises(InputError, match=rf"scenario\.yaml.*{cause}"):
        check(scenario(text))
