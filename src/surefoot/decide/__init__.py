"""Deciding: pure functions from a run's state and plain data to its next action."""
