"""The next action, as a function of the state. A fresh run and a resumed one both come through here."""

from surefoot.core.messages import Request
from surefoot.core.state import State
from surefoot.decide import answers, calls, limits, routing
from surefoot.decide.actions import Action, AskModel, CheckAnswer, ConsultTools, Note, Stop
from surefoot.decide.due import due_calls
from surefoot.decide.rules import Rules


def next_action(state: State, rules: Rules, seconds: float) -> Action:
    """Decide what a run does next, given the seconds for which it has been active."""
    if state.open_slots:
        return limits.out_of_time(state, rules, seconds) or calls.advance(state, rules)

    if rules.consults_tools and not state.consulted:
        return ConsultTools(may_conclude=not due_calls(state, rules))

    reply, verdict = state.reply, None
    limit = limits.reached(state, rules, seconds)
    if reply and not reply.calls and not reply.handed_over:
        verdict = answers.judge(reply, state, rules, at_limit=limit is not None)
    if isinstance(verdict, Stop | CheckAnswer):
        return verdict

    if move := routing.escalation(state, rules):
        return Note([move])
    if limit:
        return limit
    if nudge := verdict or limits.repeat_warning(state):
        return Note([nudge])
    return _ask(state, rules)


def _ask(state: State, rules: Rules) -> AskModel:
    assert state.start
    due = due_calls(state, rules)
    role, purpose = routing.route(state, rules, calls_due=bool(due))
    request = Request(
        run_id=state.run_id,
        instructions=rules.instructions,
        today=state.start.today,
        messages=tuple(state.history.messages),
        tools=rules.specs,
        due=due,
        purpose=purpose,
        output=rules.output_schema,
        conclusion=state.conclusion,
        calls=state.calls[state.first_call :],
        said=[*state.earlier_said, *state.said] if state.earlier_said else state.said,
        memo=state.memo,
    )
    return AskModel(role, request)
