"""The words on a README's badges, read from their addresses."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qs, unquote

_ADDRESS = re.compile(r"https?://[^\s<>\"'\]]{1,500}")
# reStructuredText's substitutions and Markdown's references are often defined at the foot of the file.
_DEFINITION = re.compile(r"(?m)^ {0,3}(?:\.\. (\|[^|\n]{1,100}\|) image::|(\[[^\]\n]{1,100}\]):) *(\S+)")


def badges(top: str, readme: str) -> Iterator[tuple[str, str]]:
    """The label and message of each badge in `top`, which is the opening of `readme`."""
    # In a table or a list, a badge is about its row.
    own = "\n".join(line for line in top.splitlines() if not re.match(r"\s*(?:\| |[-*+] |<t[dh])", line))
    defined = [found[3] for found in _DEFINITION.finditer(readme) if (found[1] or found[2]) in own]
    for address in (*_ADDRESS.findall(own), *defined):
        if words := _words(address):
            yield words[0].strip().lower(), words[1].strip().lower()


def _words(address: str) -> tuple[str, str] | None:
    path, _, query = address.partition("?")
    if "unmaintained.tech/badge" in path:
        return "", "no maintenance intended"
    if found := re.search(r"repostatus\.org/badges/[\w.]+/(\w+)", path):
        return "status", found[1]
    if found := re.search(r"/maintenance/(yes|no)/", path):
        return "maintained", found[1]
    if found := re.search(r"badgen\.net/(?:badge|static)/([^/]*)/([^/)]+)", path):
        return unquote(found[1]), unquote(found[2])
    if found := re.search(r"/stability-badges/dist/(\w+)", path):
        return "stability", found[1]
    if "/static/v1" in path:
        fields = parse_qs(query.partition(")")[0].replace("&amp;", "&"))
        return fields.get("label", [""])[0], fields.get("message", [""])[0]
    if found := re.search(r"/badge/([^/]+)", path):
        # label-message-colour, in which "--" is a hyphen and "_" a space.
        *words, _ = (unquote(part).replace("_", " ") for part in found[1].replace("--", " ").split("-"))
        return (" ".join(words[:-1]), words[-1]) if words else None
    return None
