"""The parts of guided calling that can be switched off, to measure what each is worth."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from surefoot.core.errors import InputError


@dataclass(frozen=True)
class Techniques:
    """
    Attributes:
        steering: Choose by the model's probabilities. Off, it writes its calls in one piece.
        call_checks: Hold back invented arguments, repeats and actions that nobody asked for.
        answer_prompt: Ask for the answer in a prompt of its own. Off, it follows the calls in one chat.
    """

    steering: bool = True
    call_checks: bool = True
    answer_prompt: bool = True

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        names = [field.name for field in fields(cls)]
        for name, value in options.items():
            if name not in names or not isinstance(value, bool):
                raise InputError(
                    f"{name}={value!r} is not an option of local. Set {', '.join(names)} to true or false."
                )
        return cls(**options)
