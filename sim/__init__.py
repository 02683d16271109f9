"""The humanoid in physics."""
