"""Frames in, primitives out."""
