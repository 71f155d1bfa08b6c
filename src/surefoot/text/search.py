"""Ranked search by words, on SQLite's full-text index."""

import re
import sqlite3
import unicodedata
import weakref
from collections.abc import Iterable, Sequence

MAX_TERMS = 40
_COMMON = frozenset(
    re.findall(
        r"\w+",
        """a about am an and any are as at be by can could did do does for from had has have how i if in is it
        its many me much my of on or our please s should that the their there this to was we were what when
        where which who whom why will with would you your""",
    )
)
# These letters carry their mark inside them, so Unicode does not take them apart.
_LETTERS = {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"}
_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b]")
_HYPHENATED = re.compile(r"\b[a-z]+-[a-z]+\b")
# Thai, Lao, Burmese, Khmer, Japanese and Chinese, and Korean, which joins its particles to a word.
_SIGN = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]"
_LANGUAGE = re.compile(r"(?<=[a-z])(?:\+\+|#)(?!\w)")
_DATE = re.compile(r"(?<!\d)(\d{4})[-_./](\d\d)[-_./](\d\d)(?!\d)")


def _searchable(text: str) -> str:
    """Without case or accents. Wi-Fi is also wifi, and C++ and a date are one word each."""
    folded = text.lower()
    if not text.isascii():
        folded = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
        for marked, bare in _LETTERS.items():
            folded = folded.replace(marked, bare)
        folded = unicodedata.normalize("NFC", folded)
    folded = _LANGUAGE.sub(lambda sign: "sharp" if sign[0] == "#" else "plusplus", folded)
    solid = [word.replace("-", "") for word in _HYPHENATED.findall(folded)] if "-" in folded else []
    return " ".join([folded, *solid, *map("".join, _DATE.findall(folded))])


def _spaced(text: str) -> str:
    """In a script with no spaces, each sign is a word."""
    return text if text.isascii() else re.sub(_SIGN, r" \g<0> ", text)


def terms(query: str, *, common: bool = False) -> list[str]:
    """The words of a query that are worth looking for or, with `common`, all of them."""
    folded = _DATE.sub(" ", _searchable(query[:5000]))
    pairs = [f"{first} {second}" for first, second in re.findall(f"(?=({_SIGN})({_SIGN}))", folded)]
    # Indic vowel signs are not `\w`.
    words = re.findall(r"\d+(?:\.\d+)+|[^\W_](?:[^\W_]|[\u0900-\u0dff])*", _spaced(folded))
    wanted = (word for word in [*pairs, *words] if common or word not in _COMMON)
    return list(dict.fromkeys(wanted))[:MAX_TERMS]


class Index:
    """Texts, each with a title that counts double. One thread may use it at a time."""

    def __init__(self, db: sqlite3.Connection | None = None) -> None:
        self._db = db or sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self._db.close)
        self._db.execute(
            "CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5(title, body, tokenize='porter')"
        )

    def add(self, title: str, body: str) -> int:
        """Returns the key by which the text is found."""
        row = (_spaced(_searchable(title)), _spaced(_searchable(body)))
        return self._db.execute("INSERT INTO texts VALUES (?, ?)", row).lastrowid or 0

    def remove(self, keys: Iterable[int]) -> None:
        self._db.executemany("DELETE FROM texts WHERE rowid = ?", [(key,) for key in keys])

    def search(self, wanted: Sequence[str], limit: int = -1, *, prefixes: bool = False) -> dict[int, float]:
        """The BM25 scores of the texts that hold any of some `terms`, best first."""
        sql = (
            "SELECT rowid, -bm25(texts, 2.0, 1.0) AS score FROM texts WHERE texts MATCH ?"
            " ORDER BY score DESC, rowid LIMIT ?"
        )
        query = " OR ".join(f'"{term}"{"*" * prefixes}' for term in wanted) or '""'
        return dict(self._db.execute(sql, (query, limit)))
