"""What becomes of the images and PDFs that a model cannot see."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from surefoot.core.errors import InputError, ModelError
from surefoot.core.files import File, label
from surefoot.core.messages import Assistant, Message, User
from surefoot.models.base import Backend


def for_model(
    messages: Sequence[Message], backend: Backend, others: Collection[str]
) -> tuple[tuple[Message, ...], list[File]]:
    """The messages as a model can take them, and the files that it is told it cannot see.

    Args:
        others: The media types to send from tools and from earlier messages.

    Raises:
        ModelError: The person's latest message has a file that it cannot see. It would answer by guessing.
    """
    latest = latest_message(messages)
    if refused := [file for file in latest.files if file.media_type not in backend.media_types]:
        raise ModelError(
            f"{backend.name} cannot see {label(refused[0])}. Use a model that can, or send what it says "
            "as text.",
            "files",
        )
    shown: list[Message] = []
    hidden: list[File] = []
    for message in messages:
        if not isinstance(message, Assistant) and message.files:
            unseen = [
                file for file in message.files if message is not latest and file.media_type not in others
            ]
            if unseen:
                hidden += unseen
                note = f"[You cannot see {', '.join(map(label, unseen))}. Do not guess what it shows.]"
                seen = tuple(file for file in message.files if file not in unseen)
                message = replace(message, text=f"{message.text}\n{note}", files=seen)
            _load(message.files)
        shown.append(message)
    return tuple(shown), hidden


def latest_message(messages: Sequence[Message]) -> User:
    return next(message for message in reversed(messages) if isinstance(message, User) and not message.nudge)


def files_in(messages: Sequence[Message]) -> list[File]:
    return [file for message in messages if not isinstance(message, Assistant) for file in message.files]


def _load(files: Sequence[File]) -> None:
    try:
        for file in files:
            _ = file.data
    except InputError as error:
        raise ModelError(str(error)) from None
