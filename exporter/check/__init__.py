"""Judges once: chooses the objects, waits for them, and tells whether they pass."""
