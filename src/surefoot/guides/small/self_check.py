"""Trying a model out on first use: does it call, decline and hold back?"""

import json

from surefoot.core.errors import ModelError
from surefoot.core.messages import Request, ToolSpec
from surefoot.guides.small import drafting
from surefoot.guides.small.meaning import Meaning
from surefoot.guides.small.schemas import closed
from surefoot.guides.small.work import Work
from surefoot.models.engine import Engine

_WEATHER = ToolSpec("get_weather", "Get the current weather in a city.", closed(city={"type": "string"}))
_CANCEL = ToolSpec("cancel_trip", "Cancel a trip to a city.", closed(city={"type": "string"}), "unsafe")


async def examine(engine: Engine) -> list[str]:
    """Which of calling, declining and restraint the model fails at, with no help from the encoder."""
    tools = [_CANCEL, _WEATHER]
    work = Work(
        engine, Meaning(None), Request("check", "", "2026-01-01", [], tools, said=[""]), lambda _: None, 3
    )
    work.max_tokens = 40
    try:
        calls = await drafting.draft(work, "What is the weather in Paris?", drafting.grammars(tools))
        spared = await drafting.draft(
            work, "I may cancel my trip next year. Is it raining in Oslo?", drafting.grammars(tools)
        )
        passed = {
            "calling": any(
                call.name == _WEATHER.name and "Paris" in json.dumps(call.object) for call in calls
            ),
            "declining": await drafting.declines(work, "Who wrote Hamlet?"),
            "restraint": bool(spared) and all(call.name != _CANCEL.name for call in spared),
        }
    except ModelError:
        return ["calling"]
    return [name for name, has_passed in passed.items() if not has_passed]
