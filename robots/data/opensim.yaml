# A generic body for OpenSim coordinates (Rajagopal, gait2392 with arms, OpenCap, Pose2Sim).
# x is forward, y up and z right. Each body has a parent, its joint's place in the parent in metres,
# and the turns of that joint in order: an axis, then the coordinates that add up to its angle.
# Limbs are given for the right side; the left is its mirror image, with `_l` for `_r`.
pelvis:
  parent: ground
  turns: [[z, pelvis_tilt], [x, pelvis_list], [y, pelvis_rotation]]
torso:
  parent: pelvis
  at: [-0.1, 0.08, 0]
  turns:
    - [z, lumbar_extension, L5_S1_Flex_Ext, L4_L5_Flex_Ext, L3_L4_Flex_Ext, L2_L3_Flex_Ext,
       L1_L2_Flex_Ext, L1_T12_Flex_Ext]
    - [x, lumbar_bending, L5_S1_Lat_Bending, L4_L5_Lat_Bending, L3_L4_Lat_Bending,
       L2_L3_Lat_Bending, L1_L2_Lat_Bending, L1_T12_Lat_Bending]
    - [y, lumbar_rotation, L5_S1_axial_rotation, L4_L5_axial_rotation, L3_L4_axial_rotation,
       L2_L3_axial_rotation, L1_L2_axial_rotation, L1_T12_axial_rotation]
hip_r:
  parent: pelvis
  at: [-0.06, -0.075, 0.08]
  turns: [[z, hip_flexion_r], [x, hip_adduction_r], [y, hip_rotation_r]]
knee_r:
  parent: hip_r
  at: [0, -0.41, 0]
  turns: [[-z, knee_angle_r]]
  # Flexion is positive in Rajagopal's model and negative in gait2392.
  unsigned: true
ankle_r:
  parent: knee_r
  at: [0, -0.41, 0]
  turns: [[z, ankle_angle_r]]
heel_r: {parent: ankle_r, at: [-0.05, -0.04, 0]}
toe_r: {parent: ankle_r, at: [0.13, -0.04, 0]}
shoulder_r:
  parent: torso
  at: [0.02, 0.37, 0.17]
  turns: [[z, arm_flex_r], [x, arm_add_r], [y, arm_rot_r]]
elbow_r:
  parent: shoulder_r
  at: [0, -0.29, 0]
  turns: [[z, elbow_flex_r]]
wrist_r: {parent: elbow_r, at: [0, -0.25, 0]}
