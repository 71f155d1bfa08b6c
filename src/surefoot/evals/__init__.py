"""Measuring agents: suites, the runner, scoring and comparison."""
