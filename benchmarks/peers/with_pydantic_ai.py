"""pydantic-ai: an Agent on an OpenAI-compatible server. Native tool calls are its only way to call."""

import link
from pydantic_ai import Agent, ModelRetry, Tool
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider


def solve(question, tools):
    agent = Agent(
        OpenAIChatModel("model", provider=OpenAIProvider(base_url=link.URL, api_key=link.KEY)),
        instructions=link.INSTRUCTIONS,
        tools=[
            Tool.from_schema(link.remote(s, ModelRetry), s["name"], s["description"], s["parameters"])
            for s in tools
        ],
        model_settings={"temperature": 0},
        retries=3,
    )
    return agent.run_sync(question).output


link.serve(solve)
