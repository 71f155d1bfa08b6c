"""What a README or a description says of the project's own end, not an option's or an old version's."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from surefoot.apps.vet.badges import badges

_READ_CHARACTERS = 30_000
_QUOTE_CHARACTERS = 200

_WHOLE = r"project|repo|repository|package|library|software|codebase|crate|gem|framework|fork"
# Further down a README, these can mean the part that the section is about.
_MAYBE_PART = r"module|tool|plugin|extension|action|app|application|sdk|client|code|program"
_HOW = r"(?:be |being |actively |currently |(?:under|in) (?:active )?)*"
_ENDED = (
    r"(?:deprecated|unmaintained|discontinued|abandoned|archived|obsolete|dead|retired|sunset(?:ted)?"
    rf"|end[- ]of[- ]life|eol|no longer {_HOW}(?:maintained|supported|developed|development)"
    rf"|not {_HOW}maintained|no longer receiv(?:e|ing) (?:any |further )*(?:updates|maintenance))\b"
    r"(?![- ](?:simple|easy)| (?:by|on (?!\d)|for (?!good|now)|when|if)\b)"
)
_ANY_END = re.compile(rf"\b{_ENDED}")  # For text in lower case, which is several times as quick.
_IS = (
    r"(?:is|has been|was|has reached(?: its)?|has now been|will(?= no))"
    r"(?: (?:now|being|fully|officially|currently|considered|sadly|unfortunately|effectively|hereby))*"
)
_CLAUSE = r"(?:^|[:,;!.(\]-] ?|\b(?:note|aware) that |\b(?:but|and|so) )"
_BANNER = re.compile(rf"(?:(?:project )?status:? |warning:? |notice:? |note:? )?({_ENDED})", re.IGNORECASE)
_TITLE_MARK = re.compile(rf"(?:[(\[]|[-–—:] ){_ENDED}[)\]!. ]*$|^[(\[]{_ENDED}[)\]]", re.IGNORECASE)
_PART = re.compile(
    r"\b(?:options?|flags?|functions?|methods?|parameters?|arguments?|settings?|apis?|features?|class|python"
    r"|node|versions?)\b|--\w|\w\(\)",
    re.IGNORECASE,
)
_GAVE_UP = re.compile(
    rf"\b(?:I|we)(?: am| are| will|['’]m|['’]re)? no longer (?:be |actively )*(?:maintain|develop)(?:ing)? "
    rf"this (?:{_WHOLE})\b|^development (?:of|on) this (?:{_WHOLE}) has (?:stopped|ended|ceased)",
    re.IGNORECASE,
)
_STATUS_LABEL = re.compile(r"(?:(?:project|repo|status|maintenance|lifecycle|stability|development) ?)*")
_ALERT = re.compile(r"\s*(?:\[!\w+\]|\.\. (?:warning|important|caution|attention|danger)::)", re.IGNORECASE)
_LINK = re.compile(r"!?\[([^\[\]\n]{0,200})\]\(([^()\s]{0,500})\)")
_ADDRESS = re.compile(r"https?://[^\s<>()\[\]`\"']+[\w/]")

# A sentence and its place: `title`, `top`, `alert` (one further down) or `body`.
_Sentence = tuple[str, str]


def discontinued(readme: str, name: str, major: int | None) -> str | None:
    """The sentence or the badge in which a README says that the project is over.

    Args:
        major: Of the latest release. "Foo 2.x is unmaintained" ends Foo unless there is a Foo 3.
    """
    sentences, top = _parsed(readme[:_READ_CHARACTERS])
    names = _names(sentences, name)
    ends = f"{readme[:_READ_CHARACTERS]}\n{readme[_READ_CHARACTERS:][-_READ_CHARACTERS:]}"
    return _ending(sentences, names, _is_fork(readme), major) or _ending_badge(top, ends)


def described_as_ended(description: str, name: str, major: int | None) -> str | None:
    """Likewise for the line that a forge or a registry shows under the name."""
    sentences = [("title", each) for each in _split(_plain(description[:2000]))]
    return _ending(sentences, [name], _is_fork(description), major)


def moved_to(text: str, name: str) -> str | None:
    """The address to which the top of a README, or a description, says that the project has moved."""
    sentences, _ = _parsed(text[:_READ_CHARACTERS])
    for place, sentence in sentences:
        if place in ("title", "top") and re.search(r"(?i)(?:moved|migrated) to", sentence):
            subject = _subject(_names(sentences, name), place, is_fork=False)
            moved = (
                rf"(?:(?:{subject}|^development) (?:has|has been|was|is now) |^\W*)(?:moved|migrated) to\b"
            )
            said = re.search(moved, sentence, re.IGNORECASE)
            if said and (address := _ADDRESS.search(sentence, said.end())):
                return address[0]
    return None


def _ending(sentences: Iterable[_Sentence], names: list[str], is_fork: bool, major: int | None) -> str | None:
    for place, sentence in sentences:
        words = _LINK.sub(r"\1", sentence).strip()
        lower = words.lower()
        if ("longer" in lower or "development" in lower) and _GAVE_UP.search(words):
            return words[:_QUOTE_CHARACTERS]
        if not _ANY_END.search(lower):
            continue
        subject = _subject(names, place, is_fork=is_fork)
        said = re.search(rf"{subject}(?: v?(\d{{1,9}})[.\dx]*)? {_IS} {_ENDED}", words, re.IGNORECASE)
        if said and said[1] and (major is None or int(said[1]) < major):
            continue
        if said or _is_banner(place, words, names[0]):
            return words[:_QUOTE_CHARACTERS]
    return None


def _ending_badge(top: str, readme: str) -> str | None:
    for label, message in badges(top, readme):
        denied = label.startswith("maint") and re.match(r"(?:no|none)\b", message)
        ended = _ANY_END.match(message) or message in ("unsupported", "inactive", "no maintenance intended")
        if denied or (ended and _STATUS_LABEL.fullmatch(label)):
            return f"{f'{label}: ' if label else ''}{message[:_QUOTE_CHARACTERS]} (a badge)"
    return None


def _is_fork(text: str) -> bool:
    return re.search(r"\bfork(?:ed)? (?:of|from)\b", text[:3000], re.IGNORECASE) is not None


def _subject(names: list[str], place: str, *, is_fork: bool) -> str:
    # In a fork's README, "the project" is as often the one that it came from.
    prominent = place != "body" and not is_fork
    article = "this|the" if prominent else "this"
    nouns = f"{_WHOLE}|{_MAYBE_PART}" if place in ("title", "top") else _WHOLE
    named = [re.escape(name) for name in names if prominent and name and name.lower() != "python"]
    return rf"{_CLAUSE}(?:{'|'.join([f'(?:{article}) (?:{nouns})', *named])})"


def _names(sentences: Iterable[_Sentence], name: str) -> list[str]:
    title = next((words for place, words in sentences if place == "title"), "")
    return [name, title.partition(" ")[0]]


def _is_banner(place: str, words: str, name: str) -> bool:
    if place == "body" or _ANY_END.search(name.lower()):
        return False
    if place == "title" and _TITLE_MARK.search(words):
        return True
    banner = _BANNER.match(words)
    # Within a section, a bare "Deprecated" is about that section. Only a whole project is maintained.
    if not banner or (place == "alert" and "maint" not in banner[1].lower()):
        return False
    if place == "title" and banner[1].isupper() and not words.isupper():
        return True
    rest = words[banner.end() :]
    stands_alone = re.match(r" ?(?:$|[^\w\s]|in favou?r|as of|since|please|use )", rest, re.IGNORECASE)
    return stands_alone is not None and not _PART.search(rest)


@lru_cache(maxsize=32)
def _parsed(readme: str) -> tuple[list[_Sentence], str]:
    """The sentences outside code, and the source of the top.

    The top runs up to the first heading that follows some prose, unless that heading is about the status.
    """
    text = re.sub(r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)|<!--.*?(?:-->|\Z)", "", readme)
    text = re.sub(r"(?m)^(\S.*)\n[=~^-]{3,} *$", r"# \1", text.replace("\r\n", "\n"))
    sentences: list[_Sentence] = []
    opening = []
    titled, prose, top = False, False, True
    for block, in_alert in _blocks(text):
        heading = block.lstrip().startswith("#") and not in_alert
        words = _plain(block)
        if heading and prose and words:
            top = re.search(r"(?i)\b(?:status|notice|maintenance|unmaintained)\b", words) is not None
        if top:
            opening.append(block)
        if not words:
            continue
        if heading and not titled and top:
            titled = True
            sentences.append(("title", words))
            continue
        prose = prose or not (heading or in_alert)
        place = "top" if top else "alert" if in_alert else "body"
        sentences += [(place, sentence) for sentence in _split(words)]
    return sentences, "\n".join(opening)


def _blocks(text: str) -> Iterator[tuple[str, bool]]:
    """Each paragraph, heading and list item, and whether it is in an alert."""
    in_alert = False
    for part in re.split(r"\n\s*\n", text):
        unquoted = re.sub(r"(?m)^ *>+ ?", "", part)
        in_alert = bool(_ALERT.match(unquoted)) or (in_alert and part.startswith(" "))
        for block in re.split(r"\n\s*\n|\n(?= *[-*+] )", re.sub(r"(?m)^ *(#.*)$", r"\n\1\n", unquoted)):
            yield block, in_alert


def _split(words: str) -> list[str]:
    return re.split(r"(?<=[.!?]) +(?=[A-Z])", words)


def _plain(block: str) -> str:
    block = re.sub(r"\[?!\[[^\]\n]{0,200}\]\([^)\s]{0,500}\)(?:\]\([^)\s]{0,500}\))?", "", block)
    block = re.sub(r"</?[a-zA-Z]\w*(?: [^<>]{0,500})?/?>|\[![a-zA-Z]+\]|\.\. \w+::|:[a-z_]+:", " ", block)
    block = re.sub(r"[*`#]|(?<!\w)_+|(?<!_)_+(?!\w)", "", block)
    return re.sub(r"^[^\w(\[]+", "", " ".join(block.split()))
