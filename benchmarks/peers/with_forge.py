"""forge-guardrails: prompt mode, its docs' advice for a model without native calls, and its respond tool."""

import asyncio

import link
from forge import (
    ContextManager,
    LlamafileClient,
    TieredCompact,
    ToolDef,
    ToolResolutionError,
    ToolSpec,
    Workflow,
    WorkflowRunner,
    respond_tool,
)


def define(spec):
    class Spec(ToolSpec):
        def get_json_schema(self):  # from_json_schema would hide the types of optional parameters.
            return spec["parameters"]

    schema = Spec.from_json_schema(spec["name"], spec["description"], spec["parameters"])
    return ToolDef(spec=schema, callable=link.remote(spec, ToolResolutionError))


def solve(question, tools):
    workflow = Workflow(
        name="task",
        description="Answer the user.",
        tools={**{spec["name"]: define(spec) for spec in tools}, "respond": respond_tool()},
        required_steps=[],
        terminal_tool="respond",
        system_prompt_template=link.INSTRUCTIONS,
    )
    client = LlamafileClient("model.gguf", base_url=link.URL, api_key=link.KEY, mode="prompt", temperature=0)
    context = ContextManager(strategy=TieredCompact(keep_recent=2), budget_tokens=8192)
    return asyncio.run(WorkflowRunner(client=client, context_manager=context).run(workflow, question))


link.serve(solve)
