"""Whether an explanation contradicts the level that code computed."""

import re
from collections.abc import Collection

from surefoot.apps.vet.rubric import Level

_DEAD = (Level.ABANDONED, Level.DISCONTINUED)
# For each way of judging a project, the levels of which it is true. Of the first, it cannot be denied.
_CLAIMS: dict[str, tuple[Level, ...]] = {
    r"well[- ]maintained|in (?:good|great|excellent) (?:shape|health)": (Level.WELL,),
    r"actively (?:maintained|developed)|(?:very|highly) active|healthy|thriving": (
        Level.WELL,
        Level.SLOW,
        Level.TOO_NEW,
    ),
    r"maintained,? (?:but )?slowly|slowly maintained": (Level.SLOW,),
    r"quiet but stable": (Level.STABLE,),
    r"at[- ]risk": (Level.AT_RISK, *_DEAD),
    r"(?:poorly|badly) maintained|neglected": (Level.AT_RISK, *_DEAD),
    r"abandoned|unmaintained|(?:is|looks|seems) dead|(?:no longer|not(?: being)?) maintained": _DEAD,
    r"discontinued": (Level.DISCONTINUED,),
    r"too new": (Level.TOO_NEW,),
}
_SUPPOSED = re.compile(
    r"\b(?:whether|if|than|risk of|becom\w+|could|might|may|would|from|short of|instead of)\b"
    r"(?:\W+\w+){0,5}\W*$"
)
_DENIED = re.compile(
    r"(?:\b(?:not|never|neither|nor|no longer|no signs? of|hardly)|n['’]t)(?:\W+\w+){0,3}\W*$"
)


def contradiction(answer: str, question: str, levels: Collection[Level]) -> str | None:
    """The words of `answer` that are at odds with every one of `levels`."""
    text = answer.lower()
    if re.search(r"well[- ]maintained\?", question.lower()) and (
        reply := re.match(r"\W*(yes|no)[,.!]", text)
    ):
        fits = (Level.WELL, Level.SLOW, Level.STABLE) if reply[1] == "yes" else set(Level) - {Level.WELL}
        if not any(level in fits for level in levels):
            return reply[1]
    for clause in re.split(r"[.;:!?\n]\s|\b(?:but(?! stable| slowly)|and|because|so)\b", text):
        for pattern, true_of in _CLAIMS.items():
            for claim in re.finditer(rf"(?<![\w/-])(?:{pattern})(?![\w/-])", clause):
                before = clause[max(claim.start() - 100, 0) : claim.start()]
                if _SUPPOSED.search(before):
                    continue
                if _DENIED.search(before):
                    # Of a project that could not be assessed, nothing can be denied either.
                    if all(level in (true_of[0], Level.CANNOT_ASSESS) for level in levels):
                        return f"not {claim[0]}"
                elif not any(level in true_of for level in levels):
                    return claim[0]
    return None
