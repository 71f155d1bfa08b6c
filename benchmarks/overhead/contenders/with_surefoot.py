from task import MAX_STEPS, QUESTION, add

from surefoot import Agent, Model, tool


def build_agent(url, model, effect="read"):
    # A window that holds 1,000 steps, since no peer trims its history.
    served = Model(f"openai-chat:{model}", base_url=url, context_window=1_000_000)
    return Agent(model=served, tools=[tool(effect=effect)(add)], max_steps=MAX_STEPS)


def build(url, model, effect="read"):
    agent = build_agent(url, model, effect)

    async def run():
        return (await agent.arun(QUESTION)).answer

    return run
