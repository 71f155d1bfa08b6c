import datetime
import json
from dataclasses import dataclass
from typing import Literal, TypedDict

import pytest
from pydantic import BaseModel

from surefoot import Agent, Backend, InputError, Model, ModelError, Price, Reply, TextDelta, Usage
from surefoot.testing import ScriptedModel


@dataclass
class Refund:
    amount: int


class Question(BaseModel):
    text: str


class Row(TypedDict):
    day: datetime.date


@pytest.mark.parametrize(
    ("kind", "answer", "output"),
    [
        (Refund | Question, '{"text": "Which?"}', Question(text="Which?")),
        (list[Refund], '```json\n[{"amount": 3}]\n```', [Refund(3)]),
        (Row, '{"day": "2027-01-02"}', {"day": datetime.date(2027, 1, 2)}),
        (Literal["yes", "no"], "no", "no"),
        (Refund | str, "Which order?", "Which order?"),
        (Refund | None, "null", None),
        (list[int], "[]", []),
        (bool, "false", False),
        (str, "42", "42"),
    ],
)
def test_answer_is_read_as_any_type(kind, answer, output):
    agent = Agent(ScriptedModel([answer]), output=kind)
    run = agent.run("Go")
    assert (run.status, run.output, agent.get(run.id).output) == ("answered", output, output)
    assert (json.loads(json.dumps(run.to_dict()))["output"] is None) == (output is None)


def test_answer_that_never_fits_names_the_type():
    run = Agent(ScriptedModel(lambda request: '[{"amount": "a lot"}]'), output=list[Refund]).run("Go")
    assert run.reason.startswith("The answer does not fit list[Refund]: 0.amount")


class Typing(Backend):
    def __init__(self, text):
        self.text, self.closed = text, 0

    async def complete(self, request, emit):
        for character in self.text:
            emit(TextDelta(text=character))
        return Reply(self.text, usage=Usage(1_000_000, 0))

    async def close(self):
        self.closed += 1


def partial_values(text):
    agent = Agent(Model("typist", backend=Typing(text)), output=dict)
    return [event.value for event in agent.stream("Go") if event.type == "partial_output"]


def test_output_is_streamed_as_it_grows_with_no_half_written_number():
    assert partial_values('{"to": "Al", "sum": 1250}') == [
        {},
        {"to": ""},
        {"to": "A"},
        {"to": "Al"},
        {"to": "Al", "sum": 1250},
    ]


def test_long_output_is_not_read_again_for_each_piece():
    values = partial_values(json.dumps(whole := {"rows": ["word"] * 2_000}))
    assert values[-1] == whole and len(values) < 400


def test_own_backend_is_priced_and_is_closed_only_if_the_run_made_it():
    shared, made = Typing("Hi."), Typing("Hi.")
    run = Agent(Model("any name", backend=shared, price=Price(2, 0))).run("Hi")
    assert (run.answer, run.cost_usd, Agent(Model("m", backend=lambda: made)).run("Hi").cost_usd) == (
        "Hi.",
        2,
        None,
    )
    assert (shared.closed, made.closed) == (0, 1)


@pytest.mark.parametrize(
    ("turn", "told"),
    [
        (KeyError("choices"), "mine failed with KeyError"),
        (ModelError("No credit."), "No credit."),
        ("Hi.", "must return a Reply"),
    ],
)
def test_own_backends_fault_fails_the_run_in_one_line(turn, told):
    class Faulty(Backend):
        async def complete(self, request, emit):
            if isinstance(turn, Exception):
                raise turn
            return turn

    run = Agent(Model("mine", backend=Faulty)).run("Hi")
    assert (run.status, told in run.reason) == ("failed", True)
    with pytest.raises(InputError, match="must be a Backend"):
        Model("mine", backend="openai")
