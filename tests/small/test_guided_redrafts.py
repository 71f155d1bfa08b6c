"""A call that strays from the message is drafted again, under a tighter grammar."""

from typing import Literal

import pytest
from toy_engine import Toy, agent, calls


def get_boat(boat_id: str, fields: list[Literal["length", "owner", "draught"]] | None = None) -> str:
    """Get a boat."""
    return "Afloat."


def set_alarm(seconds: int) -> str:
    """Set an alarm."""
    return "It is running."


@pytest.mark.parametrize(
    ("message", "function", "draft", "name", "choices"),
    [
        ("Get the boat Maid of Kent.", get_boat, {"boat_id": "Maid-Kent"}, "boat_id", ["Maid of Kent"]),
        (
            "Get the length and owner of boat K-71.",
            get_boat,
            {"boat_id": "K-71"},
            "fields",
            [["length", "owner"]],
        ),
        ("Set an alarm for 2.5 hours.", set_alarm, {"seconds": 7000}, "seconds", [9000]),
    ],
)
def test_the_second_draft_is_held_to_what_was_said(message, function, draft, name, choices):
    toy = Toy({message: calls(function.__name__, draft)})
    agent(toy, function).run(message)
    assert toy.schemas[1]["properties"][name] == {"enum": choices}
    assert name in toy.schemas[1]["required"]


def test_a_sound_call_is_drafted_once():
    toy = Toy({"K-71": calls("get_boat", {"boat_id": "K-71"})})
    assert agent(toy, get_boat).run("Get boat K-71.").calls and len(toy.schemas) == 1
