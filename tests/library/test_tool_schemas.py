import datetime
import enum
import functools
from decimal import Decimal
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field, field_validator

from surefoot import Agent, Context, InputError, Tool, tool
from surefoot.testing import ScriptedModel, call


def called(function, **arguments):
    name = getattr(function, "name", None) or function.__name__
    return Agent(ScriptedModel([call(name, **arguments), "Done."]), [function]).run("Go").calls[0]


class Speed(enum.Enum):
    SLOW = "slow"
    FAST = "fast"


class Address(BaseModel):
    title: str
    floor: int = Field(0, ge=0)

    @field_validator("title")
    @classmethod
    def is_no_box(cls, title):
        if "PO Box" in title:
            raise ValueError("couriers cannot reach a PO box")
        return title


def ship(
    to: Address,
    count: Annotated[int, Field(ge=1, le=5)] = 1,
    speed: Speed = Speed.SLOW,
    wrap: Literal["box", "bag"] | None = None,
    on: datetime.date | None = None,
    tags: list[str] = (),
    value: Decimal = Decimal(0),
    weight: float = 1.0,
    insured: bool = False,
):
    """Ship a parcel."""
    return repr(locals())


HOME = {"title": "Home"}


@pytest.mark.parametrize(
    "docstring",
    [
        "Find a word.\n\nArgs:\n    query: What to\n        look for.\n\nReturns:\n    Lines.",
        "Find a word.\n\nParameters\n----------\nquery : str\n    What to look for.",
        "Find a word.\n\nParameters\n----------\nquery, other : str\n    What to look for.",
        "Find a word.\n\nParameters:\n    - `query`: What to look for.",
        "Find a word.\n\n:param query: What to look for.\n:return: Lines.",
    ],
)
def test_each_docstring_style_describes_the_parameters(docstring):
    def find(query: str): ...

    find.__doc__ = docstring
    assert tool(find).description == "Find a word."
    assert tool(find).parameters["properties"] == {
        "query": {"type": "string", "description": "What to look for."}
    }


def test_hints_give_a_schema_without_references():
    schema = tool(ship).parameters
    properties = schema["properties"]
    assert schema["required"] == ["to"]
    assert properties["count"] == {"type": "integer", "minimum": 1, "maximum": 5, "default": 1}
    assert properties["speed"]["enum"] == ["slow", "fast"]
    assert properties["on"]["anyOf"][0] == {"type": "string", "format": "date"}
    assert list(properties["to"]["properties"]) == ["title", "floor"]
    assert "$ref" not in repr(schema)


def test_tool_gets_python_values_and_the_journal_json_without_defaults():
    done = called(ship, to=HOME, speed="fast", on="2026-09-10", value="0.10")
    for value in ("Address(title='Home', floor=0)", "Speed.FAST", "date(2026, 9, 10)", "Decimal('0.10')"):
        assert value in done.result
    assert done.arguments == {"to": HOME, "speed": "fast", "on": "2026-09-10", "value": "0.10"}


@pytest.mark.parametrize(
    ("slip", "read_as"),
    [
        ({"count": "3"}, {"count": 3}),
        ({"count": 3.0}, {"count": 3}),
        ({"count": None}, {}),
        ({"weight": "2.5"}, {"weight": 2.5}),
        ({"insured": "True"}, {"insured": True}),
        ({"speed": "FAST"}, {"speed": "fast"}),
        ({"tags": '["a", 7]'}, {"tags": ["a", "7"]}),
        ({"tags": "fragile"}, {"tags": ["fragile"]}),
        ({"to": '{"title": "Work", "floor": "2"}'}, {"to": {"title": "Work", "floor": 2}}),
    ],
)
def test_slip_with_one_reading_is_accepted(slip, read_as):
    done = called(ship, **{"to": HOME, **slip})
    assert (done.outcome, done.arguments) == ("ok", {"to": HOME, **read_as})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"count": 50}, '"count" must be an integer from 1 to 5, but got 50'),
        ({"count": "many"}, 'but got "many"'),
        ({"count": 2.5}, "but got 2.5"),
        ({"count": True}, "but got true"),
        ({"weight": "1,000"}, '"weight" must be a number'),
        ({"insured": 1}, "must be true or false"),
        ({"wrap": "tin"}, 'one of "box", "bag" or null'),
        ({"on": "09/10/2026"}, "a date as YYYY-MM-DD"),
        ({"on": 0}, "a date as YYYY-MM-DD"),
        ({"on": "86400"}, "a date as YYYY-MM-DD"),
        ({"tags": "a, b"}, '"tags" must be a list'),
        ({"tags": ["a", {}]}, '"tags[1]" must be text'),
        ({"to": {}}, '"to.title" is missing'),
        ({"to": {**HOME, "flor": 2}}, '"to.flor" is not a parameter (the parameters are title, floor)'),
        ({"to": {"title": "PO Box 7"}}, "couriers cannot reach a PO box"),
        ({"colour": "red"}, '"colour" is not a parameter'),
    ],
)
def test_other_arguments_are_not_run(arguments, message):
    done = called(ship, **{"to": HOME, **arguments})
    assert done.outcome == "invalid"
    assert message in done.result


RAW = {
    "type": "object",
    "properties": {"size": {"$ref": "#/$defs/size"}, "day": {"type": "string", "format": "date"}},
    "required": ["size"],
    "$defs": {"size": {"type": "integer", "minimum": 1, "maximum": 5}},
}


@pytest.mark.parametrize(
    ("arguments", "outcome", "result"),
    [
        ({"size": "2"}, "ok", "4"),
        ({"size": 9}, "invalid", '"size" must be an integer from 1 to 5'),
        ({}, "invalid", '"size" is missing'),
        ({"size": 1, "day": "soon"}, "invalid", "date"),
        ({"size": 1, "other": 1}, "invalid", '"other" is not a parameter'),
    ],
)
def test_raw_schema_is_enforced(arguments, outcome, result):
    double = Tool(
        name="math.double", description="", parameters=RAW, function=lambda size, day=None: size * 2
    )
    done = called(double, **arguments)
    assert done.outcome == outcome
    assert result in done.result


class Node(BaseModel):
    size: int
    children: list["Node"] = []


def test_recursive_model_is_validated_at_depth():
    def total(tree: Node) -> int:
        return tree.size + sum(total(child) for child in tree.children)

    assert (
        called(total, tree={"size": 1, "children": [{"size": 2, "children": [{"size": "3"}]}]}).result == "6"
    )


def test_awkward_signatures_work():
    async def odd(schema: "int", /, _id, *rest, copy: int = Field(7, le=9), **more):
        return [schema, _id, copy]

    assert called(odd, schema=1, _id="x").result == '[1, "x", 7]'


def test_context_is_hidden_and_carries_deps_and_state(home):
    @tool(effect="idempotent")
    def count(ctx: Context):
        ctx.state.setdefault("seen", []).append(ctx.call_id)
        return f"{ctx.run_id} {len(ctx.deps)} {ctx.messages}"

    agent = Agent(ScriptedModel([call("count"), "One.", call("count"), "Two."]), [count])
    agent.run("Go", run_id="r", deps="a private object")
    run = agent.resume("r", "Again", deps="")
    assert count.parameters["properties"] == {}
    assert [c.result for c in run.calls] == ["r 16 ('Go',)", "r 0 ('Go', 'Again')"]
    assert run.state == {"seen": ["call_1", "call_2"]}
    assert "private" not in (home / "runs" / "r.jsonl").read_text()


def test_decorated_functions_and_methods_are_still_callable():
    class Till:
        rate = 2

        @tool(effect="read")
        def price(self, count: int):
            return count * self.rate

    assert Till().price(4) == 8
    assert called(Till().price, count=3).result == "6"


def test_wrapping_a_tool_does_not_drop_its_approval():
    @tool(approval=True)
    def pay(account: str, amount: int): ...

    @functools.wraps(pay)
    def logged(*args, **kwargs):
        return pay(*args, **kwargs)

    for wrapped, arguments in [(functools.partial(pay, account="a"), {}), (logged, {"account": "a"})]:
        run = Agent(ScriptedModel([call("pay", amount=1, **arguments)]), [wrapped]).run("Pay")
        assert run.status == "waiting"


def unschemable(connection: functools.partial): ...


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Agent(tools=[lambda: 1]), "cannot name a tool"),
        (lambda: Tool(name="../x", function=ship), "cannot name a tool"),
        (lambda: tool(effect="write")(ship), "effect must be one of"),
        (lambda: Agent(tools=[ship, tool(ship)]), 'Two tools are named "ship"'),
        (lambda: Agent(tools=[unschemable]), "unschemable cannot be a tool"),
        (lambda: Agent(tools=[Tool("t", "", {"type": "dict"}, ship)]), "not a valid JSON Schema"),
        (lambda: Agent(tools=[ship], require=["shop"]), 'require names "shop"'),
        (lambda: Agent(max_steps=0), "max_steps must be a number above 0"),
        (lambda: Agent(max_steps=None), "max_steps must be a number above 0"),
        (lambda: Agent(output=42), "output must be a type that pydantic validates"),
        (lambda: Agent().run(5), "must be text"),
        (lambda: Agent().run("Go", run_id=7), "7 cannot be a run id"),
        (lambda: Agent("gpt-5.5"), "not a model name"),
    ],
)
def test_mistake_in_the_program_is_named_at_once(make, message):
    with pytest.raises(InputError, match=message):
        make()
