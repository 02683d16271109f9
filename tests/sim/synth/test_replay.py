import imageio_ffmpeg
import numpy as np
import pytest

from kineme.capture import InputError, Recording
from kineme.scenes import moved, pose_of
from kineme.sim.synth.film import film
from kineme.sim.synth.replay import replay
from kineme.sim.synth.wheel import task_demonstrations

POINTS = ["right_hand", "hub", "stud1", "stud2", "stud3", "nut1", "nut2", "nut3", "tire"]


@pytest.fixture(scope="module")
def shown():
    return next(task_demonstrations(actions=2)).markers


def elsewhere(recording, points):
    """As captured in another room, at half the rate."""
    positions = moved(pose_of((3, -2, -0.55), (0, 0, 2.5)), recording.positions(points)[::2])
    return Recording.from_points(positions, recording.rate / 2, points)


def distances(recording, a, b):
    return np.linalg.norm(np.diff(recording.positions([a, b]), axis=1), axis=2)[:, 0]


def test_a_capture_from_another_room_is_acted_out_at_the_scenes_car(shown):
    capture = elsewhere(shown, POINTS)
    capture.frames[100:104] = np.nan
    acted = replay(capture, "wheel")
    for name in ("hub", "stud1", "stud3"):
        wanted = acted.layout.places[name].pose[:3, 3]
        assert acted.markers.positions([name])[0, 0] == pytest.approx(wanted, abs=0.002)
    assert acted.markers.duration == pytest.approx(capture.duration, abs=0.02)
    for pair in [("right_hand", "stud1"), ("nut1", "hub"), ("nut3", "hub")]:
        errors = distances(acted.markers, *pair)[::2] - distances(shown, *pair)[::2]
        assert np.quantile(abs(errors), 0.99) < 0.01
    assert distances(acted.markers, "right_hand", "RFIN").max() < 0.15


def test_a_hand_alone_is_followed_on_the_floor(shown):
    capture = elsewhere(shown, ["right_hand"])
    acted = replay(capture).markers.positions(["right_hand"])[::2, 0]
    shift = acted - capture.frames
    assert np.ptp(shift, axis=0).max() < 0.03


def test_a_whole_body_without_objects_is_retargeted(shown):
    body = [point for point in shown.points if point.isupper()]
    acted = replay(elsewhere(shown, body).between(0, 3))
    assert set(acted.markers.points) == set(body)
    assert acted.coordinates.frames[0, 2] == pytest.approx(0.85, abs=0.05)


def test_a_capture_without_a_hand_is_refused(shown):
    with pytest.raises(InputError, match="--hand"):
        replay(elsewhere(shown, ["hub", "stud1"]), "wheel")


def test_the_video_is_as_long_as_the_demonstration(shown, tmp_path):
    acted = replay(elsewhere(shown, POINTS).between(0, 1), "wheel")
    film(acted, tmp_path / "a.mp4")
    assert imageio_ffmpeg.count_frames_and_secs(tmp_path / "a.mp4")[1] == pytest.approx(1, abs=0.11)
