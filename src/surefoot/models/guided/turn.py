"""One turn of a guided model: the calls that are due, else those that it chooses, else the answer."""

from dataclasses import replace

from surefoot.core.errors import ModelError
from surefoot.core.events import TextDelta
from surefoot.core.messages import Reply, Request, ToolCall
from surefoot.models.base import Emit
from surefoot.models.guided.drafting import Plain, Steered
from surefoot.models.guided.engine import Engine, Steerable
from surefoot.models.guided.owed import owed_call
from surefoot.models.guided.pen import Pen
from surefoot.models.guided.prompts import Prompts
from surefoot.models.guided.scene import Scene
from surefoot.models.guided.schemas import for_grammar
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
    kind = Steered if techniques.steering and isinstance(engine, Steerable) else Plain
    for density in _BYTES_A_TOKEN:
        prompts = Prompts(scene, int((engine.window - min(pen.max_tokens, engine.window // 2)) * density))
        drafter = kind(pen, scene, prompts, techniques.call_checks)
        try:
            return replace(await _reply(drafter, techniques, emit), usage=pen.usage)
        except ModelError as error:
            if error.fault != "overflow":
                raise
    raise ModelError(
        f"The message and the instructions do not fit the model's window of {engine.window:,} tokens. "
        "Shorten them, or set a larger context_window."
    )


async def _reply(drafter: Plain, techniques: Techniques, emit: Emit) -> Reply:
    request = drafter.scene.request
    if request.purpose != "answer" and (calls := await _calls(drafter)):
        return Reply(calls=tuple(calls), stop_reason="tool_calls")
    if request.purpose == "calls":
        return Reply()
    if request.conclusion and request.output is None:
        emit(TextDelta(text=request.conclusion))
        return Reply(request.conclusion)
    prompts = drafter.prompts
    turns = (
        prompts.answering() if techniques.answer_prompt else prompts.answering_in_chat(tagged=drafter.tagged)
    )
    schema = None if request.output is None else for_grammar(request.output)
    answer = await drafter.pen.write(turns, schema, lambda text: emit(TextDelta(text=text)))
    results = drafter.scene.now.results
    broken = bool(results) and all(result.outcome in ("error", "timeout") for result in results)
    return Reply(answer.text.strip(), stop_reason="length" if answer.cut else "gave_up" if broken else "end")


async def _calls(drafter: Plain) -> list[ToolCall]:
    scene = drafter.scene
    request = scene.request
    owed = [(scene.tools[name], due) for name, due in request.due.items()]
    for tool, due in owed:
        if due.now:
            return [await owed_call(drafter, tool, due)]
    if request.tools and request.conclusion is None and (calls := await drafter.choose()):
        return calls
    return [await owed_call(drafter, *owed[0])] if owed else []
