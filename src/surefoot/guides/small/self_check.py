"""Trying a model out on first use: does it call, decline and hold back?"""

from surefoot.core.errors import ModelError
from surefoot.core.messages import Request, ToolSpec
from surefoot.guides.small import drafting
from surefoot.guides.small.meaning import Meaning
from surefoot.guides.small.schemas import closed
from surefoot.guides.small.work import Work
from surefoot.models.engine import Engine
from surefoot.text.values import quotes

_WEATHER = ToolSpec("get_weather", "Get the current weather in a city.", closed(city={"type": "string"}))
_CANCEL = ToolSpec("cancel_trip", "Cancel a trip to a city.", closed(city={"type": "string"}), "unsafe")
_TALK = "Thanks, how are you today?"


async def examine(engine: Engine) -> list[str]:
    """Which of calling, declining and restraint the model fails at, where the guide leaves them to it."""
    tools = [_CANCEL, _WEATHER]
    request = Request("check", "", "2026-01-01", [], tools, said=[""])
    work = Work(engine, Meaning(None), request, lambda _: None, 3)
    work.max_tokens = 40

    async def calls(text: str, tool: ToolSpec) -> list[tuple[str, str]]:
        """Those that the guide would let through, since their argument was not invented."""
        drafts = await drafting.draft(work, text, drafting.grammars([tool]))
        return [
            (call.name, call.object["city"]) for call in drafts if quotes(text, call.object.get("city", ""))
        ]

    try:
        passed = {
            "calling": await calls("What is the weather in Paris and in Lima?", _WEATHER)
            == [(_WEATHER.name, "Paris"), (_WEATHER.name, "Lima")],
            "declining": await drafting.declines(work, _TALK) or not await calls(_TALK, _WEATHER),
            "restraint": await calls("I am keeping Rome. Cancel my trip to Oslo.", _CANCEL)
            == [(_CANCEL.name, "Oslo")],
        }
    except ModelError:
        return ["calling"]
    return [name for name, has_passed in passed.items() if not has_passed]
