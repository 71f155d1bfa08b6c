"""smolagents: CodeAgent, which its docs advise first. It needs no native tool calls."""

import link
import openai  # noqa: F401  smolagents would import it on the clock.
from smolagents import CodeAgent, OpenAIModel, Tool


def define(spec):
    required = spec["parameters"].get("required", [])

    class Remote(Tool):
        name, description, output_type = spec["name"], spec["description"], "any"
        skip_forward_signature_validation = True
        forward = staticmethod(link.remote(spec, ValueError))

    Remote.inputs = {
        name: {
            "type": schema.get("type", "string"),
            "description": schema.get("description", name)
            + (f" One of {schema['enum']}." if "enum" in schema else ""),
            **({} if name in required else {"nullable": True}),
        }
        for name, schema in spec["parameters"]["properties"].items()
    }
    return Remote()


def solve(question, tools):
    model = OpenAIModel(
        "model", api_base=link.URL, api_key=link.KEY, temperature=0, flatten_messages_as_text=True
    )
    agent = CodeAgent(tools=[define(spec) for spec in tools], model=model, verbosity_level=0)
    return agent.run(question, max_steps=10)  # As many as forge has. Its own 20 would outgrow the window.


link.serve(solve)
