import shutil
from dataclasses import replace

import numpy as np
import pytest

from kineme.capture import (
    InputError,
    Recording,
    Utterance,
    point_channels,
    read_spans,
    write,
    write_narration,
)
from kineme.learner import Learner, Library
from kineme.pipeline.metrics import score_narrated
from kineme.pipeline.narrated import learn_narrated, name_from_narration, narrates_objects
from kineme.sim.synth.wheel import task_demonstrations

SPEECH = {
    "Unscrew": "now I unscrew this stud",
    "Screw": "screwing the nut back on",
    "Hang": "okay, hanging it on the hub",
    "Unhang": "and I unhang the tire",
}


@pytest.fixture(scope="module")
def shown():
    return next(task_demonstrations(seed=3, people=1, actions=16))


@pytest.fixture(scope="module")
def original(shown, tmp_path_factory):
    path = tmp_path_factory.mktemp("narrated") / "take.csv"
    points = [name for name in shown.markers.points if name.islower()]
    write(shown.markers.select(point_channels(points)), path)
    return path


@pytest.fixture
def take(shown, original, tmp_path):
    write_narration(shown.narration, tmp_path / "take.narration.csv")
    return shutil.copy(original, tmp_path / "take.csv")


def found(truth, spans):
    return score_narrated([(truth, spans)])["iou80"]


def test_actions_and_their_order_reach_the_library_file(shown, take, tmp_path):
    result = learn_narrated([take])
    result.library.save(tmp_path / "library.npz")
    library = Library.load(tmp_path / "library.npz")
    assert found(shown.truth, result.spans[0]) >= 0.9
    assert {leaf.name: (leaf.reference, leaf.count) for leaf in library.leaves} == {
        "unscrew": ("stud", 6),
        "unhang": ("hub", 2),
        "hang": ("hub", 2),
        "screw": ("stud", 6),
    }
    said = [utterance.text.lower() for utterance in shown.narration]
    assert [f"{action}({target})" for action, target in library.recipe] == said[:8]
    assert library["hang"].generate().channels == ("hand_x", "hand_y", "hand_z")


def test_subtitles_of_plain_speech_give_the_same_result(shown, take):
    expected = learn_narrated([take])
    take.with_name("take.narration.csv").unlink()
    lines = [(u.time + 20, SPEECH[u.text.split("(")[0]]) for u in shown.narration]
    cues = [
        f"{time // 60:02.0f}:{time % 60:06.3f} --> {time // 60:02.0f}:{time % 60:06.3f}\n{text}"
        for time, text in [(1.0, "Is this thing on?"), *lines]
    ]
    take.with_name("take.narration.vtt").write_text("\n\n".join(["WEBVTT", *cues]))
    result = learn_narrated([take], scene="wheel", narration_offset=-20)
    assert result.library.recipe == expected.library.recipe
    assert found(expected.spans[0], result.spans[0]) == 1
    assert (result.chatter, result.notes) == (1, (f"{take}: utterances skipped as chatter: 1",))


def test_a_library_is_continued_and_corrections_survive(shown, take):
    middle = (shown.truth[7].end + shown.truth[8].start) / 2
    first = learn_narrated([take], end=middle)
    assert "hang was shown only once, so its edges are an estimate" in first.notes
    library = first.library
    library.rename("unscrew", "loosen")
    library.forget("screw")
    second = learn_narrated([take], start=middle, library=library)
    assert {leaf.name: leaf.count for leaf in library.leaves} == {
        "loosen": 6,
        "unhang": 2,
        "hang": 2,
    }
    assert [span.label for span in second.spans[0]] == [
        *["loosen"] * 3,
        "unhang",
        "hang",
        *[""] * 3,
    ]
    start = second.recordings[0].start_s + second.spans[0][0].start
    assert start == pytest.approx(shown.truth[8].start, abs=0.5)
    assert not second.notes


def test_a_recording_is_not_counted_twice(take):
    once = learn_narrated([take, take])
    again = learn_narrated([take], library=once.library)
    assert once.spans[0] == once.spans[1]
    assert found(once.spans[0], again.spans[0]) == 1
    assert again.library["unscrew"].count == 6
    assert once.notes == again.notes == (f"{take}: already learnt from, so not counted again",)


def test_frozen_only_labels(shown, take):
    library = learn_narrated([take], end=shown.truth[8].start).library
    result = learn_narrated([take], library=library, frozen=True)
    assert len(result.spans[0]) == 16
    assert (library["unscrew"].count, len(library.seen)) == (3, 1)


def test_a_missing_narration_is_an_error(take):
    take.with_name("take.narration.csv").unlink()
    with pytest.raises(InputError, match=r"take\.narration\.csv"):
        learn_narrated([take])


def test_a_session_without_objects_names_the_online_primitives(take, tmp_path):
    seconds = np.arange(0, 33, 1 / 50)
    bend = 1 - np.cos(np.pi * np.interp(seconds % 4, range(5), [0, 0, 1, 1, 0]))
    noise = np.random.default_rng(0).normal(0, 0.002, (len(bend), 2))
    session = Recording.from_array(np.outer(bend, [0.8, -0.5]) + noise, 50, ["knee", "hip"])
    write(session, path := tmp_path / "squats.csv")
    down = Utterance(0, 0, "squat down")
    said = [replace(down, time=t, end=t) for t in (3.5, 7.5, 11.5)]
    write_narration(said, tmp_path / "squats.narration.csv")
    learner = Learner(session.channels, session.rate)
    learner.update(session.frames)
    name_from_narration(learner.library, [path], [learner.settled()], narration_offset=-2)
    assert learner.settled()[0].label == "squat_down"
    assert narrates_objects([take]) and not narrates_objects([path])


def test_real_pick_and_place(shared_data):
    files = sorted((shared_data / "pick_place").glob("*.tsv"))
    result = learn_narrated(files, hand="Hand top")
    truths = [read_spans(file.with_suffix(".truth.csv")) for file in files]
    assert score_narrated(list(zip(truths, result.spans, strict=True)))["iou80"] >= 0.92
