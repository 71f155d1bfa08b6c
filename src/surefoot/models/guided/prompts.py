"""The prompts, cut to fit the window. What changes least comes first, so that the engine can reuse it."""

import json
from collections.abc import Iterable
from datetime import date

from surefoot.core.messages import Due, ToolSpec
from surefoot.models.guided.engine import Turn
from surefoot.models.guided.recap import clip, recap, size, spell_dates
from surefoot.models.guided.scene import Exchange, Scene
from surefoot.models.guided.schemas import describe
from surefoot.models.guided.words import stems

OPEN = "<tool_call>"

# Small open models are trained on this form of call, and on instructions much like these.
_CALLING = (
    "You are an expert at calling functions. You get a question and a list of functions, "
    "and you make the one or more function calls that the question needs.\n"
    "If no function fits the question, say so and refuse. "
    "If the question lacks a parameter that the function requires, say that too.\n\n"
    "Your output MUST follow the format below, with NO other text, and with parameters of the correct type. "
    "If no call is needed, give an empty list '[]'.\n"
)
_EXAMPLE = (
    '{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}},\n... (more calls)'
)
_TAGGED = f"{OPEN}[\n{_EXAMPLE}\n]</tool_call>"
_PLAIN = f'{{"calls": [\n{_EXAMPLE}\n]}}'
_ANSWERING = (
    "You are a helpful assistant. Answer briefly, from the facts given. Copy names and figures exactly."
)
_TALKING = (
    "You are a helpful assistant. Answer briefly. You can explain and write, "
    "but you cannot act in the real world or look things up."
)
_AFTER_LOOKUPS = "Facts:\n{known}\n\nQuestion: {question}\nGive a short, complete answer in your own words."
_AFTER_ACTIONS = (
    'I asked you: "{question}"\n\nThis is what came of it:\n{known}\n\n'
    "Reply to me in one sentence, with the details of what came of it."
)
_MOST_TOOLS = 16
_EARLIER_EXCHANGES = 4
_RESULT_WHILE_CALLING = 1500  # Bytes. Choosing the next call seldom needs more, and each token is paid twice.


class Prompts:
    """The prompts for one scene, each within `room` bytes."""

    def __init__(self, scene: Scene, room: int) -> None:
        self._scene, self._room = scene, room
        self.tools = _shortlist(scene, room // 2)

    def calling(self, *, tagged: bool, task: str = "") -> list[Turn]:
        """Ask which calls come next."""
        system = self._calling_system(map(describe, self.tools), tagged)
        scene, room = self._scene, self._spare(system, task)
        past = self._earlier(room // 3)
        results = [*(result for exchange in past for result in exchange.results), *scene.standing]
        known = recap(results, room - sum(map(_exchange_size, past)), _RESULT_WHILE_CALLING)
        talk = "\n".join(f"User: {old.question}\nAssistant: {old.answer}" for old in past)
        user = _join(
            talk and f"Earlier conversation:\n{talk}",
            scene.now.question,
            known and f"Known so far:\n{known}",
            task,
        )
        return [Turn("system", system), Turn("user", user)]

    def filling(self, tool: ToolSpec, due: Due, *, tagged: bool) -> list[Turn]:
        """Ask for the arguments of a call that is due now."""
        system = self._calling_system([describe(tool, due.arguments)], tagged)
        return [Turn("system", system), Turn("user", due.prompt)]

    def composing(self, due: Due) -> list[Turn]:
        """Ask for a piece of prose that will be an argument."""
        return [Turn("system", self._system("You are a helpful assistant.")), Turn("user", due.prompt)]

    def answering(self) -> list[Turn]:
        """Ask for the answer, with no tools in sight."""
        scene = self._scene
        any_results = any(exchange.results for exchange in (*scene.earlier, scene.now))
        system = self._system(_ANSWERING if any_results else _TALKING)
        demands = self._demands()
        room = self._spare(system, demands)
        past = self._earlier(room // 3)
        results = scene.standing or [result for exchange in past for result in exchange.results]
        known = recap(results, room - sum(map(_exchange_size, past)), room)
        known = known if scene.request.output else spell_dates(known)
        turns = [Turn("system", system)]
        for old in past:
            turns += [Turn("user", old.question), Turn("assistant", old.answer or "(no answer)")]
        form = _AFTER_ACTIONS if any(map(scene.acted, scene.now.latest)) else _AFTER_LOOKUPS
        ask = form.format(known=known, question=scene.now.question) if known else scene.now.question
        return [*turns, Turn("user", _join(ask, demands))]

    def answering_in_chat(self, *, tagged: bool) -> list[Turn]:
        """Ask for the answer as most frameworks do: after the calls, in the same chat."""
        return self.calling(tagged=tagged, task=_join("Now answer the question in words.", self._demands()))

    def _system(self, role: str) -> str:
        request = self._scene.request
        return _join(role, request.instructions, f"Today's date is {request.today}.")

    def _calling_system(self, tools: Iterable[str], tagged: bool) -> str:
        request = self._scene.request
        return _join(
            _CALLING + (_TAGGED if tagged else _PLAIN),
            request.instructions,
            f"You have access to the following tools:\n<tools>[{', '.join(tools)}]</tools>",
            f"Today is {date.fromisoformat(request.today):%A %Y-%m-%d}.",
        )

    def _demands(self) -> str:
        output = self._scene.request.output
        form = "" if output is None else f"Answer in JSON, to this schema: {json.dumps(output)}"
        return _join(form, *(nudge.text for nudge in self._scene.now.complaints[-2:]))

    def _spare(self, *fixed: str) -> int:
        """The room that is left for results. The question is never cut: the engine says if it overflows."""
        return max(self._room - sum(map(size, (*fixed, self._scene.now.question))), 0)

    def _earlier(self, room: int) -> list[Exchange]:
        kept: list[Exchange] = []
        for old in reversed(self._scene.earlier[-_EARLIER_EXCHANGES:]):
            short = Exchange(clip(old.question, room // 2), old.results, answer=clip(old.answer, room // 3))
            if sum(map(_exchange_size, [short, *kept])) > room:
                break
            kept.insert(0, short)
        return kept


def _shortlist(scene: Scene, room: int) -> list[ToolSpec]:
    """All the tools if they fit, or else those whose words are closest to the conversation's."""
    tools = scene.request.tools
    asked = stems(scene.now.question)
    before = stems(scene.earlier[-1].question) if scene.earlier else set()
    about = {tool.name: stems(f"{tool.name} {tool.description}") for tool in tools}

    def closeness(tool: ToolSpec) -> tuple[bool, float]:
        shared = about[tool.name] & (asked | before)
        rarity = (
            (1 if word in asked else 0.3) / sum(word in other for other in about.values()) for word in shared
        )
        return tool.name in scene.request.due, sum(sorted(rarity))

    kept: set[str] = set()
    for tool in sorted(tools, key=closeness, reverse=True)[:_MOST_TOOLS]:
        room -= size(describe(tool))
        if room >= 0 or not kept:
            kept.add(tool.name)
    return [tool for tool in tools if tool.name in kept]


def _exchange_size(exchange: Exchange) -> int:
    return size(exchange.question + exchange.answer)


def _join(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
