"""The agent of `surefoot ask --plan`, for the planning suite."""

from typing import Any

from surefoot import Agent, Run
from surefoot.apps.ask.agent import ask_options


def make(**options: Any) -> Agent:
    return Agent(**ask_options(plan=True), **options)


def check(run: Run, given: dict[str, Any] | None) -> list[str]:
    """The plan was finished, and something was assumed if and only if the question leaves it out."""
    complaints = [
        f"left open: {item['description']}" for item in run.state.get("checklist", []) if not item["done"]
    ]
    missing = (given or {}).get("missing")
    if missing and not run.assumed:
        complaints.append(f"no assumption is shown for {missing}")
    if run.assumed and not missing:
        complaints.append("it assumed a figure, though the question gives them all")
    return complaints
