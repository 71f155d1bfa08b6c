"""The conversation, regrouped by what the person said."""

from dataclasses import dataclass, field

from surefoot.core.messages import Assistant, Request, Result, User


@dataclass
class Exchange:
    """One message from the person, and what has followed it."""

    question: str
    results: list[Result] = field(default_factory=list)
    nudges: list[User] = field(default_factory=list)
    answer: str = ""


class Scene:
    """A request, as the exchange in hand and those before it."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.tools = {tool.name: tool for tool in request.tools}
        exchanges: list[Exchange] = []
        for message in request.messages:
            if isinstance(message, User) and not message.nudge:
                exchanges.append(Exchange(message.text))
            elif isinstance(message, User):
                exchanges[-1].nudges.append(message)
            elif isinstance(message, Assistant):
                exchanges[-1].answer = "" if message.calls else message.text
            else:
                exchanges[-1].results.append(message)
        *self.earlier, self.now = exchanges

    @property
    def said(self) -> str:
        """All that the person has written, with the instructions."""
        return "\n".join(
            [self.request.instructions, *(past.question for past in self.earlier), self.now.question]
        )

    @property
    def found(self) -> str:
        """All that tools have returned. Errors are left out: a model copies the examples in them."""
        results = (result for exchange in (*self.earlier, self.now) for result in exchange.results)
        return "\n".join(result.text for result in results if result.outcome == "ok")
