"""Find the text files under a path, and cut each into passages short enough for a small model's prompt."""

import codecs
import os
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from surefoot.text.decoding import decode

PASSAGE_CHARACTERS = 400
_HEADING = re.compile(r"(#{1,6})\s+(\S.*)")
_SNIFFED_BYTES = 8192


@dataclass(frozen=True, slots=True)
class Passage:
    """Some lines of a note, with the number of the first and the headings that they stand under."""

    line: int
    headings: tuple[str, ...]
    text: str


def note_files(root: Path) -> Iterator[Path]:
    """Every regular file under `root` that is not hidden, and not a link to somewhere hidden or outside."""
    if root.is_file():
        yield root
        return
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in sorted(names):
            path = Path(folder, name)
            if not name.startswith(".") and os.path.isfile(path) and _stays_inside(path, root):
                yield path


def _stays_inside(path: Path, root: Path) -> bool:
    if not path.is_symlink():
        return True
    target = path.resolve()
    return target.is_relative_to(root) and not any(p.startswith(".") for p in target.relative_to(root).parts)


def is_binary(path: Path) -> bool:
    """Whether the file's start shows that it is not text."""
    with path.open("rb") as file:
        head = file.read(_SNIFFED_BYTES)
    wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return head.startswith(b"%PDF-") or (b"\0" in head and not wide)


def read_passages(path: Path) -> list[Passage]:
    """The passages of a file; none if it holds no text."""
    text = decode(path.read_bytes()) or ""
    return [passage for headings, lines in _sections(text) for passage in _pack(headings, lines)]


def _sections(text: str) -> Iterator[tuple[tuple[str, ...], list[tuple[int, str]]]]:
    """The numbered lines under each heading. A heading with nothing of its own joins the next one."""
    trail: dict[int, str] = {}
    lines: list[tuple[int, str]] = []
    fenced = has_body = False
    # Not splitlines, which also breaks at form feeds and would disagree with an editor's line numbers.
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        if not fenced and (heading := _HEADING.match(line)):
            if has_body:
                yield tuple(trail.values()), lines
                lines, has_body = [], False
            level = len(heading[1])
            trail = {above: title for above, title in trail.items() if above < level}
            trail[level] = heading[2].strip()[:80]
        elif line.strip():
            has_body = True
        lines.append((number, line.rstrip()))
    yield tuple(trail.values()), lines


def _pack(headings: tuple[str, ...], lines: list[tuple[int, str]]) -> Iterator[Passage]:
    """Fill passages line by line, and prefer to break between paragraphs."""
    held: list[str] = []
    first = size = 0
    for number, line in lines:
        for piece in textwrap.wrap(line, PASSAGE_CHARACTERS) if len(line) > PASSAGE_CHARACTERS else [line]:
            if held and size + len(piece) > (PASSAGE_CHARACTERS if piece else PASSAGE_CHARACTERS // 2):
                yield Passage(first, headings, "\n".join(held))
                held, size = [], 0
            if piece:
                first = first if held else number
                held.append(piece)
                size += len(piece)
    if held:
        yield Passage(first, headings, "\n".join(held))
