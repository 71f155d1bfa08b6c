"""Whether a tool changes things, and whether the person asked for a change. The word lists are English."""

import re

from surefoot.core.messages import ToolSpec
from surefoot.models.guided.schemas import properties
from surefoot.models.guided.words import FILLER, overlap, stem, stems, words

_READING = """
analyse analyze assess browse calculate check classify compare compute convert count derive describe detect
determine estimate evaluate explain extract fetch find forecast get give identify inspect list locate look
lookup measure obtain parse predict provide query read recommend retrieve return search show simulate solve
sort suggest summarise summarize tell track translate validate verify view
"""
_CHANGING = """
add apply approve archive assign block book buy call cancel change charge clear close create delete deploy
disable drop edit email enable erase extend file grant install invite issue kill lock make mark merge
message move notify open order pause pay place post publish purchase put reboot refund register reject
remind remove rename renew reply request reserve reset restart revoke run save scale schedule sell send set
ship start stop submit switch transfer turn unlock update upload wipe withdraw write
"""
_ASKING = "what when where which who whose why how is are was were did does do has have should any"
_READS = frozenset(_READING.split())
_CHANGES = frozenset(_CHANGING.split())
_TOPICS = frozenset(["the", "current", "latest", "recent", "detail", "details", "info", "status", "how"])
_OWN = frozenset(["i", "my", "we", "our"])
_INQUIRIES = (_READS | frozenset(_ASKING.split())) - {"get", "give", "return"}

_CLAUSE_END = re.compile(r"(?<=[.?!,;:])\s+|\n|\s(?:and|then|but)\s", re.IGNORECASE)
_COURTESY = re.compile(
    r"((please|also|now|just|then|and|so|kindly|(can|could|would|will) (you|we|i)|help me( to)?"
    r"|(i|we) (d like|would like|want|need)( you)? to|let s|go ahead|if so)\b ?)*"
)
_FORBIDS = re.compile(r"(do not|don t|never|no need to)\b")


def _verbs(tool: ToolSpec) -> list[str]:
    """The words that may say what a tool does, the most telling first."""
    opening = [word.removesuffix("s") for word in words(tool.description)[:1]]
    return [*words(tool.name.rpartition(".")[2])[:1], *opening, *words(tool.name)]


def only_reads(tool: ToolSpec) -> bool:
    """A plain function has the effect `unsafe` whatever it does, so its words are asked as well."""
    verbs = _verbs(tool)
    opens_by_reading = any(verb in _READS for verb in verbs[:2])
    is_noun = bool({"of", "for", "about"}.intersection(words(tool.description)[1:2]))
    hints_at_reading = (is_noun or bool((_TOPICS | _READS) & {*verbs})) and not _CHANGES & {*verbs}
    return tool.effect == "read" or opens_by_reading or hints_at_reading


def changes_things(tool: ToolSpec) -> bool:
    """Whether a tool is known to act. By its words, a tool may neither read nor act."""
    # "Water the plants" is an order, whatever its verb. With approval, a person judges such a tool.
    is_order = not tool.approval and bool(
        {"a", "an", "the", "all"}.intersection(words(tool.description)[1:2])
    )
    return not only_reads(tool) and (is_order or any(verb in _CHANGES for verb in _verbs(tool)))


def is_named(tool: ToolSpec, message: str) -> bool:
    """Whether a message gives an order with the tool's own verb."""
    return any(stem(clause.partition(" ")[0]) in _own_verbs(tool) for clause, _ in _clauses(message))


def shared_words(tool: ToolSpec, message: str) -> int:
    """How many of a message's words a tool uses too."""
    return overlap(
        stems(message), stems(" ".join([tool.name, tool.description, *properties(tool.parameters)]))
    )


def is_beside_the_point(tool: ToolSpec, message: str) -> bool:
    """Whether an English message shares no word with a tool, and is not about the person's own affairs."""
    used = set(words(message))
    return bool(used & FILLER) and not used & _OWN and not shared_words(tool, message)


def inquires(message: str) -> bool:
    """Whether any part of a message asks for information."""
    return any(
        verb in _INQUIRIES or (is_question and verb not in _CHANGES)
        for clause, is_question in _clauses(message)
        for verb in clause.split()[:1]
    )


def allows_action(tool: ToolSpec, message: str) -> bool:
    """Whether a message can be read as asking for this action: it does not forbid it, or merely inquire."""
    clauses = [clause for clause, _ in _clauses(message)]
    if any(_FORBIDS.match(clause) and _own_verbs(tool) & stems(clause) for clause in clauses):
        return False
    orders = is_named(tool, message) or any(clause.partition(" ")[0] in _CHANGES for clause in clauses)
    return orders or not inquires(message)


def _own_verbs(tool: ToolSpec) -> set[str]:
    return {stem(verb) for verb in _verbs(tool)[:2]}


def _clauses(message: str) -> list[tuple[str, bool]]:
    """Each clause from its verb on, and whether it is a question other than a polite request."""
    found = []
    for text in _CLAUSE_END.split(message):
        clause = " ".join(words(text))
        bare = _COURTESY.sub("", clause, count=1)
        found.append((bare, text.rstrip().endswith("?") and bare == clause))
    return found
