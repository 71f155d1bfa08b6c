"""A user's program, for type checkers only. Each must report the lines marked `wrong`, and no other."""

from dataclasses import dataclass
from typing import Any, assert_type

from pydantic import BaseModel

from surefoot import Agent, Backend, Call, Context, File, Model, Reply, Request, Run, TextDelta, Tool, tool


@dataclass
class Shop:
    name: str


class Refund(BaseModel):
    amount: int


@tool
def add(a: int, b: int = 0) -> int:
    return a + b


@tool(effect="read", approval=lambda arguments, ctx: arguments["order"] == "A7")
async def look(order: str, ctx: Context[Shop]) -> str:
    print(ctx.deps.title)  # wrong
    return ctx.deps.name


class Till:
    @tool(effect="read")
    def count(self, coin: str) -> int:
        return len(coin)


class Mine(Backend):
    async def complete(self, request: Request, emit: Any) -> Reply:
        return Reply(request.system)


def greet(ctx: Context[Shop]) -> str:
    return ctx.deps.name


def guard(call: Call, ctx: Context[int]) -> str | None:
    return call.name * ctx.deps


assert_type(add(1, b=2), int)
assert_type(Till().count("penny"), int)
add("1")  # wrong
add(1, c=2)  # wrong
Till().count(1)  # wrong
tool(effect="reads")  # wrong

tools: list[Tool] = [add, look, Till().count]
agent = Agent[Shop, Refund](Model("mine", backend=Mine), [*tools, len], greet, output=Refund)
run = agent.run("Hi", deps=Shop("Acme"), files=["a.png", File(b"", "image/png")])
assert_type(run, Run[Refund])
assert_type(agent.resume(run.id).output, Refund | None)
agent.run("Hi", history=run.history)
agent.run("Hi", history=run.messages)
agent.run("Hi", deps="Acme")  # wrong
print(run.output.amount)  # wrong
Agent[Shop](before_call=guard)  # wrong
Agent[Shop, Refund](output=int)  # wrong

inferred = Agent(instructions=greet, output=list[Refund], tools=[agent.as_tool("desk", "Refunds.")])
assert_type(inferred, Agent[Shop, list[Refund]])
inferred.stream("Hi", deps=7)  # wrong
assert_type(Agent[Shop, Refund | Shop](output=Refund | Shop).run("Hi").output, Refund | Shop | None)

plain = Agent(tools=[add])
print(plain.run("Hi", deps=object()).messages[-1].upper())
for event in plain.stream("Hi"):
    if isinstance(event, TextDelta):
        assert_type(event.text, str)


async def serve() -> None:
    assert_type(await look("A7", Context(deps=Shop("Acme"))), str)
    assert_type((await agent.arun("Hi")).output, Refund | None)
