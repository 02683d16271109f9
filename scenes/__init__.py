"""Scenes and their task rules."""
