"""Finding the names in an answer that no source holds."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from surefoot.text.patterns import lazy
from surefoot.text.values import words

_CAPITALISED = r"[A-ZÀ-Þ][a-zß-ÿĀ-ž]+(?:[-'’]?[A-Z][a-z]+)?"
# A capital that opens a sentence, a cell or an item says nothing, unless a second follows in running text.
_NAME = lazy(
    rf"(?:(?<=[a-zß-ÿ,] )|(?<=[a-z] \*\*)){_CAPITALISED}(?: {_CAPITALISED})*\b"
    rf"|(?:(?<=: )|(?<=:\*\* )){_CAPITALISED}(?: {_CAPITALISED})+\b"
    rf"|\b{_CAPITALISED}(?: {_CAPITALISED})+(?= [a-z])"
)
_SKIPPED = lazy(r"```.*?```|`[^`\n]*`|^#+ [^\n]*", re.DOTALL | re.MULTILINE)
_GERMAN = lazy(r"\b(?:der|das|den|dem|ein|eine|ist|sind|und|für|von|nicht)\b", re.IGNORECASE)


def unsupported_names(answer: str, sources: Sequence[str]) -> list[str]:
    """Names are told by their capitals. German gives one to every noun, so there it takes two in a row."""
    text = _SKIPPED.sub(" ", answer)
    fewest, names = 2 if _GERMAN.search(text) else 1, {}
    for match in _NAME.finditer(text):
        opens = not re.search(r"[a-zß-ÿ,:]\** \**$", text[max(match.start() - 6, 0) : match.start()])
        own = match[0].split()[opens:]
        if len(own) >= fewest and not any(f'"{match[0]}"' in source for source in sources):
            names[match[0]] = words(" ".join(own))
    unknown = {word for own in names.values() for word in own}
    unknown -= _calendar() if unknown else set()
    for source in reversed(sources):
        if unknown:
            unknown -= (_words_of if len(source) <= 50_000 else _words_of.__wrapped__)(source)
    return [name for name, own in names.items() if unknown.intersection(own)]


@lru_cache(512)
def _words_of(source: str) -> frozenset[str]:
    return frozenset(words(re.sub(r"\\[nrt]", " ", source)))


@cache
def _calendar() -> frozenset[str]:
    """Dates are checked as figures."""
    from babel.dates import get_day_names, get_month_names

    forms = [
        names(width, locale="en")
        for names in (get_day_names, get_month_names)
        for width in ("wide", "abbreviated")
    ]
    return frozenset(word for form in forms for name in form.values() for word in words(name))
