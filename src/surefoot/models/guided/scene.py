"""The conversation, regrouped by what the person said."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from surefoot.core.messages import Assistant, Request, Result, User
from surefoot.models.guided.intent import changes_things
from surefoot.models.guided.outcomes import has_failed, is_empty
from surefoot.models.guided.tracing import Source

ORIGIN = "guided"
"""Marks our note on a turn: which calls were held back, and the runner-up."""

_ABOUT_THE_ANSWER = ("empty", "grounding", "check", "output")


@dataclass
class Exchange:
    """One message from the person, and what has followed it.

    Attributes:
        latest: The results of the last step that made calls.
        held_back: The tools that the model wanted at that step, each with the argument that it lacked.
        runner_up: The tool that the model nearly chose at that step, if any.
    """

    question: str
    results: list[Result] = field(default_factory=list)
    latest: list[Result] = field(default_factory=list)
    held_back: dict[str, str] = field(default_factory=dict)
    runner_up: str = ""
    complaints: list[User] = field(default_factory=list)
    answer: str = ""

    @property
    def tried(self) -> set[str]:
        return {result.call.name for result in self.results}

    def add(self, message: User | Assistant | Result) -> None:
        if isinstance(message, User):
            self.complaints += [message] if message.nudge in _ABOUT_THE_ANSWER else []
        elif isinstance(message, Result):
            self.results.append(message)
            self.latest.append(message)
        elif message.calls:
            note = message.opaque.data if message.opaque and message.opaque.origin == ORIGIN else {}
            self.latest, self.answer = [], ""
            self.held_back, self.runner_up = note.get("held_back", {}), note.get("runner_up", "")
        else:
            self.answer = message.text


class Scene:
    """A request, as the exchange in hand and those before it."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.tools = {tool.name: tool for tool in request.tools}
        self.exchanges: list[Exchange] = []
        for message in request.messages:
            if isinstance(message, User) and not message.nudge:
                self.exchanges.append(Exchange(message.text))
            else:
                self.exchanges[-1].add(message)
        *self.earlier, self.now = self.exchanges

    @cached_property
    def given(self) -> str:
        """What the person has written and tools have returned. A model copies the examples in errors."""
        results = (result for exchange in self.exchanges for result in exchange.results)
        texts = [result.text for result in results if not has_failed(result)]
        return "\n".join(
            [self.request.instructions, *(exchange.question for exchange in self.exchanges), *texts]
        )

    @cached_property
    def source(self) -> Source:
        return Source(self.given)

    def acted(self, result: Result) -> bool:
        """Whether the call was to a tool that changes things."""
        return result.call.name in self.tools and changes_things(self.tools[result.call.name])

    def came_to_nothing(self, result: Result) -> bool:
        """An action that returns nothing has done its job; a lookup has not."""
        return has_failed(result) or (is_empty(result) and not self.acted(result))

    def is_echo(self, result: Result) -> bool:
        """Whether the result only gives the model's own words back, as a checklist does."""
        return result.call.name in self.tools and self.tools[result.call.name].evidence == "none"

    @property
    def just_missed(self) -> bool:
        """Whether every call of the last step came to nothing."""
        return bool(self.now.latest) and all(map(self.came_to_nothing, self.now.latest))

    @cached_property
    def standing(self) -> list[Result]:
        """The results that still matter: no miss that was made good, and no echo but the last."""
        results, latest = self.now.results, self.now.latest
        earlier = results[: len(results) - len(latest)]
        redone = {result.call.name for result in latest}
        stale = list(filter(self.is_echo, results))[:-1]
        stale += [result for result in earlier if self.came_to_nothing(result) and result.call.name in redone]
        if not self.just_missed:
            stale += [result for result in takewhile(self.came_to_nothing, earlier) if not self.acted(result)]
        dropped = {result.call.id for result in stale}
        return [result for result in results if result.call.id not in dropped]
