"""The models that have been fetched."""

from collections.abc import Sequence

from rich.filesize import decimal

from surefoot.models.embedded.inventory import Held
from surefoot.terminal.console import stdout, text
from surefoot.terminal.text import one_line


def list_models(models: Sequence[Held]) -> None:
    console = stdout()
    console.print(text(f"{'ROLE':<10}  {'SIZE':>8}  NAME", "quiet"))
    for model in models:
        console.print(text(f"{model.role:<10}  {decimal(model.size):>8}  {one_line(model.name)}"))


def label(model: Held) -> str:
    return f"{one_line(model.name)} ({decimal(model.size)})"
