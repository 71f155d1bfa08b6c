"""What the owner's words about a draft ask for: another tone, or a hold until a promised day."""

import re
from datetime import date, timedelta

from surefoot.apps.chase.meaning import kind_of
from surefoot.apps.chase.reading.dates import readings
from surefoot.apps.chase.text import MONTHS, fold

_STEPS = {"softer": -1, "firmer": 1}
# A comparative gives its direction with no encoder, unless the sentence turns it round.
_COMPARATIVES = {
    "softer": r"soft(er|en)|gentler|kinder|friendlier|warmer|nicer|milder",
    "firmer": r"firmer|stronger|tougher|sterner|stricter|harsher",
}
_TURNED = re.compile(r"\b(not|no|t|never|less|than|but)\b")
_PROMISED = re.compile(r"\bpromis|\b(will|ll|would|d|going to) (pay|be paying|be paid|settle|transfer)\b")
_ABOUT_THE_MAIL = re.compile(r"\b(mention|say|tell|ask|add|write|remind|chase|if|when|whether|who)\b")
_MONTH = rf"({'|'.join(f'{month}|{month[:3]}' for month in MONTHS).lower()}|sept)\b"
# Beside these, "the 15th" or "Friday" need not be the next one.
_ELSEWHEN = re.compile(
    r"\d+[-/.]\d+[-/.]|\b(last|next|of|weeks|fortnight|week (on|from)|\w+day week)\b"
    rf"|\d(st|nd|rd|th) {_MONTH}|\b{_MONTH}\.? (the )?\d"
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def tone_steps(words: str, *, may_encode: bool) -> int:
    """-1 for softer, 1 for firmer, and 0 if the words ask for neither or are not understood."""
    text = fold(words[:500])
    named = [kind for kind, pattern in _COMPARATIVES.items() if re.search(rf"\b({pattern})\b", text)]
    if named:
        return _STEPS[named[0]] if len(named) == 1 and not _TURNED.search(text) else 0
    return _STEPS.get(kind_of(words, "tone") or "", 0) if may_encode else 0


def promised_day(words: str, today: date) -> date | None:
    """The day in "They promised to pay on the 15th"."""
    text = fold(words[:500])
    is_told = _PROMISED.search(text) and not (_TURNED.search(text) or _ABOUT_THE_MAIL.search(text))
    return day_in(words, today) if is_told and "?" not in words else None


def day_in(words: str, today: date) -> date | None:
    """The one day to come that some words name."""
    text, coming = words[:500].lower(), [today + timedelta(days) for days in range(367)]
    days = {day for written in re.findall(r"\d+[-/.]\d+[-/.]\d+", text) for day in readings(written).values()}
    for first, second, year in re.findall(r"(?=\b(\w+)\.? (?:of )?(\w+)\b(?:,? (\d{4}))?)", text):
        dated = (
            readings(f"{first} {second} {one}") for one in ([year] if year else [today.year, today.year + 1])
        )
        days |= set(
            [day for found in dated for day in found.values() if today <= day < today + timedelta(300)][:1]
        )
    if not days and not _ELSEWHEN.search(text):
        for ordinal in re.findall(r"\b(\d{1,2})(?:st|nd|rd|th)\b", text):
            days |= set([day for day in coming if day.day == int(ordinal)][:1])
        days = days or {day for day in coming[1:8] if _WEEKDAYS[day.weekday()] in text}
        days = days or {day for day, word in zip(coming, ("today", "tomorrow"), strict=False) if word in text}
    near = [day for day in days if day in coming]
    return near[0] if len(near) == 1 else None
