"""Demonstrations that the humanoid acts out."""
