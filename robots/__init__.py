"""The humanoid, its kinematics, and fitting it to people."""
