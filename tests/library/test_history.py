import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_files import PDF, PNG

from surefoot import Agent, File, InputError, tool
from surefoot.testing import ScriptedModel, call


@tool(effect="read")
def balance(account: str) -> str:
    """An account's balance."""
    return "It holds 4,817 euros."


def agent(*turns, tools=(balance,), **options):
    return Agent(ScriptedModel(turns), tools, **options)


def made(call_id, arguments="{}"):
    function = {"name": "balance", "arguments": arguments}
    return {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"id": call_id, "type": "function", "function": function}],
    }


def result(call_id, content="7"):
    return {"role": "tool", "tool_call_id": call_id, "content": content}


HELLO = {"role": "user", "content": "Hello"}


def test_conversation_comes_out_as_chat_completions_and_goes_back_in():
    first = agent(call("balance", account="main"), "4,817 euros.").run("Balance?")
    assert first.history == [
        {"role": "user", "content": "Balance?"},
        made("call_1", '{"account": "main"}'),
        result("call_1", "It holds 4,817 euros."),
        {"role": "assistant", "content": "4,817 euros."},
    ]
    for history in (
        json.loads(json.dumps(first.history)),
        first.messages,
        pickle.loads(pickle.dumps(first)).messages,
    ):
        model = ScriptedModel([call("balance", account="main"), "The same."])
        later = Agent(model, [balance]).run("And now?", history=history)
        assert model.requests[0].history == [*first.history, {"role": "user", "content": "And now?"}]
        assert later.history[:4] == agent().get(later.id).history[:4] == first.history
        assert (later.messages, [one.id for one in later.calls]) == (["And now?"], ["call_2"])


def test_messages_are_still_the_persons_texts():
    run = agent("Hi.").run("Hello")
    assert (run.messages, run.to_dict()["messages"], json.dumps(run.messages)) == (
        ["Hello"],
        ["Hello"],
        '["Hello"]',
    )


def test_earlier_results_and_the_persons_words_are_evidence_but_the_assistants_are_not():
    history = [
        {"role": "user", "content": "I pay 950."},
        made("a"),
        result("a", "4817"),
        {"role": "assistant", "content": "Tax is 333."},
    ]
    assert agent("950, 4,817 and 333.").run("Sum up", history=history).unsupported == ["333"]


def test_a_guess_does_not_become_evidence_through_a_correction_or_a_refused_call():
    first = agent(
        call("balance", account=[5150, 1]), "It is 9,999.", "I cannot tell.", grounding="repair"
    ).run("Go")
    assert [item["role"] for item in first.history] == ["user", "assistant", "tool", "assistant"]
    assert agent("9,999 or 5150.").run("Well?", history=first.history).unsupported == ["9,999", "5150"]


def test_history_of_a_waiting_run_can_be_used():
    pay = tool(lambda: "Paid.", name="pay", approval=True)
    waiting = agent([call("balance", account="a"), call("pay")], tools=[balance, pay]).run("Pay")
    assert [item["content"][:12] for item in waiting.history[2:]] == ["It holds 4,8", "This call ha"]
    assert agent("Yes.").run("Is it waiting?", history=waiting.history).answer == "Yes."


def test_files_go_round_with_the_message_or_result_that_had_them():
    scan = tool(lambda: File(PDF, "application/pdf", "a.pdf"), name="scan", effect="read")
    first = agent(call("scan"), "Seen.", tools=[scan]).run("Look", files=[File(PNG, "image/png")])
    model = ScriptedModel(["Yes."])
    later = Agent(model).run("Sure?", history=json.loads(json.dumps(first.history)))
    asked, _, scanned, *_ = model.requests[0].messages
    assert (asked.files[0].data, scanned.files[0].data) == (PNG, PDF)
    assert later.history[:-2] == first.history


def test_system_messages_join_the_instructions_for_the_whole_run():
    model = ScriptedModel(["Oui.", "Non."])
    helper = Agent(model, instructions="Be brief.")
    run = helper.run("Hi", history=[{"role": "developer", "content": "Speak French."}])
    assert helper.resume(run.id, "Sure?").history[0] == {"role": "system", "content": "Speak French."}
    assert [request.instructions for request in model.requests] == ["Be brief.\n\nSpeak French."] * 2


def test_long_history_that_opens_with_a_call_is_trimmed_to_the_window():
    model = ScriptedModel(["Fine."], context_window=2000)
    steps = [item for _ in range(200) for item in (made("same"), result("same", "word " * 50), HELLO)]
    run = Agent(model).run("The task", history=steps)
    assert (run.answer, len(run.history), model.requests[0].messages[-1].text) == ("Fine.", 602, "The task")
    assert len(model.requests[0].messages) < 60


@pytest.mark.parametrize(
    ("history", "told"),
    [
        ("Hello", "history must be a list"),
        ([HELLO, "Hi"], r"history\[1\] must be a dict.*run\.history"),
        ([{"role": "robot"}], r"history\[0\] has the role 'robot'"),
        ([{"role": "user", "content": 7}], r'history\[0\]: "content" must be text'),
        ([{"role": "user"}], r'history\[0\] has no "content"'),
        ([HELLO, result("x")], r"history\[1\] answers the call 'x'"),
        ([HELLO, made("x"), HELLO], r"history\[1\]\.tool_calls\[0\] has no result"),
        ([HELLO, made("x"), result("x"), result("x")], r"history\[3\] answers"),
        ([{"role": "assistant", "tool_calls": [{"id": "x"}]}], r"history\[0\]\.tool_calls\[0\] must be"),
        (
            [{"role": "user", "content": [{"type": "input_audio"}]}],
            r"history\[0\]\.content\[0\] must be a part",
        ),
        (
            [
                {
                    "role": "user",
                    "content": [{"type": "image_url", "image_url": {"url": "https://a.example/a.png"}}],
                }
            ],
            "No address is fetched",
        ),
        ([HELLO] * 10_001, "the limit is 10,000"),
    ],
)
def test_malformed_history_is_refused_by_its_item_and_nothing_is_stored(history, told, home):
    with pytest.raises(InputError, match=told):
        agent().run("Go", history=history)
    assert not list(home.iterdir())


KEYS = st.sampled_from(
    ["content", "tool_calls", "tool_call_id", "id", "function", "name", "arguments", "type", "text"]
)
VALUES = st.recursive(
    st.sampled_from([None, "", "x", "text", "{", 1, float("nan"), "\ud800"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
)
ITEMS = st.builds(
    dict, st.dictionaries(KEYS, VALUES), role=st.sampled_from(["user", "assistant", "tool", "system"])
)


@given(st.lists(ITEMS | st.sampled_from([HELLO, made("x"), result("x")]), max_size=4))
def test_any_history_is_refused_clearly_or_goes_round(history):
    try:
        run = agent("Fine.").run("Go", history=history)
    except InputError as error:
        assert str(error).startswith("history[")
    else:
        assert agent("Fine.").run("Go", history=run.history).history[:-2] == run.history


@pytest.mark.parametrize(
    "history", [[{"role": "assistant", "content": "Welcome!"}], [made("x"), result("x")]]
)
def test_request_opens_with_a_users_turn_even_if_the_history_does_not(history):
    model = ScriptedModel(["Fine."])
    run = Agent(model).run("Go", history=history)
    assert (model.requests[0].history[0]["role"], run.history[0]["role"]) == ("user", "assistant")


def test_history_of_a_waiting_run_has_results_as_the_model_will_see_them():
    pay = tool(lambda: "Paid.", name="pay", approval=True)
    helper = agent([call("balance", account="a"), call("pay")], "Done.", tools=[balance, pay], max_result=8)
    waiting = helper.run("Pay", "r")
    helper.approve("r")
    assert waiting.history[2] == helper.resume("r").history[2]
