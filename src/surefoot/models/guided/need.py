"""Whether a message needs a tool at all. A small model nearly always calls one, so several signs are read."""

from surefoot.core.messages import ToolSpec
from surefoot.models.guided.intent import is_beside_the_point, shared_words
from surefoot.models.guided.pen import Pen
from surefoot.models.guided.sorting import sort_message

# The model's doubt that any tool fits. Up to the first level it is ignored, and past the last it is believed.
_SLIGHT_DOUBT, _SOME_DOUBT, GRAVE_DOUBT = 0.002, 0.018, 0.15
_ON_TOPIC = 2  # The words that a message shares with a tool, when it is plainly meant for it.
_TORN = 0.5  # Below these odds for its first choice, the model takes a tool for want of a better one.
_SURELY_TALK = 0.9
# The doubt times the odds that the message is talk, from which no tool is called.
_TALK_IF_STRAY, _TALK = 0.03, 0.08


async def needs_tool(pen: Pen, message: str, doubt: float, likeliest: ToolSpec, chance: float) -> bool:
    """Weigh the model's doubt against a second opinion. Neither is sure enough alone."""
    if doubt <= _SLIGHT_DOUBT or (doubt <= _SOME_DOUBT and shared_words(likeliest, message) >= _ON_TOPIC):
        return True
    is_stray = is_beside_the_point(likeliest, message)
    if is_stray and chance < _TORN:
        return False
    talk = (await sort_message(pen, message))["chat"]
    if is_stray:
        return talk < _SURELY_TALK and doubt * talk < _TALK_IF_STRAY * (1 - talk)
    return doubt * talk < _TALK * (1 - talk)
