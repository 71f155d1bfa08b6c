"""Text and Markdown, with its front matter."""

from pathlib import Path
from typing import Any

import yaml

from surefoot.apps.ask.notes.formats.document import Document, Lines, lines_of
from surefoot.text.decoding import decode_all
from surefoot.text.periods import day_in

_NAMES = ("title", "alias", "aliases", "tags")
_WRITTEN, _CHANGED = ("date", "created"), ("updated", "modified")
_DATES = (*_WRITTEN, *_CHANGED)
_MOST_LINES = 100


def read(path: Path) -> Document:
    lines = lines_of(decode_all(path.read_bytes()))
    fences = [at for at, (_, line) in enumerate(lines[:_MOST_LINES]) if line.rstrip() in ("---", "...")]
    if len(fences) < 2 or fences[0]:
        return Document({None: lines})
    document, body = Document({}), lines[fences[1] + 1 :]
    fields = _fields(lines[1 : fences[1]])
    for key in _NAMES:
        value = fields[key][1] if key in fields else ()
        document.names += map(_paired, [value] if isinstance(value, str) else value)
    days = {key: day for key in _DATES if key in fields and (day := day_in(str(fields[key][1])))}
    document.date = next((days[key] for key in _WRITTEN if key in days), "")
    document.changed = next((days[key] for key in _CHANGED if key in days), "")
    # Its other fields, such as a phone number, are facts like any in the body.
    taken = {at for key in (*_NAMES, *days) if key in fields for at in fields[key][0]}
    document.pages[None] = [line for line in lines[1 : fences[1]] if line[0] not in taken] + body
    return document


def _paired(text: str) -> str:
    """YAML leaves the two halves of an escaped emoji apart."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _fields(lines: Lines) -> dict[str, tuple[list[int], Any]]:
    """Each is parsed alone, since people write lines that are not YAML. All values stay text."""
    groups: list[Lines] = []
    for line in lines:
        if not groups or not line[1].startswith((" ", "\t", "-")):
            groups.append([])
        groups[-1].append(line)
    fields = {}
    for group in groups:
        text = "\n".join(line for _, line in group)[:1000]
        key, _, value = text.partition(":")
        if (key := key.strip().lower()) in (*_NAMES, *_DATES):
            try:
                parsed = yaml.load(value, yaml.BaseLoader)
            except (yaml.YAMLError, RecursionError, ValueError):
                parsed = None
            is_flat = isinstance(parsed, list) and all(isinstance(item, str) for item in parsed)
            fields[key] = (
                [at for at, _ in group],
                parsed if is_flat or isinstance(parsed, str) else value.strip(),
            )
    return fields
