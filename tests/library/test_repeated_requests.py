import pytest

from surefoot import Agent, InputError, tool
from surefoot.testing import ModelError, ScriptedModel, call


def paying(*script, **options):
    paid = []
    agent = Agent(ScriptedModel(["Hello.", *script]), [tool(lambda: paid.append(1), name="pay")], **options)
    agent.run("Hi", "r")
    return agent, paid


def test_a_message_that_is_sent_again_gets_its_own_turns_result():
    agent, paid = paying(call("pay"), "Paid.", "Goodbye.")
    answers = [agent.resume("r", "Pay", message_id="m1").answer for _ in range(2)]
    agent.resume("r", "Bye", message_id="m2")
    *_, stopped = agent.stream_resume("r", "Pay", message_id="m1")
    assert [*answers, stopped.answer, agent.resume("r", "Pay", message_id="m1").answer] == ["Paid."] * 4
    assert (paid, agent.get("r").messages, agent.get("r").answer) == ([1], ["Hi", "Pay", "Bye"], "Goodbye.")


def test_a_message_that_is_sent_again_goes_on_with_a_turn_that_failed():
    agent, paid = paying(call("pay"), ModelError("Down."), "Paid.")
    assert [agent.resume("r", "Pay", message_id="m").status for _ in range(2)] == ["failed", "answered"]
    assert paid == [1]


def test_a_message_that_is_sent_again_does_not_renew_the_limits():
    agent, paid = paying(call("pay"), call("pay"), max_steps=1)
    assert ([agent.resume("r", "Pay", message_id="m").status for _ in range(2)], paid) == (["limit"] * 2, [1])


@pytest.mark.parametrize(
    ("message", "message_id", "cause"),
    [("Other", "m", "another message"), (None, "n", "none"), ("Go", 7, "text")],
)
def test_a_message_id_that_cannot_be_kept_is_refused(message, message_id, cause):
    agent, _ = paying("Fine.")
    agent.resume("r", "Pay", message_id="m")
    with pytest.raises(InputError, match=cause):
        agent.resume("r", message, message_id=message_id)
