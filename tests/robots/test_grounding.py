import numpy as np

from kineme.robots import JOINTS, forward_kinematics, ground_base


def test_the_stance_foot_stays_flat_and_in_place(workout):
    left = forward_kinematics(workout.frames).sole_corners()[:, 0]
    np.testing.assert_allclose(left[..., 2], 0, atol=0.005)
    np.testing.assert_allclose(left - left[0], 0, atol=0.03)


def test_a_straight_kick_does_not_tip_the_body(act):
    poses = act({}, {"right_hip_pitch": -1.2}, {}).frames
    assert np.abs(poses[:, 3:5]).max() < 0.06
    assert forward_kinematics(poses).position("right_sole")[:, 2].max() > 0.4


def test_a_missing_leg_joint_leaves_only_its_own_base_missing(workout):
    joints = workout.frames[:, 6:].copy()
    joints[20:25, JOINTS.index("left_knee")] = np.nan
    joints[40:45, JOINTS.index("left_elbow")] = np.nan
    poses = ground_base(joints)
    assert np.flatnonzero(np.isnan(poses[:, 0])).tolist() == list(range(20, 25))
    np.testing.assert_allclose(poses[25:, :6], workout.frames[25:, :6], atol=1e-3)
