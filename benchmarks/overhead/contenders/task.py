"""The task that every contender is given."""

QUESTION = "Keep adding until you are done."
MAX_STEPS = 2_000


def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b
