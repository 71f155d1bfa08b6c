from task import MAX_STEPS, QUESTION, add

from surefoot import Agent, Model, tool


def build_agent(url, model, effect="read", window=None):
    served = Model(f"openai-chat:{model}", base_url=url, context_window=window)
    return Agent(model=served, tools=[tool(effect=effect)(add)], max_steps=MAX_STEPS)


def build(url, model, effect="read"):
    agent = build_agent(url, model, effect)

    async def run():
        return (await agent.arun(QUESTION)).answer

    return run
