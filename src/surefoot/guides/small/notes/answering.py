"""A question to a tool that returns passages: the searches, and the answer in the notes' own words."""

import re
from datetime import date

from surefoot.core.messages import ToolCall, ToolSpec
from surefoot.guides.small import message
from surefoot.guides.small.notes import chat_model
from surefoot.guides.small.notes.choosing import Quote, Verdict, choose
from surefoot.guides.small.notes.loading import load
from surefoot.guides.small.notes.reading import Reader
from surefoot.guides.small.questions import Finding
from surefoot.guides.small.schemas import required
from surefoot.guides.small.work import Stuck, Work
from surefoot.models.embedded.background import in_background
from surefoot.text.language import language_of
from surefoot.text.passages import Passage, read_passages
from surefoot.text.phrases import PHRASES, Phrases

_BETWEEN = re.compile(
    r"(?<=\?)\s+|,? (?:and|und|et|y) (?=¿?(?:wh|how|w[aeio]\w{0,5} |qu|com|cuá|cóm|dón|où))", re.I
)
_MOST_PARTS, _LONGEST_NEAREST = 4, 140


async def answer(work: Work) -> tuple[list[Finding], bool]:
    """What the notes say to each question in the message, and whether they surely answer them all."""
    language = language_of(work.message)
    verdicts, topic = [], work.get("topic", back=1)
    for question in _questions(work):
        # "It" is what the answer before was about.
        refers = any(
            clause.of("ref") and not clause.of("name", "thing") for clause in work.meaning.read(question)
        )
        verdicts.append(
            found := await _verdict(work, f"{topic}: {question}" if refers and topic else question)
        )
        topic = found[0].quotes[0].passage.title.partition(", ")[0] if found[0].answers else None
    work.keep("topic", topic)
    findings = [Finding(await _words(work, verdict, language)) for verdict, _ in verdicts]
    if remarks := next((remarks for verdict, remarks in verdicts if not verdict.answers), None):
        findings.append(Finding(" ".join(remarks)))
    return findings, all(verdict.answers and verdict.is_sure for verdict, _ in verdicts)


def _questions(work: Work) -> list[str]:
    clauses = message.understand(work)
    text = " ".join(clause.text for clause in clauses) if work.get("repeats") else work.message
    parts = _BETWEEN.split(text.strip())
    # A part that leans on the one before, as in "and which the Honda?", cannot be asked alone.
    return [text] if len(parts) > _MOST_PARTS or any(len(part.split()) < 4 for part in parts) else parts


async def _verdict(work: Work, question: str) -> tuple[Verdict, list[str]]:
    passages, remarks = _search(work, question)
    if not (models := await load(work.meaning.encoder, work.emit)):
        return await chat_model.pick(work, question, passages), remarks
    reader = Reader(*models, question, date.fromisoformat(work.request.today))
    for link in reader.links(passages):
        if not any(map(link.leads_to, passages)):
            passages += filter(link.leads_to, _search(work, link.target)[0])
    verdict = await in_background(lambda _: choose(reader, passages), work.emit)
    return verdict, remarks


def _search(work: Work, query: str) -> tuple[list[Passage], list[str]]:
    passages, remarks = [], []
    for call in work.run([_call(tool, query) for tool in work.searches]):
        if call.outcome not in ("ok", "miss"):
            raise Stuck(f"I could not search the notes. {call.result}")
        found, said = read_passages(call.result or "")
        passages += found
        remarks += said[call.outcome == "miss" :]  # A miss begins with advice for a model.
    return passages, remarks


def _call(tool: ToolSpec, query: str) -> ToolCall:
    return ToolCall(tool.name, {required(tool.parameters)[0]: query})


async def _words(work: Work, verdict: Verdict, language: str) -> str:
    phrases = PHRASES.get(language, PHRASES["en"])
    if not verdict.answers:
        nearest = [f"- {_place(quote)}" for quote in verdict.quotes if quote.statements]
        return "\n".join([phrases.silent + f" {phrases.nearest}" * bool(nearest), *nearest])
    said = [phrases.doubt] * (not verdict.is_sure)
    for quote in verdict.quotes:
        work.note("quoted", str(quote.passage.excerpt(quote.statements)))
        lead = {"older": phrases.older, "other": phrases.other}.get(quote.role)
        text = _told(quote)
        if language in PHRASES and language_of(quote.passage.text) != language:
            translation = await chat_model.translate(work, text, language) if verdict.is_sure else None
            text, lead = translation or text, lead or (None if translation or said else phrases.says)
        said.append(" ".join(filter(None, [lead, text, _dated(quote, verdict, phrases)])))
    return "\n\n".join(said)


def _told(quote: Quote) -> str:
    """Sentences run on, and items keep their lines."""
    text, end, whole = "", 0, quote.passage.excerpt(quote.statements).text
    for statement in quote.statements:
        start = whole.index(statement, end)
        gap = "\n" if "\n" in whole[end:start] else " "
        is_item = len(quote.statements) > 1 and re.match(r"[-*+•] ", statement)
        text, end = (
            f"{text}{gap}{'- ' * bool(is_item)}{quote.passage.plain(statement)}",
            start + len(statement),
        )
    return f"{quote.subject}: {text.strip()}" if quote.subject else text.strip()


def _dated(quote: Quote, verdict: Verdict, phrases: Phrases) -> str:
    """A date that the quote rests on, as a diary's does, or that tells two notes apart."""
    day = quote.passage.date
    matters = day in quote.passage.file or any(one.role != "answer" for one in verdict.quotes)
    return f"({phrases.dated} {day})" if day and matters else ""


def _place(quote: Quote) -> str:
    passage = quote.passage.excerpt(quote.statements[:1])
    text = passage.plain(passage.text)
    shown = text if len(text) <= _LONGEST_NEAREST else text[:_LONGEST_NEAREST].rpartition(" ")[0] + " …"
    return f"{passage.file}{f', page {passage.page}' if passage.page else f':{passage.line}'}: {shown}"
