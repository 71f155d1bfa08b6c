"""The loop, and what it needs to act: the journal, the model router and the executor."""
