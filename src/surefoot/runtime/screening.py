"""The last look at a step's calls before any of them runs or is put to a person."""

from surefoot.core.events import CallFinished
from surefoot.core.run import Call
from surefoot.decide.calls import finished, with_earlier_attempt
from surefoot.runtime.secrets import BLANK, is_marked
from surefoot.runtime.session import Session
from surefoot.runtime.user_code import ADVICE
from surefoot.tools.schema import is_context


async def refuse_invalid(session: Session) -> bool:
    """Journal a result for each open call that must not run. Returns whether there was one."""
    calls = [slot.call for slot in session.state.open_slots if slot.call.name in session.code.tools]
    refusals = [refusal for call in calls if not call.child and (refusal := _refusal(call, session))]
    for refusal in refusals:
        await session.record(with_earlier_attempt(refusal, session.state))
    return bool(refusals)


def _refusal(call: Call, session: Session) -> CallFinished | None:
    state, tool, revealed = session.state, session.code.tools[call.name], session.revealed(call)
    if state.has_markers:
        acts_on_state = tool.effect != "read" and any(map(is_context, tool._signature.parameters))
        if is_marked(str([revealed.arguments, session.view().state if acts_on_state else None])):
            cause = "what it would be given held a secret that is not in this process's environment"
            return finished(call, "error", f"{call.name} was not run: {cause}.\n{ADVICE}")
    may_be_blanked = state.has_blanks or state.earlier_said or state.earlier_calls
    if (may_be_blanked or BLANK in session.rules.instructions) and BLANK in str(call.arguments):
        cause = f"{BLANK} stands for text that is hidden from you, and cannot be passed on"
        return finished(
            call, "invalid", f"{call.name}: {cause}. It was not run. Leave it out, or tell the user."
        )
    refusal = session.code.refusal(revealed)
    # A refusal quotes the start of a value, and the start of a secret would not be known as one.
    return (session.code.refusal(call) or refusal) if refusal and revealed != call else refusal
