"""Licences as SPDX expressions, and whether a list of licences allows one."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

_MAX_CHARACTERS = 500
# Titles that name one licence, where leaving out their filler does not give its identifier.
_TITLES = {
    "apache-2": "Apache-2.0",
    "expat": "MIT",
    "isc-iscl": "ISC",
    "new-bsd": "BSD-3-Clause",
    "modified-bsd": "BSD-3-Clause",
    "3-clause-bsd": "BSD-3-Clause",
    "simplified-bsd": "BSD-2-Clause",
    "2-clause-bsd": "BSD-2-Clause",
    "zero-clause-bsd-0bsd": "0BSD",
    "psf": "PSF-2.0",
    "python-foundation": "PSF-2.0",
    "boost-1.0-bsl-1.0": "BSL-1.0",
    "zlib-libpng": "Zlib",
    "historical-permission-notice-and-disclaimer-hpnd": "HPND",
}
# As PyPI's classifiers end with the short name.
_SHORT_NAME = re.compile(
    r"(?!.*\b(?:and|or(?! later)|with)\b)[\w .+-]+ (?:(?:un)?licen[cs]e|universal)"
    r"(?: v?[\d.]+)?(?: or later)? \(([\w .+-]+)\)(?: public domain dedication)?",
    re.IGNORECASE,
)
_GNU = re.compile(r"([al]?gpl)[- ]?v?(\d)(?:\.(\d))?(\+?)")


@lru_cache(maxsize=1024)
def spdx(text: str) -> str | None:
    """The expression that `text` is, or that its title names beyond doubt. "BSD" is not one."""
    text = " ".join(text.split())
    if not text or len(text) > _MAX_CHARACTERS:
        return None
    words = re.findall(r"[\w.+]+", re.sub(r"(?i)\b(?:the|software|licen[cs]e|version|v(?=\d))\b", " ", text))
    title = "-".join(words).lower()
    candidates = [text, _TITLES.get(title, title)]
    if short := _SHORT_NAME.fullmatch(text):
        candidates.append(short[1].lower().replace(" ", "-"))
    return next(filter(None, map(_canonical, candidates)), None)


def _canonical(text: str) -> str | None:
    from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

    if gnu := _GNU.fullmatch(text.lower()):
        text = f"{gnu[1]}-{gnu[2]}.{gnu[3] or 0}-{'or-later' if gnu[4] else 'only'}"
    try:
        found = str(canonicalize_license_expression(text))
    except InvalidLicenseExpression:
        return None
    return found[1:-1] if re.fullmatch(r"\([^()]*\)", found) else found


def joined(texts: Sequence[str], operator: str) -> str:
    """Several declarations as one: an expression if each is one, or else their words."""
    found = [spdx(text) for text in texts]
    if None in found:
        return "; ".join(texts)
    terms = list(dict.fromkeys(filter(None, found)))
    return f" {operator} ".join(f"({term})" if " " in term and len(terms) > 1 else term for term in terms)


def settle(declared: str, detected: str) -> tuple[str | None, str]:
    """The licence and its source. The forge's finding fills a gap, or says which "BSD" is meant."""
    if found := spdx(declared):
        return found, "package"
    found = spdx(detected)
    family = re.escape((found or "").partition("-")[0])
    vague = rf"(?:the |gnu )?{family}(?: software)?(?: licen[cs]e)?|[^;]* \({family}\)"
    if found and (not declared or re.fullmatch(vague, declared, re.IGNORECASE)):
        return found, "repository"
    return None, ""


def is_allowed(expression: str, allowed: Collection[str]) -> bool:
    """Of `A OR B` one must be allowed, and of `A AND B` both. `A WITH X` grants all that A does."""
    names = {_current(name) for name in allowed}
    tokens = re.findall(r"[()]|[^\s()]+(?: WITH [^\s()]+)?", expression)[::-1]

    def either() -> bool:
        results = [both()]
        while tokens and tokens[-1] == "OR":
            tokens.pop()
            results.append(both())
        return any(results)

    def both() -> bool:
        results = [one()]
        while tokens and tokens[-1] == "AND":
            tokens.pop()
            results.append(one())
        return all(results)

    def one() -> bool:
        token = tokens.pop()
        if token != "(":
            return _current(token) in names or _current(token.partition(" ")[0]) in names
        result = either()
        tokens.pop()
        return result

    return either()


def _current(name: str) -> str:
    """SPDX has two names for each GNU licence."""
    return re.sub(
        r"^([AL]?GPL-\d\.\d)(\+?)(?= |$)", lambda m: m[1] + ("-or-later" if m[2] else "-only"), name
    )
