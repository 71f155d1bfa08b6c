from pydantic_ai import Agent, UsageLimits
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from task import MAX_STEPS, QUESTION, add


def build(url, model):
    agent = Agent(OpenAIChatModel(model, provider=OpenAIProvider(base_url=url, api_key="none")), tools=[add])

    async def run():
        return (await agent.run(QUESTION, usage_limits=UsageLimits(request_limit=MAX_STEPS))).output

    return run
