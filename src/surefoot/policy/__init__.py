"""The rules of a run, as pure functions of its state."""
