"""Gymnasium environments on the world and controller of `kineme run`."""
