from agents import Agent, OpenAIChatCompletionsModel, Runner, function_tool, set_tracing_disabled
from openai import AsyncOpenAI
from task import MAX_STEPS, QUESTION, add

set_tracing_disabled(True)  # It would upload every run to OpenAI.


def build(url, model):
    served = OpenAIChatCompletionsModel(model, AsyncOpenAI(base_url=url, api_key="none"))
    agent = Agent(name="adder", model=served, tools=[function_tool(add)])

    async def run():
        return (await Runner.run(agent, QUESTION, max_turns=MAX_STEPS)).final_output

    return run
