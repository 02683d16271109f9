import numpy as np
import pytest

from kineme.capture import Recording, Utterance
from kineme.learner import Learner
from kineme.learner.narrated import name_primitives, names_objects

PAIRS = 8


def exercise():
    """One joint goes down at 1, 5, 9… s and comes up two seconds later, each time in a second."""
    seconds = np.arange(0, 4 * PAIRS + 1, 1 / 50)
    phase = np.interp(seconds % 4, [0, 1, 2, 3, 4], [0, 0, 1, 1, 0])
    angles = np.outer(1 - np.cos(np.pi * phase), [0.8, -0.5])
    learner = Learner(["knee", "hip"], 50)
    learner.update(angles + np.random.default_rng(0).normal(0, 0.002, angles.shape))
    learner.finish()
    return learner


def narration(downs, ups):
    said = [(1.3 + 4 * k, text) for k, text in enumerate(downs)]
    said += [(2.9 + 4 * k, text) for k, text in enumerate(ups)]
    return [Utterance(time, time, text) for time, text in sorted(said)]


def test_primitives_take_the_names_that_were_said():
    learner = exercise()
    downs = ["Squat down.", "okay, now I'm squatting down", "that was hard", "squat down again"]
    said = narration(downs, ["stand up", "and standing up", "squat down", "stand up"])
    naming = name_primitives(learner.library, [(said, learner.settled())])
    assert [segment.label for segment in learner.settled()] == ["squat_down", "stand_up"] * PAIRS
    assert sorted(naming.renamed.values()) == ["squat_down", "stand_up"]
    assert naming.notes == ("utterances skipped as chatter: 1",)


def test_given_actions_are_the_only_names():
    learner = exercise()
    said = narration(["here comes a really deep squat, I am squatting"] * 2, ["ouch"] * 3)
    naming = name_primitives(learner.library, [(said, learner.settled())], ["squat"])
    assert list(naming.renamed.values()) == ["squat"]


def test_a_name_that_a_person_gave_is_kept():
    learner = exercise()
    learner.library.rename(learner.settled()[0].label, "dip")
    naming = name_primitives(learner.library, [(narration(["squat"] * 3, []), learner.settled())])
    assert learner.settled()[0].label == "dip"
    assert naming.notes == ("said, but no primitive took the name: squat",)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("squat down", False),
        ("raise the left arm", False),
        ("Raise(left arm)", False),
        ("Squat()", False),
        ("lift the box", True),
        ("Lift(crate)", True),
    ],
)
def test_the_body_is_no_object(text, expected):
    recording = Recording.from_points(np.ones((5, 3, 3)), 30, ["LeftArm", "RFIN", "box"])
    said = [Utterance(0, 0, text)]
    assert names_objects([said], (), (), recording, True) is expected


def test_an_unknown_noun_is_an_object_unless_the_whole_body_moves():
    recording = Recording.from_points(np.ones((5, 2, 3)), 30, ["right_hand", "box"])
    said = [Utterance(0, 0, "touch the chair")]
    assert names_objects([said], ["touch"], (), recording, body_alone=False)
    assert not names_objects([said], ["touch"], (), recording, body_alone=True)
    assert names_objects([said], (), ["touch"], recording, body_alone=True)
