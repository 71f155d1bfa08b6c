"""Which files are a project's documents, and the passages in them that answer a query."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from surefoot.apps.vet.facts import Document

_PASSAGE_CHARACTERS = 400
_READ_CHARACTERS = 500_000
_SUFFIXES = ("", ".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc")
_FOLDERS = ("docs", "doc", "documentation")
# The usual names of each kind of document, and the words that people ask for it by.
_KINDS = {
    "readme": "",
    "security": "security vulnerability report disclose",
    "contributing": "contribute contributing contribution patch",
    "changelog|changes|history|news|release[-_]?notes": "changelog change new release",
}
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)")
_DECORATION = re.compile(r"```|\[?!\[|<img |\.\. (?:\|[^|]*\| )?image::|:(?:alt|target):")
_COMMON = re.compile(
    "a|an|and|any|are|as|at|be|by|can|do|does|for|from|has|have|how|i|if|in|is|it|its|me|my|of|on|or|"
    "project|should|that|the|there|this|to|use|was|we|what|when|where|which|who|why|will|with|you"
)


@dataclass(frozen=True, slots=True)
class Passage:
    document: Document
    line: int
    heading: str
    text: str


def may_hold_documents(folder: str) -> bool:
    top, _, rest = folder.lower().partition("/")
    if top == ".github":
        return not rest
    return top in _FOLDERS and not re.search(r"(?:^|/)(?:[_.]|(?:images?|img|static|assets)$)", rest)


def find_readme(paths: Iterable[str]) -> str | None:
    readmes = [path for path in paths if _kind(path) == "readme"]
    return min(readmes, key=lambda path: (path.count("/"), len(path)), default=None)


def choose(paths: list[str], query: str, limit: int) -> list[str]:
    """The standard documents, then the pages of the docs folder, those named like the query first."""
    wanted = set(_terms(query))
    standard = [path for path in paths if _kind(path)]
    pages = [
        path
        for path in paths
        if may_hold_documents(path.rpartition("/")[0])
        and not path.startswith(".github/")
        and PurePosixPath(path).suffix.lower() in _SUFFIXES[1:]
        and not _kind(path)
    ]

    def promise(path: str) -> tuple[int, bool, int]:
        is_opening = re.search(r"index|install|intro|start|faq", path.lower()) is not None
        return -len(wanted & set(_terms(path))), not is_opening, path.count("/")

    return [*sorted(standard, key=lambda path: path.count("/")), *sorted(pages, key=promise)][:limit]


def subject_of(query: str, name: str) -> set[str]:
    """The terms of a query, but for those of the project's name."""
    return set(_terms(query)) - set(_terms(name))


def search(documents: list[Document], query: str, count: int, name: str) -> list[Passage]:
    """The best passages by BM25. The project's own `name` tells them apart only if it is the whole query."""
    wanted = subject_of(query, name) or set(_terms(query))
    passages = [passage for document in documents for passage in _passages(document)]
    entries = [each for each in passages if _in_changelog(each) and re.search(r"\d\.\d", each.heading)]
    bags = [_bag(each, entries[0].heading if entries else None) for each in passages]
    holding = {term: sum(term in bag for bag in bags) for term in wanted}
    average = sum(bag.total() for bag in bags) / max(len(bags), 1) or 1

    def score(passage: Passage, bag: Counter[str]) -> float:
        damping = 1.2 * (0.6 + 0.4 * bag.total() / average)
        found = wanted & bag.keys()
        weights = (
            math.log(1 + len(bags) / holding[term]) * bag[term] / (bag[term] + damping) for term in found
        )
        total = sum(weights) * len(found)
        if not _in_changelog(passage):
            return total
        # A changelog is mostly about what is no longer so, and more so further down.
        return total * (0.9 if passage.line < 60 else 0.6)

    ranked = sorted(zip(map(score, passages, bags), passages, strict=True), key=lambda pair: -pair[0])
    return [passage for value, passage in ranked[:count] if value > ranked[0][0] / 3]


def _in_changelog(passage: Passage) -> bool:
    return "changelog" in _topic(passage.document.path)


def _bag(passage: Passage, newest_entry: str | None) -> Counter[str]:
    # "Python 3.10 or later" answers a question about versions without using the word.
    implied = "version" if re.search(r"\d\.\d", passage.text) else ""
    implied += " last latest newest" * (passage.heading == newest_entry)
    return Counter(_terms(f"{passage.text} {passage.heading} {_topic(passage.document.path)} {implied}"))


def _kind(path: str) -> str | None:
    file = PurePosixPath(path.lower())
    if file.suffix not in _SUFFIXES or str(file.parent) not in (".", ".github", *_FOLDERS):
        return None
    return next((names for names in _KINDS if re.fullmatch(names, file.stem)), None)


def _topic(path: str) -> str:
    kind = _kind(path)
    return _KINDS[kind] if kind else PurePosixPath(path).stem


def _terms(text: str) -> list[str]:
    words = re.findall(r"\d+(?:\.\d+)+|[^\W_]+", text.casefold())
    return [_stem(word) for word in words if not _COMMON.fullmatch(word)]


def _stem(word: str) -> str:
    """Crude, but the same for a query and a text: "licensed", "licence" and "licenses" all meet."""
    if not word.isalpha():
        return word
    return re.sub(r"(?<=...)(?:ing|ed|es|e|s)$", "", word).replace("licenc", "licens")[:7]


def _passages(document: Document) -> Iterator[Passage]:
    """Runs of paragraphs under one heading, each short enough to quote."""
    heading, start, text, in_code = "", 0, "", False
    lines = document.text[:_READ_CHARACTERS].splitlines()
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=False), 1):
        in_code ^= line.lstrip().startswith("```")
        words = " ".join(_LINK.sub(r"\1", line).split())
        if not re.search(r"\w", words) or _DECORATION.match(line.lstrip()):
            continue
        is_heading = not in_code and bool(
            re.match(r"#+ ", words) or re.fullmatch(r"[=~^-]{3,}\s*", following)
        )
        starts_block = not lines[number - 2].strip() or words.startswith(("- ", "* "))
        room = _PASSAGE_CHARACTERS * (0.6 if starts_block else 1)
        if text and (is_heading or len(text) + len(words) > room):
            yield Passage(document, start, heading, text)
            text = ""
        if is_heading:
            heading = words.strip("# ")[:100]
            continue
        start = start if text else number
        text = f"{text} {words}".strip()
        while len(text) > _PASSAGE_CHARACTERS:
            cut = text.rfind(". ", 0, _PASSAGE_CHARACTERS) + 1 or _PASSAGE_CHARACTERS
            yield Passage(document, start, heading, text[:cut])
            text = text[cut:].strip()
    if text:
        yield Passage(document, start, heading, text)
