"""One turn of a guided model: the calls that are due, else those that it chooses, else the answer."""

from collections.abc import Callable
from dataclasses import replace

from surefoot.core.errors import ModelError
from surefoot.core.events import TextDelta
from surefoot.core.messages import Opaque, Reply, Request, ToolCall, ToolSpec
from surefoot.models.base import Emit
from surefoot.models.guided.answers import ask_for, falls_short, left_out, report
from surefoot.models.guided.drafting import Drafter
from surefoot.models.guided.engine import Engine, Steerable, Written
from surefoot.models.guided.leads import find_leads
from surefoot.models.guided.outcomes import is_breakdown
from surefoot.models.guided.owed import owed_call
from surefoot.models.guided.pen import Pen
from surefoot.models.guided.prompts import Prompts
from surefoot.models.guided.scene import ORIGIN, Scene
from surefoot.models.guided.schemas import for_grammar
from surefoot.models.guided.steering import SteeredDrafter
from surefoot.models.guided.techniques import Techniques

MAX_TOKENS = 512
_BYTES_A_TOKEN = (3.0, 1.8, 0.9)  # Prose, then denser guesses for a prompt that overflowed.
_ALL = Techniques()


async def take_turn(
    engine: Engine,
    request: Request,
    emit: Emit,
    *,
    max_tokens: int | None = None,
    techniques: Techniques = _ALL,
) -> Reply:
    """Answer a request through any engine, in prompts that fit its window."""
    pen = Pen(engine, max_tokens or min(MAX_TOKENS, engine.window // 4))
    scene = Scene(request)
    kind = SteeredDrafter if techniques.steering and isinstance(engine, Steerable) else Drafter
    for density in _BYTES_A_TOKEN:
        prompts = Prompts(scene, int((engine.window - min(pen.max_tokens, engine.window // 2)) * density))
        drafter = kind(pen, scene, prompts, techniques.call_checks)
        try:
            return replace(await _Turn(drafter, techniques, emit).reply(), usage=pen.usage, guided=True)
        except ModelError as error:
            if error.fault != "overflow":
                raise
    raise ModelError(
        f"The message and the instructions do not fit the model's window of {engine.window:,} tokens. "
        "Shorten them, or set a larger context_window."
    )


class _Turn:
    def __init__(self, drafter: Drafter, techniques: Techniques, emit: Emit) -> None:
        self._drafter, self._techniques, self._emit = drafter, techniques, emit
        self._scene, self._request = drafter.scene, drafter.scene.request

    async def reply(self) -> Reply:
        request = self._request
        if request.purpose == "answer":
            return await self._answer(self._say)
        if calls := await self._owed(now=True):
            return self._calling(calls)
        calls, faint = await self._chosen()
        if not calls and faint and request.output is not None:
            calls = await self._drafter.next_calls(faint)  # Typed output cannot show that it falls short.
        if calls := calls or await self._owed(now=False):
            return self._calling(calls)
        if not faint or request.output is not None:
            return Reply() if request.purpose == "calls" else await self._answer(self._say)
        # The draft is kept off the screen, since a call may yet take its place.
        pieces: list[str] = []
        draft = await self._answer(pieces.append)
        if falls_short(draft.text, self._scene) and (calls := await self._drafter.next_calls(faint)):
            return self._calling(calls)
        for piece in pieces if request.purpose == "step" else ():
            self._say(piece)
        return draft

    async def _owed(self, *, now: bool) -> list[ToolCall]:
        for name, due in self._request.due.items():
            if due.now == now:
                return [await owed_call(self._drafter, self._scene.tools[name], due)]
        return []

    async def _chosen(self) -> tuple[list[ToolCall], list[ToolSpec]]:
        """The calls that the model makes unbidden, and the tools to try if its answer falls short."""
        scene, drafter = self._scene, self._drafter
        if not scene.tools or self._request.conclusion is not None:
            return [], []
        if not scene.now.results:
            return await drafter.first_calls(), []
        if retries := _retries(scene):
            return retries, []
        leads = find_leads(scene, drafter.prompts.tools)
        drafter.held_back |= leads.held_back
        return (await drafter.next_calls(leads.firm) if leads.firm else []), leads.faint

    async def _answer(self, say: Callable[[str], None]) -> Reply:
        if text := self._written_by_code():
            say(text)
            answer = Written(text)
        else:
            answer = await self._written_by_model(say)
        results = self._scene.now.results
        if results and all(map(is_breakdown, results)):
            return Reply(answer.text.strip(), stop_reason="gave_up")
        return Reply(answer.text.strip(), stop_reason="length" if answer.cut else "end")

    @property
    def _code_may_write(self) -> bool:
        return (
            self._techniques.answer_prompt and self._request.output is None and not self._scene.now.complaints
        )

    def _written_by_code(self) -> str | None:
        if self._request.conclusion and self._request.output is None:
            return self._request.conclusion
        if self._code_may_write and self._drafter.held_back and not self._scene.now.results:
            return ask_for(*next(iter(self._drafter.held_back.items())))
        return report(self._scene) if self._code_may_write else None

    async def _written_by_model(self, say: Callable[[str], None]) -> Written:
        drafter, output = self._drafter, self._request.output
        if self._techniques.answer_prompt:
            turns = drafter.prompts.answering()
        else:
            turns = drafter.prompts.answering_in_chat(tagged=drafter.tagged)
        answer = await drafter.pen.write(turns, None if output is None else for_grammar(output), say)
        if self._code_may_write and answer.text.strip() and (rest := left_out(answer.text, self._scene)):
            say(rest)
            return replace(answer, text=answer.text + rest)
        return answer

    def _say(self, text: str) -> None:
        self._emit(TextDelta(text=text))

    def _calling(self, calls: list[ToolCall]) -> Reply:
        note = {"held_back": self._drafter.held_back, "runner_up": self._drafter.runner_up}
        opaque = Opaque(ORIGIN, note) if any(note.values()) else None
        return Reply(calls=tuple(calls), stop_reason="tool_calls", opaque=opaque)


def _retries(scene: Scene) -> list[ToolCall]:
    """The lookups that have just broken down for the first time."""
    broken = [result.call for result in scene.now.results if is_breakdown(result)]
    names = [call.name for call in broken]
    return [
        ToolCall(result.call.name, result.call.arguments)
        for result in scene.now.latest
        if is_breakdown(result)
        and names.count(result.call.name) == 1
        and scene.tools[result.call.name].effect == "read"
    ]
