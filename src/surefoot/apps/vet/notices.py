"""What a README says of the project's own end, as against that of an option or an old version."""

import re
from collections.abc import Iterator

_READ_CHARACTERS = 30_000
_QUOTE_CHARACTERS = 200

_WHOLE = r"project|repo|repository|package|library|software|codebase|crate|gem|framework|fork"
# Further down a README, these can mean the part that the section is about.
_MAYBE_PART = r"module|tool|plugin|extension|action|app|application|sdk|client|code|program"
_CARED_FOR = r"(?:being |actively |under active )*(?:maintained|supported|developed|development)"
_ENDED = (
    r"(?:deprecated|unmaintained|discontinued|abandoned|archived|obsolete|dead|retired|sunset"
    rf"|end[- ]of[- ]life|eol|no longer {_CARED_FOR}"
    r"|not (?:being |actively |currently )*maintained)\b"
    r"(?![- ](?:simple|easy)| (?:by|on (?!\d)|for (?!good|now)|when|if)\b)"
)
_IS = (
    r"(?:is|has been|was|has reached(?: its)?|has now been)"
    r"(?: (?:now|fully|officially|currently|considered|sadly|unfortunately|effectively|hereby))*"
)
_CLAUSE = r"(?:^|[:,;!.(\]-] ?|\b(?:note|aware) that |\b(?:but|and|so) )"
_BANNER = re.compile(rf"(?:(?:project )?status:? |warning:? |notice:? |note:? )?{_ENDED}", re.IGNORECASE)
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
_LINK = re.compile(r"!?\[([^\[\]\n]{0,200})\]\(([^()\s]{0,500})\)")
_ADDRESS = re.compile(r"https?://[^\s<>()\[\]`\"']+[\w/]")


def discontinued(readme: str, name: str, major: int | None) -> str | None:
    """The sentence in which a README says that the project is over.

    Args:
        major: Of the latest release. "Foo 2.x is unmaintained" ends Foo unless there is a Foo 3.
    """
    names = _names(readme, name)
    is_fork = re.search(r"\bfork(?:ed)? (?:of|from)\b", readme[:3000], re.IGNORECASE) is not None
    for place, sentence in _sentences(readme):
        words = _LINK.sub(r"\1", sentence).strip()
        subject = _subject(names, top=place != "body", is_fork=is_fork)
        said = re.search(rf"{subject}(?: v?(\d{{1,9}})[.\dx]*)? {_IS} {_ENDED}", words, re.IGNORECASE)
        if said and said[1] and (major is None or int(said[1]) < major):
            continue
        if said or _GAVE_UP.search(words) or _is_banner(place, words, name):
            return words[:_QUOTE_CHARACTERS]
    return None


def moved_to(readme: str, name: str) -> str | None:
    """The address to which the top of a README says that the project has moved."""
    subject = _subject(_names(readme, name), top=True, is_fork=False)
    moved = re.compile(
        rf"(?:(?:{subject}|^development) (?:has|has been|was|is now) |^)(?:moved|migrated) to\b", re.I
    )
    for place, sentence in _sentences(readme):
        said = moved.search(sentence) if place != "body" else None
        if said and (address := _ADDRESS.search(sentence, said.end())):
            return address[0]
    return None


def _subject(names: list[str], *, top: bool, is_fork: bool) -> str:
    # In a fork's README, "the project" is as often the one that it came from.
    article = "this|the" if top and not is_fork else "this"
    nouns = f"{_WHOLE}|{_MAYBE_PART}" if top else _WHOLE
    named = [re.escape(name) for name in names if top and not is_fork]
    return rf"{_CLAUSE}(?:{'|'.join([f'(?:{article}) (?:{nouns})', *named])})"


def _names(readme: str, name: str) -> list[str]:
    title = next((words for place, words in _sentences(readme) if place == "title"), "")
    return [word for word in (name, title.partition(" ")[0]) if word and word.lower() != "python"]


def _is_banner(place: str, words: str, name: str) -> bool:
    if place == "body" or re.search(_ENDED, name, re.IGNORECASE):
        return False
    if place == "title" and _TITLE_MARK.search(words):
        return True
    banner = _BANNER.match(words)
    if not banner:
        return False
    rest = words[banner.end() :]
    stands_alone = re.match(r" ?(?:$|[^\w\s]|in favou?r|as of|since|please|use )", rest, re.IGNORECASE)
    return stands_alone is not None and not _PART.search(rest)


def _sentences(readme: str) -> Iterator[tuple[str, str]]:
    """Each sentence outside code, with its place: `title`, `top` or `body`.

    The top runs up to the first heading that follows some prose, unless that heading is about the status.
    """
    text = re.sub(r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)|<!--.*?(?:-->|\Z)", "", readme[:_READ_CHARACTERS])
    text = re.sub(r"(?m)^(\S.*)\n[=~^-]{3,} *$", r"# \1", text.replace("\r\n", "\n"))
    text = re.sub(r"(?m)^ *(#.*)$", r"\n\1\n", re.sub(r"(?m)^ *>+ ?", "", text))
    titled, prose, top = False, False, True
    for block in re.split(r"\n\s*\n|\n(?= *[-*+] )", text):
        heading = block.lstrip().startswith("#")
        words = _plain(block)
        if not words:
            continue
        if heading and prose:
            top = re.search(r"(?i)\b(?:status|notice|maintenance|unmaintained)\b", words) is not None
        if heading and not titled and top:
            titled = True
            yield "title", words
            continue
        prose = prose or not heading
        for sentence in re.split(r"(?<=[.!?]) +(?=[A-Z])", words):
            yield "top" if top else "body", sentence


def _plain(block: str) -> str:
    block = re.sub(r"\[?!\[[^\]\n]{0,200}\]\([^)\s]{0,500}\)(?:\]\([^)\s]{0,500}\))?", "", block)
    block = re.sub(r"</?[a-zA-Z]\w*(?: [^<>]{0,500})?/?>|\[![A-Z]+\]|\.\. \w+::|:[a-z_]+:", " ", block)
    block = re.sub(r"[*`#]|(?<!\w)_+|(?<!_)_+(?!\w)", "", block)
    return re.sub(r"^[^\w(\[]+", "", " ".join(block.split()))
