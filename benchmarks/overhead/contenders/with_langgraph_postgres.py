"""LangGraph with its Postgres checkpointer. By default it writes a checkpoint while the next step runs."""

import os
from uuid import uuid4

from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from task import MAX_STEPS, QUESTION, add


def build(url, model, durability="async"):
    graph = create_agent(ChatOpenAI(model=model, base_url=url, api_key="none"), [add])

    async def run():
        async with AsyncPostgresSaver.from_conn_string(os.environ["SUREFOOT_STORE"]) as graph.checkpointer:
            await graph.checkpointer.setup()
            config = {"recursion_limit": 2 * MAX_STEPS, "configurable": {"thread_id": uuid4().hex}}
            state = await graph.ainvoke({"messages": [("user", QUESTION)]}, config, durability=durability)
        return state["messages"][-1].content

    return run
