<?xml version="1.0"?>
<!-- A 1.65 m, 55 kg humanoid with 20 joints. At zero it stands straight with its arms hanging,
     and every frame has x forward, y left and z up. The trunk's origin is between the hips. -->
<robot name="kineme_humanoid">
  <material name="shell"><color rgba="0.90 0.91 0.93 1"/></material>
  <material name="dark"><color rgba="0.17 0.19 0.23 1"/></material>
  <material name="left"><color rgba="0.16 0.50 0.80 1"/></material>
  <material name="right"><color rgba="0.95 0.52 0.16 1"/></material>
  <material name="steel"><color rgba="0.60 0.63 0.67 1"/></material>
  <link name="trunk">
    <inertial>
      <origin xyz="0 0 0.23"/><mass value="22.2"/>
      <inertia ixx="0.705" iyy="0.62" izz="0.205" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.03" rpy="1.5708 0 0"/><geometry><cylinder radius="0.078" length="0.15"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 0.16"/><geometry><cylinder radius="0.075" length="0.2"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 0.35"/><geometry><box size="0.15 0.17 0.24"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0.075 0.33"/><geometry><cylinder radius="0.075" length="0.2"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 -0.075 0.33"/><geometry><cylinder radius="0.075" length="0.2"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0.075 0.23"/><geometry><sphere radius="0.075"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 -0.075 0.23"/><geometry><sphere radius="0.075"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0.23" rpy="1.5708 0 0"/><geometry><cylinder radius="0.075" length="0.15"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0.44" rpy="1.5708 0 0"/><geometry><cylinder radius="0.075" length="0.2"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0.1 0.44"/><geometry><sphere radius="0.075"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 -0.1 0.44"/><geometry><sphere radius="0.075"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0.47" rpy="1.5708 0 0"/><geometry><cylinder radius="0.03" length="0.4"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0.075 0 0.39" rpy="0 1.5708 0"/><geometry><cylinder radius="0.03" length="0.01"/></geometry><material name="left"/></visual>
    <visual><origin xyz="0 0 0.55"/><geometry><cylinder radius="0.035" length="0.1"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0.375"/><geometry><box size="0.15 0.24 0.27"/></geometry></collision>
    <collision><origin xyz="-0.015 0 0.14"/><geometry><cylinder radius="0.055" length="0.2"/></geometry></collision>
  </link>
  <joint name="neck" type="fixed">
    <parent link="trunk"/><child link="head"/><origin xyz="0 0 0.68"/>
  </joint>
  <link name="head">
    <inertial>
      <origin xyz="0 0 0"/><mass value="3.6"/>
      <inertia ixx="0.0144" iyy="0.0144" izz="0.0144" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.1"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0.037 0 0.003"/><geometry><sphere radius="0.075"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0.099 0.028 0.018"/><geometry><sphere radius="0.012"/></geometry><material name="left"/></visual>
    <visual><origin xyz="0.099 -0.028 0.018"/><geometry><sphere radius="0.012"/></geometry><material name="left"/></visual>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.032" length="0.206"/></geometry><material name="steel"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.1"/></geometry></collision>
  </link>
  <joint name="left_hip_yaw" type="revolute">
    <parent link="trunk"/><child link="left_hip_yaw_link"/><origin xyz="0 0.09 0"/>
    <axis xyz="0 0 1"/><limit lower="-1.2" upper="1.4" effort="120" velocity="14"/>
  </joint>
  <link name="left_hip_yaw_link">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.5"/>
      <inertia ixx="0.002" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="left_hip_roll" type="revolute">
    <parent link="left_hip_yaw_link"/><child link="left_hip_roll_link"/><origin xyz="0 0 0"/>
    <axis xyz="1 0 0"/><limit lower="-0.8" upper="1.3" effort="200" velocity="14"/>
  </joint>
  <link name="left_hip_roll_link">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.5"/>
      <inertia ixx="0.002" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="left_hip_pitch" type="revolute">
    <parent link="left_hip_roll_link"/><child link="left_thigh"/><origin xyz="0 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-2.8" upper="1.0" effort="200" velocity="14"/>
  </joint>
  <link name="left_thigh">
    <inertial>
      <origin xyz="0 0 -0.18"/><mass value="5.0"/>
      <inertia ixx="0.0717" iyy="0.0717" izz="0.0101" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.068"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 -0.09"/><geometry><sphere radius="0.066"/></geometry><material name="left"/></visual>
    <visual><origin xyz="0 0 -0.16"/><geometry><cylinder radius="0.066" length="0.14"/></geometry><material name="left"/></visual>
    <visual><origin xyz="0 0 -0.23"/><geometry><sphere radius="0.066"/></geometry><material name="left"/></visual>
    <visual><origin xyz="0 0 -0.3"/><geometry><cylinder radius="0.052" length="0.16"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 -0.24"/><geometry><cylinder radius="0.05" length="0.28"/></geometry></collision>
  </link>
  <joint name="left_knee" type="revolute">
    <parent link="left_thigh"/><child link="left_shank"/><origin xyz="0 0 -0.4"/>
    <axis xyz="0 1 0"/><limit lower="0" upper="2.8" effort="200" velocity="14"/>
  </joint>
  <link name="left_shank">
    <inertial>
      <origin xyz="0 0 -0.17"/><mass value="2.6"/>
      <inertia ixx="0.0361" iyy="0.0361" izz="0.00277" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.052" length="0.108"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 -0.08"/><geometry><sphere radius="0.052"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 -0.14"/><geometry><cylinder radius="0.052" length="0.12"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 -0.2"/><geometry><sphere radius="0.052"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 -0.29"/><geometry><cylinder radius="0.035" length="0.2"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 -0.145"/><geometry><cylinder radius="0.04" length="0.29"/></geometry></collision>
  </link>
  <joint name="left_ankle_pitch" type="revolute">
    <parent link="left_shank"/><child link="left_ankle_link"/><origin xyz="0 0 -0.4"/>
    <axis xyz="0 1 0"/><limit lower="-1.0" upper="1.1" effort="100" velocity="14"/>
  </joint>
  <link name="left_ankle_link">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.3"/>
      <inertia ixx="0.002" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="left_ankle_roll" type="revolute">
    <parent link="left_ankle_link"/><child link="left_foot"/><origin xyz="0 0 0"/>
    <axis xyz="1 0 0"/><limit lower="-0.8" upper="0.8" effort="100" velocity="14"/>
  </joint>
  <link name="left_foot">
    <inertial>
      <origin xyz="0.04 0 -0.045"/><mass value="1.19"/>
      <inertia ixx="0.00145" iyy="0.00596" izz="0.00691" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.042"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0.04 0 -0.062"/><geometry><box size="0.24 0.11 0.016"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0.015 0 -0.037"/><geometry><box size="0.18 0.1 0.034"/></geometry><material name="left"/></visual>
    <visual><origin xyz="0.105 0 -0.042"/><geometry><cylinder radius="0.05" length="0.024"/></geometry><material name="left"/></visual>
    <collision><origin xyz="0.04 0 -0.05"/><geometry><box size="0.24 0.11 0.04"/></geometry></collision>
  </link>
  <joint name="left_sole_mount" type="fixed">
    <parent link="left_foot"/><child link="left_sole"/><origin xyz="0.04 0 -0.07"/>
  </joint>
  <link name="left_sole">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.01"/>
      <inertia ixx="1e-05" iyy="1e-05" izz="1e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="left_shoulder_pitch" type="revolute">
    <parent link="trunk"/><child link="left_shoulder_pitch_link"/><origin xyz="0 0.21 0.47"/>
    <axis xyz="0 1 0"/><limit lower="-3.9" upper="1.9" effort="60" velocity="14"/>
  </joint>
  <link name="left_shoulder_pitch_link">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.3"/>
      <inertia ixx="0.002" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="left_shoulder_roll" type="revolute">
    <parent link="left_shoulder_pitch_link"/><child link="left_shoulder_roll_link"/><origin xyz="0 0 0"/>
    <axis xyz="1 0 0"/><limit lower="-1.3" upper="3.2" effort="60" velocity="14"/>
  </joint>
  <link name="left_shoulder_roll_link">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.3"/>
      <inertia ixx="0.002" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="left_shoulder_yaw" type="revolute">
    <parent link="left_shoulder_roll_link"/><child link="left_upper_arm"/><origin xyz="0 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-3.9" upper="2.8" effort="60" velocity="14"/>
  </joint>
  <link name="left_upper_arm">
    <inertial>
      <origin xyz="0 0 -0.13"/><mass value="1.8"/>
      <inertia ixx="0.0127" iyy="0.0127" izz="0.00192" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.056"/></geometry><material name="left"/></visual>
    <visual><origin xyz="0 0 -0.12"/><geometry><cylinder radius="0.04" length="0.2"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 -0.22"/><geometry><sphere radius="0.04"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 -0.17"/><geometry><cylinder radius="0.035" length="0.2"/></geometry></collision>
  </link>
  <joint name="left_elbow" type="revolute">
    <parent link="left_upper_arm"/><child link="left_forearm"/><origin xyz="0 0 -0.28"/>
    <axis xyz="0 1 0"/><limit lower="-2.8" upper="0" effort="60" velocity="14"/>
  </joint>
  <link name="left_forearm">
    <inertial>
      <origin xyz="0 0 -0.11"/><mass value="1.2"/>
      <inertia ixx="0.00674" iyy="0.00674" izz="0.00098" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.037" length="0.076"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 -0.06"/><geometry><sphere radius="0.037"/></geometry><material name="left"/></visual>
    <visual><origin xyz="0 0 -0.11"/><geometry><cylinder radius="0.037" length="0.1"/></geometry><material name="left"/></visual>
    <visual><origin xyz="0 0 -0.16"/><geometry><sphere radius="0.037"/></geometry><material name="left"/></visual>
    <visual><origin xyz="0 0 -0.21"/><geometry><cylinder radius="0.025" length="0.1"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 -0.14"/><geometry><cylinder radius="0.03" length="0.22"/></geometry></collision>
  </link>
  <joint name="left_hand_mount" type="fixed">
    <parent link="left_forearm"/><child link="left_hand"/><origin xyz="0 0 -0.31"/>
  </joint>
  <link name="left_hand">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.8"/>
      <inertia ixx="0.00113" iyy="0.00129" izz="0.000493" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.045"/><geometry><sphere radius="0.03"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 0.005"/><geometry><box size="0.07 0.045 0.07"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0.042 0 0.005"/><geometry><cylinder radius="0.013" length="0.055"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0.015"/><geometry><box size="0.07 0.045 0.09"/></geometry></collision>
  </link>
  <joint name="left_tool_mount" type="fixed">
    <parent link="left_hand"/><child link="left_tool"/><origin xyz="0 0 -0.1"/>
  </joint>
  <link name="left_tool">
    <inertial>
      <origin xyz="0 0 0.035"/><mass value="0.1"/>
      <inertia ixx="4.83e-05" iyy="4.83e-05" izz="1.5e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.05"/><geometry><cylinder radius="0.009" length="0.05"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0 0 0.014"/><geometry><cylinder radius="0.015" length="0.028"/></geometry><material name="steel"/></visual>
    <collision><origin xyz="0 0 0.04"/><geometry><cylinder radius="0.012" length="0.06"/></geometry></collision>
  </link>
  <joint name="right_hip_yaw" type="revolute">
    <parent link="trunk"/><child link="right_hip_yaw_link"/><origin xyz="0 -0.09 0"/>
    <axis xyz="0 0 1"/><limit lower="-1.4" upper="1.2" effort="120" velocity="14"/>
  </joint>
  <link name="right_hip_yaw_link">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.5"/>
      <inertia ixx="0.002" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="right_hip_roll" type="revolute">
    <parent link="right_hip_yaw_link"/><child link="right_hip_roll_link"/><origin xyz="0 0 0"/>
    <axis xyz="1 0 0"/><limit lower="-1.3" upper="0.8" effort="200" velocity="14"/>
  </joint>
  <link name="right_hip_roll_link">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.5"/>
      <inertia ixx="0.002" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="right_hip_pitch" type="revolute">
    <parent link="right_hip_roll_link"/><child link="right_thigh"/><origin xyz="0 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-2.8" upper="1.0" effort="200" velocity="14"/>
  </joint>
  <link name="right_thigh">
    <inertial>
      <origin xyz="0 0 -0.18"/><mass value="5.0"/>
      <inertia ixx="0.0717" iyy="0.0717" izz="0.0101" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.068"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 -0.09"/><geometry><sphere radius="0.066"/></geometry><material name="right"/></visual>
    <visual><origin xyz="0 0 -0.16"/><geometry><cylinder radius="0.066" length="0.14"/></geometry><material name="right"/></visual>
    <visual><origin xyz="0 0 -0.23"/><geometry><sphere radius="0.066"/></geometry><material name="right"/></visual>
    <visual><origin xyz="0 0 -0.3"/><geometry><cylinder radius="0.052" length="0.16"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 -0.24"/><geometry><cylinder radius="0.05" length="0.28"/></geometry></collision>
  </link>
  <joint name="right_knee" type="revolute">
    <parent link="right_thigh"/><child link="right_shank"/><origin xyz="0 0 -0.4"/>
    <axis xyz="0 1 0"/><limit lower="0" upper="2.8" effort="200" velocity="14"/>
  </joint>
  <link name="right_shank">
    <inertial>
      <origin xyz="0 0 -0.17"/><mass value="2.6"/>
      <inertia ixx="0.0361" iyy="0.0361" izz="0.00277" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.052" length="0.108"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 -0.08"/><geometry><sphere radius="0.052"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 -0.14"/><geometry><cylinder radius="0.052" length="0.12"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 -0.2"/><geometry><sphere radius="0.052"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 -0.29"/><geometry><cylinder radius="0.035" length="0.2"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 -0.145"/><geometry><cylinder radius="0.04" length="0.29"/></geometry></collision>
  </link>
  <joint name="right_ankle_pitch" type="revolute">
    <parent link="right_shank"/><child link="right_ankle_link"/><origin xyz="0 0 -0.4"/>
    <axis xyz="0 1 0"/><limit lower="-1.0" upper="1.1" effort="100" velocity="14"/>
  </joint>
  <link name="right_ankle_link">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.3"/>
      <inertia ixx="0.002" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="right_ankle_roll" type="revolute">
    <parent link="right_ankle_link"/><child link="right_foot"/><origin xyz="0 0 0"/>
    <axis xyz="1 0 0"/><limit lower="-0.8" upper="0.8" effort="100" velocity="14"/>
  </joint>
  <link name="right_foot">
    <inertial>
      <origin xyz="0.04 0 -0.045"/><mass value="1.19"/>
      <inertia ixx="0.00145" iyy="0.00596" izz="0.00691" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.042"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0.04 0 -0.062"/><geometry><box size="0.24 0.11 0.016"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0.015 0 -0.037"/><geometry><box size="0.18 0.1 0.034"/></geometry><material name="right"/></visual>
    <visual><origin xyz="0.105 0 -0.042"/><geometry><cylinder radius="0.05" length="0.024"/></geometry><material name="right"/></visual>
    <collision><origin xyz="0.04 0 -0.05"/><geometry><box size="0.24 0.11 0.04"/></geometry></collision>
  </link>
  <joint name="right_sole_mount" type="fixed">
    <parent link="right_foot"/><child link="right_sole"/><origin xyz="0.04 0 -0.07"/>
  </joint>
  <link name="right_sole">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.01"/>
      <inertia ixx="1e-05" iyy="1e-05" izz="1e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="right_shoulder_pitch" type="revolute">
    <parent link="trunk"/><child link="right_shoulder_pitch_link"/><origin xyz="0 -0.21 0.47"/>
    <axis xyz="0 1 0"/><limit lower="-3.9" upper="1.9" effort="60" velocity="14"/>
  </joint>
  <link name="right_shoulder_pitch_link">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.3"/>
      <inertia ixx="0.002" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="right_shoulder_roll" type="revolute">
    <parent link="right_shoulder_pitch_link"/><child link="right_shoulder_roll_link"/><origin xyz="0 0 0"/>
    <axis xyz="1 0 0"/><limit lower="-3.2" upper="1.3" effort="60" velocity="14"/>
  </joint>
  <link name="right_shoulder_roll_link">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.3"/>
      <inertia ixx="0.002" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="right_shoulder_yaw" type="revolute">
    <parent link="right_shoulder_roll_link"/><child link="right_upper_arm"/><origin xyz="0 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-2.8" upper="3.9" effort="60" velocity="14"/>
  </joint>
  <link name="right_upper_arm">
    <inertial>
      <origin xyz="0 0 -0.13"/><mass value="1.8"/>
      <inertia ixx="0.0127" iyy="0.0127" izz="0.00192" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.056"/></geometry><material name="right"/></visual>
    <visual><origin xyz="0 0 -0.12"/><geometry><cylinder radius="0.04" length="0.2"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 -0.22"/><geometry><sphere radius="0.04"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 -0.17"/><geometry><cylinder radius="0.035" length="0.2"/></geometry></collision>
  </link>
  <joint name="right_elbow" type="revolute">
    <parent link="right_upper_arm"/><child link="right_forearm"/><origin xyz="0 0 -0.28"/>
    <axis xyz="0 1 0"/><limit lower="-2.8" upper="0" effort="60" velocity="14"/>
  </joint>
  <link name="right_forearm">
    <inertial>
      <origin xyz="0 0 -0.11"/><mass value="1.2"/>
      <inertia ixx="0.00674" iyy="0.00674" izz="0.00098" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.037" length="0.076"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 -0.06"/><geometry><sphere radius="0.037"/></geometry><material name="right"/></visual>
    <visual><origin xyz="0 0 -0.11"/><geometry><cylinder radius="0.037" length="0.1"/></geometry><material name="right"/></visual>
    <visual><origin xyz="0 0 -0.16"/><geometry><sphere radius="0.037"/></geometry><material name="right"/></visual>
    <visual><origin xyz="0 0 -0.21"/><geometry><cylinder radius="0.025" length="0.1"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 -0.14"/><geometry><cylinder radius="0.03" length="0.22"/></geometry></collision>
  </link>
  <joint name="right_hand_mount" type="fixed">
    <parent link="right_forearm"/><child link="right_hand"/><origin xyz="0 0 -0.31"/>
  </joint>
  <link name="right_hand">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.8"/>
      <inertia ixx="0.00113" iyy="0.00129" izz="0.000493" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.045"/><geometry><sphere radius="0.03"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 0.005"/><geometry><box size="0.07 0.045 0.07"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0.042 0 0.005"/><geometry><cylinder radius="0.013" length="0.055"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0.015"/><geometry><box size="0.07 0.045 0.09"/></geometry></collision>
  </link>
  <joint name="right_tool_mount" type="fixed">
    <parent link="right_hand"/><child link="right_tool"/><origin xyz="0 0 -0.1"/>
  </joint>
  <link name="right_tool">
    <inertial>
      <origin xyz="0 0 0.035"/><mass value="0.1"/>
      <inertia ixx="4.83e-05" iyy="4.83e-05" izz="1.5e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.05"/><geometry><cylinder radius="0.009" length="0.05"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0 0 0.014"/><geometry><cylinder radius="0.015" length="0.028"/></geometry><material name="steel"/></visual>
    <collision><origin xyz="0 0 0.04"/><geometry><cylinder radius="0.012" length="0.06"/></geometry></collision>
  </link>
</robot>
