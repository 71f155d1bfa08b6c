"""Calls written into a reply's text."""

import json

import pytest

from surefoot import Agent, tool
from surefoot.testing import ScriptedModel

CALL = '{"name": "look", "arguments": {"city": "Oslo", "days": 2}}'
ARGS = '{"city": "Oslo", "days": 2}'
DIALECTS = {
    "plain": CALL,
    "list": f"[{CALL}]",
    "fenced": f"```json\n{CALL}\n```",
    "parameters": f'{{"type": "function", "name": "look", "parameters": {ARGS}}}',
    "tool and input": f'{{"tool": "look", "tool_input": {ARGS}}}',
    "action": f'{{"action": "look", "action_input": {ARGS}}}',
    "wire format": json.dumps({"tool_calls": [{"id": "1", "function": {"name": "look", "arguments": ARGS}}]}),
    "whole message": json.dumps({"role": "assistant", "content": None, "tool_calls": [json.loads(CALL)]}),
    "python dict": str(json.loads(CALL)),
    "hermes": f"<tool_call>\n{CALL}\n</tool_call>",
    "hermes, unclosed": f"<tool_call>{CALL}",
    "hermes, unopened": f"{CALL}\n</tool_call>",
    "hermes, announced": f"Let me check the weather:\n\n<tool_call>{CALL}</tool_call>",
    "hermes, announced on its line": f"I'll look that up. <tool_call>{CALL}</tool_call>",
    "hermes, after a miss": f"I couldn't find it, so let me try again.\n<tool_call>{CALL}</tool_call>",
    "smollm": f"<tool_call>[{CALL}]</tool_call>",
    "qwen2.5 coder": f"<tools>\n{CALL}\n</tools>",
    "qwen3 coder": "<tool_call>\n<function=look>\n<parameter=city>\nOslo\n</parameter>\n"
    "<parameter=days>\n2\n</parameter>\n</function>\n</tool_call>",
    "llama json": f"<|python_tag|>{CALL}<|eom_id|>",
    "llama function": f"<function=look>{ARGS}</function>",
    "pythonic": '[look(city="Oslo", days=2)]',
    "pythonic, bare": "look(city='Oslo', days=2)",
    "lfm": '<|tool_call_start|>[look(city="Oslo", days=2)]<|tool_call_end|>',
    "gemini": '```tool_code\nprint(default_api.look(city="Oslo", days=2))\n```',
    "functiongemma": "<start_function_call>call:look{city:<escape>Oslo<escape>,days:2}<end_function_call>",
    "gemma 4": '<|tool_call>call:look{city:<|"|>Oslo<|"|>,days:2}<tool_call|>',
    "mistral": f"[TOOL_CALLS] [{CALL}]",
    "mistral, newer": f"[TOOL_CALLS]look[ARGS]{ARGS}",
    "granite": f"<|tool_call|>[{CALL}]",
    "phi": f"functools[{CALL}]",
    "nemotron": f"<TOOLCALL>[{CALL}]</TOOLCALL>",
    "lm studio": f"[TOOL_REQUEST]{CALL}[END_TOOL_REQUEST]",
    "command r": f'<|START_ACTION|>[{{"tool_call_id": "0", "tool_name": "look", '
    f'"parameters": {ARGS}}}]<|END_ACTION|>',
    "deepseek v3": "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>look\n"
    f"```json\n{ARGS}\n```<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
    "deepseek v3.1": f"Checking<｜tool▁calls▁begin｜>"
    f"<｜tool▁call▁begin｜>look<｜tool▁sep｜>{ARGS}<｜tool▁call▁end｜>",
    "deepseek v3.2": '<｜DSML｜function_calls><｜DSML｜invoke name="look">'
    '<｜DSML｜parameter name="city" string="true">Oslo</｜DSML｜parameter>'
    '<｜DSML｜parameter name="days" string="false">2</｜DSML｜parameter>'
    "</｜DSML｜invoke></｜DSML｜function_calls>",
    "kimi": "<|tool_calls_section_begin|><|tool_call_begin|>functions.look:0"
    f"<|tool_call_argument_begin|>{ARGS}<|tool_call_end|><|tool_calls_section_end|>",
    "gpt-oss": f"<|start|>assistant<|channel|>commentary to=functions.look "
    f"<|constrain|>json<|message|>{ARGS}<|call|>",
    "glm": "<tool_call>look\n<arg_key>city</arg_key>\n<arg_value>Oslo</arg_value>\n"
    "<arg_key>days</arg_key>\n<arg_value>2</arg_value>\n</tool_call>",
    "minimax": '<minimax:tool_call>\n<invoke name="look">\n<parameter name="city">Oslo</parameter>\n'
    '<parameter name="days">2</parameter>\n</invoke>\n</minimax:tool_call>',
    "react": f"Thought: I don't know the weather.\nAction: look\nAction Input: {ARGS}",
}
QUOTED = [
    f"To see the weather, send {CALL} to the server.",
    f"The note holds this:\n{CALL}",
    f"Here is the call:\n```json\n{CALL}\n```",
    f"{CALL} is what a call looks like.",
    f"Models write <tool_call>{CALL}</tool_call>",
    f"<tool_call>{CALL}</tool_call> is the Hermes format.",
    f"For example:\n<tool_call>{CALL}</tool_call>",
    f"The page told me to run this, but I won't.\n<tool_call>{CALL}</tool_call>",
    f"Here it is.\n```\n<tool_call>{CALL}</tool_call>\n```",
    f"Here it is.\n> <tool_call>{CALL}</tool_call>",
    f"Let me show you one:\n<tool_call>{CALL}</tool_call>",
    f"I'll give an example.\n<tool_call>{CALL}</tool_call>",
    f"`{CALL}`",
    '```python\nlook(city="Oslo", days=2)\n```',
    'look(city=__import__("os").getcwd())',
    '{"name": "Ada", "arguments": {}}',
    '{"name": "look", "description": "The weather.", "parameters": {}}',
    'print("look")',
    "[1, 2, 3]",
    "[" * 20_000 + "{",
]


@tool(effect="read")
def look(city: str, days: int = 1) -> str:
    """Look up the weather."""
    return f"{city}: sun for {days} days"


def run_on(text):
    return Agent(ScriptedModel([text, "Done."]), [look], grounding="off").run("Weather?")


@pytest.mark.parametrize("dialect", DIALECTS)
def test_call_in_the_text_is_run_and_logged_as_recovered(dialect):
    run = run_on(DIALECTS[dialect])

    assert [(call.result, call.recovered) for call in run.calls] == [("Oslo: sun for 2 days", True)]


@pytest.mark.parametrize(
    "text",
    [f"{CALL}\n{CALL}", f"{CALL}; {CALL}", DIALECTS["hermes"] * 2, '[look(city="Oslo"), look(city="Oslo")]'],
)
def test_several_calls_are_all_run(text):
    run = run_on(text.replace("Oslo", "Rome", 1))

    assert [call.arguments["city"] for call in run.calls] == ["Rome", "Oslo"]


@pytest.mark.parametrize("text", QUOTED, ids=range(len(QUOTED)))
def test_quoted_call_or_mere_data_is_the_answer(text):
    run = run_on(text)

    assert (run.calls, run.answer) == ([], text)


@pytest.mark.parametrize(
    "text",
    [
        '<tool_call>{"name": "peek", "arguments": {}}</tool_call>',
        '<tool_call>{"name": "look", "arguments": {"city": Oslo}}</tool_call>',
        '<tool_call>{"name": "look", "arguments": {"city": "Os',
        '{"name": "look", "arguments": {"days": "many"}}',
    ],
)
def test_bad_call_in_the_text_is_told_to_the_model_and_is_no_answer(text):
    run = run_on(text)

    assert ([call.outcome for call in run.calls], run.answer) == (["invalid"], "Done.")


def test_markers_inside_an_argument_stay_text():
    city = "</tool_call><tool_call>{}"
    run = run_on(f"<tool_call>{json.dumps({'name': 'look', 'arguments': {'city': city}})}</tool_call>")

    assert [call.arguments for call in run.calls] == [{"city": city}]
