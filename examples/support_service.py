"""A support desk for several shops, behind FastAPI.

    pip install fastapi uvicorn
    SUREFOOT_MODEL=anthropic:claude-haiku-5-5 uvicorn support_service:app --app-dir examples

    curl -N -X PUT localhost:8000/tickets/t1/messages/m1 -H "Authorization: Bearer acme-site" \\
        -H "Content-Type: application/json" -d '{"text": "Refund order A7"}'

The shops, their orders and their tokens are made up, and live in memory. Put your own behind `SHOPS` and
`TOKENS`. A message with an image needs a model that can see.
"""

import json
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Header, HTTPException, Path, Request
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import Base64Bytes, BaseModel

import surefoot
from surefoot import Agent, Call, Context, File, InputError, Run, ToolError, tool


@dataclass
class Shop:
    id: str
    name: str
    refund_limit: float
    approver: str
    orders: dict[str, dict[str, Any]]
    payments: dict[str, float] = field(default_factory=dict)  # By idempotency key.


SHOPS = {
    "acme": Shop(
        "acme",
        "Acme Kitchen",
        refund_limit=50,
        approver="maria",
        orders={
            "A7": {"item": "kettle", "total": 30.0, "refunded": False, "parcel": "delivered on 3 March"},
            "A8": {"item": "oven", "total": 420.0, "refunded": False, "parcel": "held at the Leeds depot"},
        },
    ),
    "birch": Shop(
        "birch",
        "Birch Books",
        refund_limit=20,
        approver="tom",
        orders={"B1": {"item": "atlas", "total": 35.0, "refunded": False, "parcel": "on its way"}},
    ),
}
# Each token's shop and user.
TOKENS = {
    "acme-site": ("acme", "website"),
    "acme-maria": ("acme", "maria"),
    "birch-site": ("birch", "website"),
    "birch-tom": ("birch", "tom"),
}


def find(order: str, ctx: Context[Shop]) -> dict[str, Any]:
    if order not in ctx.deps.orders:
        raise ToolError(f"{ctx.deps.name} has no order {order}.")
    return ctx.deps.orders[order]


@tool(effect="read")
def get_order(order: str, ctx: Context[Shop]) -> dict[str, Any]:
    """Look up an order's item and total, and whether it was refunded."""
    return {name: value for name, value in find(order, ctx).items() if name != "parcel"}


@tool(effect="read")
def track_parcel(order: str, ctx: Context[Shop]) -> str:
    """Find out where an order's parcel is."""
    return f"The parcel of order {order} is {find(order, ctx)['parcel']}."


def is_over_limit(arguments: dict[str, Any], ctx: Context[Shop]) -> bool:
    return bool(find(arguments["order"], ctx)["total"] > ctx.deps.refund_limit)


@tool(effect="idempotent", approval=is_over_limit)
def refund(order: str, ctx: Context[Shop]) -> str:
    """Refund an order in full."""
    record, key = find(order, ctx), f"{ctx.run_id} {ctx.call_id}"
    if record["refunded"] and key not in ctx.deps.payments:
        raise ToolError(f"Order {order} has been refunded already.")
    ctx.deps.payments[key] = record["total"]  # A payment provider pays once for each key, as this does.
    record["refunded"] = True
    return f"Refunded {record['total']:.2f} for order {order}."


def instructions(ctx: Context[Shop]) -> str:
    return f"You answer the customers of {ctx.deps.name}. Be brief and kind."


shipping = Agent[Shop](tools=[track_parcel], instructions="You trace parcels.")
agent = Agent[Shop](
    tools=[get_order, refund, shipping.as_tool("shipping", "Ask the shipping desk where a parcel is.")],
    instructions=instructions,
    timeout=300,
)
app = FastAPI()


@dataclass
class Ticket:
    """A ticket as one user has it. Its run's id starts with the shop's, so no other shop can reach it."""

    shop: Shop
    user: str
    run_id: str


def open_ticket(
    ticket: Annotated[str, Path(pattern=r"^[\w-]{1,64}$")], authorization: Annotated[str, Header()] = ""
) -> Ticket:
    if not (found := TOKENS.get(authorization.removeprefix("Bearer "))):
        raise HTTPException(401, "Send a token, as Authorization: Bearer TOKEN.")
    return Ticket(SHOPS[found[0]], found[1], f"{found[0]}+{ticket}")


Opened = Annotated[Ticket, Depends(open_ticket)]


class Upload(BaseModel):
    name: str
    media_type: str
    data: Base64Bytes


class Message(BaseModel):
    text: str
    files: list[Upload] = []


class Decision(BaseModel):
    approve: bool
    reason: str | None = None


def stored(ticket: Ticket) -> Run | None:
    try:
        return agent.get(ticket.run_id)
    except InputError:
        return None


@app.put("/tickets/{ticket}/messages/{message_id}")
async def send(ticket: Opened, message_id: str, message: Message) -> StreamingResponse:
    """The client picks both ids, so it can send this again after a lost connection."""
    files = [File(upload.data, upload.media_type, upload.name) for upload in message.files]
    run, text, shop = stored(ticket), message.text, ticket.shop
    if run is None or run.meta.get("first", message_id) == message_id:
        events = agent.astream(text, ticket.run_id, deps=shop, files=files, meta={"first": message_id})
    else:
        events = agent.astream_resume(ticket.run_id, text, deps=shop, files=files, message_id=message_id)
    return await server_sent(events)


@app.get("/tickets/{ticket}")
def show(ticket: Opened) -> dict[str, Any]:
    if not (run := stored(ticket)):
        raise HTTPException(404, "There is no such ticket.")
    return {
        "status": run.status,
        "answer": run.answer,
        "calls": [describe(call) for call in run.calls],
        "pending": [describe(call) for call in run.pending],
    }


@app.put("/tickets/{ticket}/decisions/{call_id}")
async def decide(ticket: Opened, call_id: str, decision: Decision) -> StreamingResponse:
    """This too can be sent again: a call that no longer waits is not decided twice."""
    if ticket.user != ticket.shop.approver:
        raise HTTPException(403, f"Only {ticket.shop.approver} can decide this.")
    if not (run := stored(ticket)) or call_id not in {call.id for call in run.calls + run.pending}:
        raise HTTPException(404, "There is no such ticket or call.")
    if call_id in {call.id for call in run.pending}:
        if decision.approve:
            agent.approve(run.id, call_id, by=ticket.user)
        else:
            agent.deny(run.id, call_id, decision.reason, by=ticket.user)
    return await server_sent(agent.astream_resume(run.id, deps=ticket.shop))


@app.exception_handler(InputError)
def refuse(request: Request, error: InputError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, status_code=400)


def describe(call: Call) -> dict[str, Any]:
    return {
        "id": call.id,
        "name": call.name,
        "arguments": call.arguments,
        "outcome": call.outcome,
        "by": call.by,
    }


def for_client(event: surefoot.Event) -> dict[str, Any] | None:
    """Other events hold the instructions and whole results, which are not for a customer."""
    match event:
        case surefoot.ModelAsked():
            return {"type": "start"}
        case surefoot.TextDelta(text=text):
            return {"type": "text", "text": text}
        case surefoot.ApprovalRequested(call_id=call_id, name=name, arguments=arguments):
            return {"type": "approval", "id": call_id, "name": name, "arguments": arguments}
        case surefoot.RunStopped(status=status, answer=answer, reason=reason, unsupported=unsupported):
            return {
                "type": "end",
                "status": status,
                "answer": answer,
                "reason": reason,
                "unchecked": unsupported,
            }
    return None


async def server_sent(events: AsyncGenerator[surefoot.Event, None]) -> StreamingResponse:
    await anext(events)  # A busy ticket or a reused id raises here, while the status can still say so.

    async def lines() -> AsyncIterator[str]:
        async with aclosing(events):
            async for event in events:
                if sent := for_client(event):
                    yield f"data: {json.dumps(sent)}\n\n"

    return StreamingResponse(lines(), media_type="text/event-stream")
