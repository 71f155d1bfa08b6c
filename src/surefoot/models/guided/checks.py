"""The checks on a drafted call that need no model."""

from collections.abc import Sequence

from surefoot.core.messages import ToolCall
from surefoot.models.guided.intent import changes_things, is_named, only_reads
from surefoot.models.guided.outcomes import has_failed
from surefoot.models.guided.scene import Scene
from surefoot.models.guided.tracing import Source


def is_repeat(call: ToolCall, drafted: Sequence[ToolCall], scene: Scene) -> bool:
    """Whether the call has been made or, for an action, whether what it is for has been done."""
    now, tool = scene.now, scene.tools[call.name]
    if any(_same(call, other) for other in (*drafted, *(result.call for result in now.results))):
        return True
    if only_reads(tool):
        return False
    if any(result.call.name == call.name and not has_failed(result) for result in now.results):
        return call.name not in now.held_back
    before = (result.call for old in scene.earlier for result in old.results if not has_failed(result))
    if not any(_same(call, other) for other in before):
        return False
    message = Source(now.question)
    asked_again = (
        is_named(tool, now.question) or message.quotes("again") or message.quotes([*call.object.values()])
    )
    return changes_things(tool) and not asked_again


def merged(drafted: Sequence[ToolCall], call: ToolCall) -> list[ToolCall]:
    """The calls with one more. A call that only adds options to another is a second draft of it."""
    for place, other in enumerate(drafted):
        fewer, more = sorted([other, call], key=lambda one: len(one.object))
        shared = {name: value for name, value in more.object.items() if name in fewer.object}
        if fewer.object and _same(fewer, ToolCall(more.name, shared)):
            return [*drafted[:place], more, *drafted[place + 1 :]]
    return [*drafted, call]


def _same(call: ToolCall, other: ToolCall) -> bool:
    def bare(one: ToolCall) -> dict[str, object]:
        return {
            name: value.casefold().strip() if isinstance(value, str) else value
            for name, value in one.object.items()
        }

    return call.name == other.name and bare(call) == bare(other)
