"""Which files are a project's documents, and the passages in them that answer a query."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from surefoot.apps.vet.facts import Document
from surefoot.text.search import Index, terms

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
_EMPTY_WORDS = {"project", "use"}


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
    wanted = [term[:5] for term in terms(query)]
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
        return -sum(term[:5] in wanted for term in terms(path)), not is_opening, path.count("/")

    return [*sorted(standard, key=lambda path: path.count("/")), *sorted(pages, key=promise)][:limit]


def subject_of(query: str, name: str) -> list[str]:
    """The terms of a query, but for those of the project's name."""
    return [term for term in terms(query) if term not in (*terms(name), *_EMPTY_WORDS)]


def search(documents: list[Document], query: str, count: int, name: str) -> list[Passage]:
    """The best passages. The project's own `name` tells them apart only if it is the whole query."""
    found = [passage for document in documents for passage in _passages(document)]
    newest = next(
        (one.heading for one in found if _in_changelog(one) and re.search(r"\d\.\d", one.heading)), None
    )
    index, scores = Index(), defaultdict[int, list[float]](list)
    passages = {index.add("", _indexed(passage, newest)): passage for passage in found}
    for term in subject_of(query, name) or terms(query):
        for key, score in index.search([term.replace("licenc", "licens")]).items():
            scores[key].append(score)

    def weight(key: int) -> float:
        # A changelog is mostly about what is no longer so, and more so further down.
        trust = (0.9 if passages[key].line < 60 else 0.6) if _in_changelog(passages[key]) else 1
        return sum(scores[key]) * len(scores[key]) * trust

    ranked = sorted(sorted(scores), key=weight, reverse=True)
    return [passages[key] for key in ranked[:count] if weight(key) > weight(ranked[0]) / 3]


def _in_changelog(passage: Passage) -> bool:
    return "changelog" in _topic(passage.document.path)


def _indexed(passage: Passage, newest_entry: str | None) -> str:
    # "Python 3.10 or later" answers a question about versions without using the word.
    implied = "version" if re.search(r"\d\.\d", passage.text) else ""
    implied += " last latest newest" * (passage.heading == newest_entry)
    text = f"{passage.text} {passage.heading} {_topic(passage.document.path)} {implied}"
    return re.sub("(?i)licenc", "licens", text)


def _kind(path: str) -> str | None:
    file = PurePosixPath(path.lower())
    if file.suffix not in _SUFFIXES or str(file.parent) not in (".", ".github", *_FOLDERS):
        return None
    return next((names for names in _KINDS if re.fullmatch(names, file.stem)), None)


def _topic(path: str) -> str:
    kind = _kind(path)
    return _KINDS[kind] if kind else PurePosixPath(path).stem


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
