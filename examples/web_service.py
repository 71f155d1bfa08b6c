"""One agent behind FastAPI: it streams a run's events, and takes approvals.

pip install fastapi uvicorn
uvicorn web_service:app --app-dir examples

It has no authentication. Add yours before anyone else can reach it: whoever can post can approve.
"""

import json
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import BaseModel

from surefoot import Agent, Context, Event, InputError, tool

refunds: list[str] = []


@tool(approval=True)
def refund(order: str, ctx: Context) -> str:
    """Refund an order in full.

    Args:
        order: The order's number.
    """
    ctx.deps.append(order)
    return f"Order {order} is refunded."


agent = Agent(tools=[refund])
app = FastAPI()


class Question(BaseModel):
    text: str


class Decision(BaseModel):
    approve: bool
    reason: str | None = None


@app.put("/runs/{run_id}")
async def start(run_id: str, question: Question) -> StreamingResponse:
    """The client picks the id, so it can send this again after a lost connection."""
    return await server_sent(agent.astream(question.text, run_id, deps=refunds))


@app.get("/runs/{run_id}")
def show(run_id: str) -> dict[str, Any]:
    return agent.get(run_id).to_dict()


@app.post("/runs/{run_id}/calls/{call_id}", status_code=204)
def decide(run_id: str, call_id: str, decision: Decision) -> None:
    if decision.approve:
        agent.approve(run_id, call_id)
    else:
        agent.deny(run_id, call_id, decision.reason)


@app.post("/runs/{run_id}/resume")
async def resume(run_id: str) -> StreamingResponse:
    return await server_sent(agent.astream_resume(run_id, deps=refunds))


@app.exception_handler(InputError)
def refuse(request: Request, error: InputError) -> JSONResponse:
    return JSONResponse({"error": str(error)}, status_code=400)


async def server_sent(events: AsyncGenerator[Event, None]) -> StreamingResponse:
    first = await anext(events)  # A bad or busy run id raises here, while the status can still say so.

    async def lines() -> AsyncIterator[str]:
        async with aclosing(events):
            yield f"data: {json.dumps(first.to_dict())}\n\n"
            async for event in events:
                yield f"data: {json.dumps(event.to_dict())}\n\n"

    return StreamingResponse(lines(), media_type="text/event-stream")
