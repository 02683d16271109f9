import numpy as np
import pytest

from kineme.capture import InputError, Recording, write
from kineme.learner import Library
from kineme.pipeline.episodes import play_episode
from kineme.robots import HUMANOID, JOINTS

PHASE, SPEEDS, NEXT_LEARNT = 49, slice(29, 49), slice(54, 74)
SHOULDER = JOINTS.index("left_shoulder_pitch")


def expert(env):
    return lambda *_: env.unwrapped.expert_action()


@pytest.fixture
def raising():
    """The left arm goes up by 1.5 rad in a second."""
    frames = np.zeros((51, len(JOINTS)))
    frames[:, SHOULDER] = -0.75 * (1 - np.cos(np.linspace(0, np.pi, 51)))
    return Recording.from_array(frames, 50, JOINTS)


@pytest.mark.parametrize("action_type", ["residual", "absolute"])
def test_our_controller_follows_a_kick_until_the_time_is_up(make, action_type):
    env = make("Imitate", primitives="kick_extend", action_type=action_type)
    episode = play_episode(env, expert(env), 0)
    phases = [seen[PHASE] for seen in episode.observations]
    assert (episode.success, episode.terminated, episode.truncated) == (True, False, True)
    assert np.mean(episode.rewards) > 0.7
    assert (phases[0], phases[-1], phases) == (0, 1, sorted(phases))
    assert episode.observations[-1][JOINTS.index("right_hip_pitch")] < -0.7


def test_a_fall_terminates_and_nothing_moves_after_it(make):
    env = make("Imitate", primitives="left_arm_raise")
    tiptoe = np.float32([joint.endswith("ankle_pitch") for joint in JOINTS])
    episode = play_episode(env, lambda *_: tiptoe, 0)
    assert (episode.outcome, episode.terminated, episode.truncated) == ("fell", True, False)
    after = env.step(tiptoe)
    assert (after[0] == episode.observations[-1]).all()
    assert after[1:4] == (0, True, False)


def test_standing_still_is_not_imitation(make):
    env = make("Imitate", primitives="left_arm_raise", action_type="absolute")
    angles = env.reset(seed=0)[0][:20]
    still = 2 * (angles - HUMANOID.lower[6:]) / (HUMANOID.upper - HUMANOID.lower)[6:] - 1
    episode = play_episode(env, lambda *_: still, 0)
    assert episode.outcome == "tracking"
    assert "left_shoulder_pitch" in episode.infos[-1]["reason"]


def test_a_recording_is_followed_and_its_next_angles_are_observed(make, raising, tmp_path):
    write(raising, tmp_path / "raising.csv")
    env = make("Imitate", recording=tmp_path / "raising.csv")
    episode = play_episode(env, expert(env), 0)
    seen = np.array(episode.observations)
    errors = seen[:-1, :20] + seen[:-1, NEXT_LEARNT] - seen[1:, :20]
    assert episode.success
    assert seen[-1, SHOULDER] == pytest.approx(-1.5, abs=0.03)
    assert episode.rewards == pytest.approx(np.exp(-(errors**2).mean(axis=1) / 0.15**2), abs=1e-4)


def test_a_reset_in_mid_motion_starts_at_its_speed(make, raising):
    seen, _ = make("Imitate", recording=raising).reset(seed=0, options={"phase": 0.5})
    assert seen[[PHASE, SHOULDER]] == pytest.approx([0.5, -0.75], abs=0.04)
    assert seen[SPEEDS][SHOULDER] / 0.2 == pytest.approx(-0.75 * np.pi, rel=0.05)


def test_episodes_from_random_phases_can_be_finished(make):
    env = make("Imitate", random_phase=True, primitives=["kick_extend", "squat_raise"])
    episodes = [play_episode(env, expert(env), seed) for seed in range(6)]
    assert all(episode.success for episode in episodes)
    assert np.ptp([episode.observations[0][PHASE] for episode in episodes]) > 0.4
    assert {e.infos[0]["primitive"] for e in episodes} == {"kick_extend", "squat_raise"}


def test_layouts_in_clutter_leave_room(make):
    env = make("Imitate", scene="clutter", primitives="kick_extend")
    assert all(play_episode(env, expert(env), seed).success for seed in range(4))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"phase": 1.5}, "from 0 to 1"),
        ({"primitive": "fly"}, "there is .*squat_lower"),
        ({"speed": 2}, "there is primitive, phase"),
    ],
)
def test_bad_reset_options_are_refused(make, options, message):
    with pytest.raises(InputError, match=message):
        make("Imitate").reset(options=options)


def test_a_library_needs_a_whole_body_primitive(make):
    with pytest.raises(InputError, match="no primitive learnt from a whole body"):
        make("Imitate", library=Library())
