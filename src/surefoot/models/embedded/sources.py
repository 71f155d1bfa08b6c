"""Where the weights of a local model come from."""

import re
from dataclasses import dataclass
from pathlib import Path

from surefoot.core.errors import InputError, ModelError


@dataclass(frozen=True)
class HubModel:
    """A repository on the Hugging Face hub, and the GGUF file to take if there is a choice."""

    repo: str
    file: str | None = None

    def __str__(self) -> str:
        return f"{self.repo}/{self.file}" if self.file else self.repo


class Unusable(ModelError):
    """This model cannot be had or cannot be run, though another might."""

    def __init__(self, cause: str, way_out: str) -> None:
        super().__init__(f"{cause}. {way_out}")
        self.cause = cause


DEFAULTS = (
    HubModel("Qwen/Qwen3-1.7B-GGUF", "Qwen3-1.7B-Q8_0.gguf"),
    HubModel("HuggingFaceTB/SmolLM2-1.7B-Instruct"),
)
"""What `local` means: the first of these that the hub serves and that passes the first-use check."""

_HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:/(.+\.gguf))?")


def parse_source(text: str) -> HubModel | Path:
    """Read what follows `local:`."""
    path = Path(text).expanduser()
    if path.is_file():
        return path.resolve()
    named = _HUB_NAME.fullmatch(text)
    if named and not named[1].lower().endswith(".gguf") and not path.is_dir():
        return HubModel(named[1], named[2])
    raise InputError(
        f'There is no model file at "{text}". After local: give the path of a .gguf file, '
        "or a hub repository such as HuggingFaceTB/SmolLM2-135M-Instruct."
    )
