"""Hints as different people write them, all postponed."""

from __future__ import annotations

import datetime
import enum
from typing import Annotated, Literal, NotRequired, TypedDict

import pytest
from pydantic import BaseModel, Field, model_validator
from test_tool_schemas import called

from surefoot import Tool, tool


class Named(TypedDict):
    name: str
    born: NotRequired[datetime.date]


class Guest(Named, total=False):
    age: int


class Stay(BaseModel):
    on: datetime.date
    rooms: tuple[int, int]

    @model_validator(mode="before")
    @classmethod
    def as_given(cls, data):
        return data


class Cat(BaseModel):
    kind: Literal["cat"]
    lives: int


class Dog(BaseModel):
    kind: Literal["dog"]
    barks: bool


def book(
    guests: list[Guest] | None = None,
    stay: Stay | None = None,
    pet: Annotated[Cat | Dog, Field(discriminator="kind")] | None = None,
    floor: Literal[1, 2] | None = None,
    extras: dict[str, tuple[int, bool]] | None = None,
):
    return repr(guests or stay or pet or floor or extras)


@pytest.mark.parametrize(
    ("arguments", "result"),
    [
        ({"guests": [{"name": "Ana", "age": "30"}]}, "[{'name': 'Ana', 'age': 30}]"),
        (
            {"stay": {"on": "2026-09-10", "rooms": [1, 2]}},
            "Stay(on=datetime.date(2026, 9, 10), rooms=(1, 2))",
        ),
        ({"pet": {"kind": "cat", "lives": "9"}}, "Cat(kind='cat', lives=9)"),
        ({"floor": "null"}, "None"),
    ],
)
def test_tool_gets_the_value(arguments, result):
    assert called(book, **arguments).result == result


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"guests": [{"age": 30}]}, '"guests[0].name" is missing'),
        ({"pet": {"kind": "dog", "barks": 1}}, '"pet.barks" must be true or false, but got 1'),
        ({"pet": {"kind": "cat", "lives": 9, "barks": True}}, '"pet.barks" is not a parameter'),
        ({"floor": True}, '"floor" must be one of 1, 2 or null, but got true'),
        ({"extras": {"cot": [True, True]}}, '"extras.cot[0]" must be an integer'),
    ],
)
def test_nothing_is_guessed_at_any_depth(arguments, message):
    made = called(book, **arguments)
    assert made.outcome == "invalid"
    assert message in made.result


def test_hint_may_name_a_class_of_the_function_around_it():
    def make():
        class Size(enum.Enum):
            SMALL = "small"

        @tool
        def order(size: Size):
            return size.name

        return order

    assert called(make(), size="small").result == "SMALL"


def test_annotated_text_and_a_class_docstring_are_descriptions():
    class Weather:
        """Tell the weather."""

        def __call__(self, city: Annotated[str, "The city."]):
            return "Dry."

    made = tool(Weather())
    assert made.description == "Tell the weather."
    assert made.parameters["properties"]["city"]["description"] == "The city."


def test_raw_tool_that_takes_nothing_refuses_an_argument():
    assert called(Tool("ping", "", {"type": "object"}, lambda: "pong"), host="a").outcome == "invalid"
