"""Checks on a drafted call."""

from surefoot.core.messages import ToolCall
from surefoot.models.guided.scene import Scene
from surefoot.models.guided.schemas import required
from surefoot.models.guided.words import words


def admit(call: ToolCall, scene: Scene) -> ToolCall | None:
    known = f"{scene.said}\n{scene.found}"
    needed = required(scene.tools[call.name].parameters)
    for name, value in call.object.items():
        if (
            name in needed
            and words(name)[-1:] == ["id"]
            and "".join(words(str(value))) not in "".join(words(known))
        ):
            return None
    if any((call.name, call.arguments) == (r.call.name, r.call.arguments) for r in scene.now.results):
        return None
    return call
