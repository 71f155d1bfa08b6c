"""Replaying a journal runs none of the user's code, and decides what the live run did."""

import copy
from typing import Annotated

from hypothesis import given
from hypothesis import strategies as st
from pydantic import AfterValidator, BaseModel

from surefoot import Agent, Due, Tool
from surefoot.core.state import State
from surefoot.decide.next_action import next_action
from surefoot.runtime import loop
from surefoot.runtime.journal import Journal
from surefoot.runtime.runs import Runs
from surefoot.testing import ScriptedModel, call

CALLS = st.builds(call, st.sampled_from(["look", "send", "none"]), n=st.sampled_from([1, "2", "many"]))
TURNS = st.lists(st.lists(CALLS, min_size=1, max_size=3) | st.sampled_from(['{"n": 7}', "7", ""]), max_size=8)


def fickle_agent(turns, coins, ran):
    """Each callback answers by a coin, so that asking it again would show."""

    def flip(heads, tails=None):
        ran.append(1)
        return heads if coins.random() < 0.4 else tails

    Number = Annotated[int, AfterValidator(lambda n: flip(n, n))]

    class Output(BaseModel):
        n: Number

    def work(n: Number):
        return flip("yes", "no")

    look = Tool("look", "Look.", function=work, effect="read", due=lambda run: flip(Due("Look.", {"n": 1})))
    send = Tool(
        "send",
        "Send.",
        function=work,
        approval=lambda arguments, ctx: flip(False, True),
        preview=lambda call, run: flip("A", "B"),
        conclude=lambda run: flip("It is 7."),
    )
    return Agent(
        ScriptedModel([*turns, *['{"n": 1}'] * 20]),
        [look, send],
        output=Output,
        check_answer=lambda answer, run: flip("Again."),
        instructions=lambda ctx: flip("A", "B"),
        before_call=lambda call, ctx: flip("No."),
        after_call=lambda call, ctx: flip("Other."),
        on_approval=lambda call: flip(False, True),
    )


def comparable(action):
    """A record's time is not decided."""
    for record in getattr(action, "records", ()):
        record.at = 0
    return action


@given(turns=TURNS, coins=st.randoms(use_true_random=False))
def test_replaying_a_journal_runs_no_user_code_and_decides_the_same(turns, coins, monkeypatch):
    ran, written, decided, append = [], [], [], Journal.append

    def watched(state, rules, seconds):
        action = next_action(state, rules, seconds)
        decided.append((len(written), rules, seconds, copy.deepcopy(action)))
        return action

    with monkeypatch.context() as patch:
        patch.setattr(loop, "next_action", watched)
        patch.setattr(Journal, "append", lambda self, record: written.append(1) or append(self, record))
        run = fickle_agent(turns, coins, ran).run("Go")
    records, _ = Runs().read(run.id)
    assert ran
    ran.clear()
    for length, rules, seconds, action in decided:
        again = next_action(State(run.id, records[:length]), rules, seconds)
        assert comparable(again) == comparable(action)
    assert not ran
