from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from task import MAX_STEPS, QUESTION, add


def build(url, model):
    graph = create_agent(ChatOpenAI(model=model, base_url=url, api_key="none"), [add])

    async def run():
        state = await graph.ainvoke({"messages": [("user", QUESTION)]}, {"recursion_limit": 2 * MAX_STEPS})
        return state["messages"][-1].content

    return run
