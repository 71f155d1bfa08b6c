"""Guides decide what to ask a model, and turn its replies into calls or an answer.

Native tool calling is the guide that passes everything through. The other, in `small/`, is imported only
for a model that needs it.
"""

from collections.abc import Sequence

from surefoot.core.errors import ModelError
from surefoot.core.messages import Reply, Request, ToolSpec
from surefoot.models.base import Backend, Emit
from surefoot.models.sight import for_model


def needs_model(backend: Backend, request: Request) -> bool:
    """A turn that does not can be taken before `prepare`."""
    if not backend.guided:
        return True
    from surefoot.guides.small.guide import is_settled

    return not is_settled(request)


async def prepare(backend: Backend, tools: Sequence[ToolSpec], emit: Emit) -> None:
    """Get a model and its guide ready. No time limit runs."""
    if backend.guided:
        from surefoot.guides.small.self_check import examine

        backend.examine = examine
    await backend.prepare(emit)
    if backend.guided and tools:
        from surefoot.guides.small.meaning import load

        if any(tool.evidence == "passages" for tool in tools):
            from surefoot.guides.small.notes import loading

            # Most answers from passages never need the chat model.
            await loading.load((await load(emit)).encoder, emit)
        else:
            await load(emit, meanwhile=backend.load_engine)


async def take_turn(backend: Backend, request: Request, emit: Emit) -> Reply:
    if not backend.guided:
        try:
            return await backend.complete(request, emit)
        except ModelError:
            if not backend.guided:  # The refusal may have shown that it is.
                raise
            for_model(request.messages, backend, ())  # A guided model sees no files.
    from surefoot.guides.small import guide

    return await guide.take_turn(backend, request, emit)
