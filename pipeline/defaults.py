"""Defaults that `--help` shows, kept apart so that it imports nothing heavy."""

NOISE_MM = 2.0
OCCLUSION = 0.02
MISLABEL = 0.002
DEMO_FOLDER = "kineme-demo"
EPISODES = 10
