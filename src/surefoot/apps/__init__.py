"""The agents that ship, built on the public API alone."""
