"""The conversation, regrouped by what the person said."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from surefoot.core.messages import Assistant, Request, Result, User
from surefoot.models.guided.intent import changes_things
from surefoot.models.guided.outcomes import has_failed, is_empty
from surefoot.models.guided.tracing import Source

ORIGIN = "guided"
"""Marks our note on a turn: which calls were held back."""


@dataclass
class Exchange:
    """One message from the person, and what has followed it.

    Attributes:
        latest: The results of the last step that made calls.
        held_back: The tools that the model wanted at that step, each with the argument that it lacked.
    """

    question: str
    results: list[Result] = field(default_factory=list)
    latest: list[Result] = field(default_factory=list)
    held_back: dict[str, str] = field(default_factory=dict)
    nudges: list[User] = field(default_factory=list)
    answer: str = ""

    @property
    def tried(self) -> set[str]:
        return {result.call.name for result in self.results}

    def add(self, message: User | Assistant | Result) -> None:
        if isinstance(message, User):
            self.nudges.append(message)
        elif isinstance(message, Result):
            self.results.append(message)
            self.latest.append(message)
        elif message.calls:
            note = message.opaque
            self.latest, self.answer = [], ""
            self.held_back = note.data if note and note.origin == ORIGIN else {}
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

    @cached_property
    def standing(self) -> list[Result]:
        """The results that still matter: no miss that was made good, and no echo of the model but the last."""
        results = self.now.results
        echoes = [
            r for r in results if r.call.name in self.tools and self.tools[r.call.name].evidence == "none"
        ]
        stale = {result.call.id for result in echoes[:-1]}
        latest = {result.call.id for result in self.now.latest}
        retried = {result.call.name for result in self.now.latest}
        recovered = not all(map(self.came_to_nothing, self.now.latest))
        first_missed = list(takewhile(self.came_to_nothing, results))
        for result in results:
            if result.call.id not in latest and self.came_to_nothing(result):
                if result.call.name in retried or (
                    recovered and result in first_missed and not self.acted(result)
                ):
                    stale.add(result.call.id)
        return [result for result in results if result.call.id not in stale]
