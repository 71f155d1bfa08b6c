"""The calls that have to be made before an answer counts."""

from surefoot.core.messages import Due
from surefoot.core.state import State
from surefoot.decide.rules import Rules


def due_calls(state: State, rules: Rules) -> dict[str, Due]:
    """Those that the tools have named, and the required ones that have not been tried."""
    due = dict(state.consulted.due) if state.consulted else {}
    for name in rules.require:
        if not any(call.name == name and call.outcome not in ("invalid", "skipped") for call in state.calls):
            due.setdefault(name, Due(f"Call {name} before you answer."))
    return due
