"""Carrying out an order exactly as it was given.

The encoder, the model and code must agree on it. Where they do not, its calls wait for a person.
"""

from surefoot.core.messages import ToolCall, ToolSpec
from surefoot.core.run import Call
from surefoot.guides.small import drafting, links
from surefoot.guides.small.arguments import checked, grammar, is_used
from surefoot.guides.small.identifiers import takes_record
from surefoot.guides.small.meaning import STRONG, SURE, WEAK, spaced
from surefoot.guides.small.query import Order, query_of
from surefoot.guides.small.questions import Finding
from surefoot.guides.small.records import parse, records_of
from surefoot.guides.small.schemas import choices, properties, required, without_null
from surefoot.guides.small.selection import Declined
from surefoot.guides.small.table import Part, Table, fields_of, shown
from surefoot.guides.small.tagger import WORD, Clause
from surefoot.guides.small.targets import Targets
from surefoot.guides.small.tracing import mention
from surefoot.guides.small.work import Stuck, Work
from surefoot.text.values import amount, numbers_in, quotes

MAX_ACTIONS = 500
_LIKELY = 0.4  # The nearness at which the encoder can agree.
_CLEAR = 0.15  # The lead with which it overrules the model.
_OUTCOMES = {"miss": "Could not run", "error": "Failed to run", "timeout": "Failed to run"}


async def carry_out(work: Work, order: Order, focus: Table | None) -> Finding | None:
    """None if no action fits, in which case a read may."""
    clause, doubts = order.clause, ["It follows an action that I was not sure of."] * work.has_doubted
    query = query_of(clause, [name for note in order.notes for name in note.texts("name")])
    # The model has no other way to know what "it" is.
    meant = (
        f" ({focus.subject(focus.rows[0])})"
        if focus and focus.rows and not (query.names or query.computes)
        else ""
    )
    text = work.message if query.hinted and not order.limits else clause.text + meant
    mentions = query.names + clause.texts("arg")
    mentions = mentions if len(clause.of("arg")) > 1 or not work.reads else []
    said = [
        *query.names,
        *(
            word
            for word in WORD.findall(clause.text)
            if len(word) > 1
            and not clause.of("name")
            and not (
                word.isalpha()
                and (clause.of("do", "ref", "all") or quotes(" ".join(clause.texts("arg")), word))
            )
        ),
    ]
    if not (drafts := await _choose(work, order, text, said, mentions, doubts)):
        return None
    tool = work.tools[drafts[0].name]
    is_short = len(required(tool.parameters)) > len(clause.of("name", "arg")) + query.refers + query.computes
    if (
        is_short
        and query.names
        and text != work.message
        and any(note.of("name", "arg") for note in order.notes)
    ):
        text = " ".join([text, *(note.text for note in order.notes)])  # A remark gives what the order lacks.
        drafts = await drafting.draft(work, text, {tool.name: grammar(work, tool, said)}) or drafts
        query.hinted = True
    if any(one.certainty < SURE for one in (clause, *order.limits)):
        doubts.append("I am not sure that I have read this order rightly.")
    if not (query.names or query.computes or query.refers):  # A word that the model took for the record.
        query.names = [value for value in drafts[0].object.values() if value in said and value.isalpha()][:1]
    targets = Targets(work, order, query, tool, focus, doubts)
    try:
        arguments = [await checked(work, order, text, tool, draft.object, doubts) for draft in drafts]
        calls = [ToolCall(tool.name, one) for one in await targets.resolve(arguments)]
    except Declined as declined:
        work.note("refused", declined.finding.text)
        return declined.finding
    for phrase in (
        *clause.texts("name", "arg"),
        *map(str, numbers_in(work.message if text == work.message else clause.text)),
    ):
        if not is_used(work, phrase, tool, [call.object for call in calls], targets.used):
            doubts.append(f'"{phrase}" has no place in the call.')
    if len(calls) > MAX_ACTIONS:
        raise Stuck(
            f"I did nothing: that is {len(calls)} calls of {tool.name}, and the limit is {MAX_ACTIONS}."
        )
    done = work.run(calls, acting=True, doubt=" ".join(dict.fromkeys(doubts)))
    lines = [*(account(call, tool, targets.labels) for call in done), *targets.skipped]
    records = [call.arguments | next(iter(records_of(parse(call.result or ""))[0]), {}) for call in done]
    made = Table.of(Part(tool.name, spaced(tool.name), given=tuple(calls[0].object)), records)
    told = "\n".join(f"- {line}" for line in lines) if len(lines) > 1 else lines[0]
    return Finding(told, targets.table or made, quotes_result=any(map(_result_of, done)))


async def _choose(
    work: Work, order: Order, text: str, said: list[str], mentions: list[str], doubts: list[str]
) -> list[ToolCall]:
    """The model's calls to the action that is meant."""
    meaning, clause = work.meaning, order.clause
    tools = [tool for tool in work.offered if meaning.acts(tool) is not False]
    near = {tool.name: work.nearness(clause, tool) for tool in work.offered}
    near |= {tool.name: near[tool.name] + 0.3 * _is_pointed_to(work, clause, tool) for tool in tools}
    sentence = " ".join([*(one.text for one in order.limits if one.mood in ("if", "unless")), text])
    misfits = {tool.name: _misfits(work, order, tool) for tool in tools}
    rank = {
        tool.name: near[tool.name] + 0.5 * meaning.suits(sentence, tool) - 0.3 * misfits[tool.name]
        for tool in tools
    }
    grammars = {tool.name: grammar(work, tool, said) for tool in tools}
    if not (drafts := await drafting.draft(work, text, grammars, mentions)):
        return []
    theirs, ours = drafts[0].name, max(rank, key=rank.__getitem__)
    may_overrule = near[ours] >= STRONG or near[theirs] < WEAK or misfits[theirs]
    name = ours if may_overrule and rank[ours] > rank[theirs] + _CLEAR else theirs
    reading = max((score for other, score in near.items() if other not in rank), default=0)
    suits = meaning.suits(clause.text, work.tools[name])
    if reading > max(near[name], STRONG) or (near[name] < STRONG and near[name] + suits < 2 * WEAK):
        return []
    if near[name] < _LIKELY and await drafting.declines(work, text):
        return []
    if name != theirs:
        work.note("refused", f"The model chose {theirs}, but the order is nearer to {name}.")
        drafts = await drafting.draft(work, text, {name: grammars[name]}, mentions)
    suiting = max(tools, key=lambda tool: meaning.suits(work.message, tool) - misfits[tool.name])
    is_disputed = name != suiting.name or rank[ours] > rank[name] + _CLEAR
    if near[name] < (STRONG if name != theirs or is_disputed else _LIKELY):
        doubts.append(f"I am not sure that {name} is what you mean.")
    return [draft for draft in drafts if draft.name == name]


def _is_pointed_to(work: Work, clause: Clause, tool: ToolSpec) -> bool:
    """Whether a value in the order names one of the tool's options or choices, such as a dry run."""
    schemas = properties(tool.parameters)
    labels = [*schemas, *(str(one) for part in schemas.values() for one in choices(part))]
    return any(mention(work.meaning, arg, label)[1] > 0.9 for arg in clause.texts("arg") for label in labels)


def _misfits(work: Work, order: Order, tool: ToolSpec) -> bool:
    """Whether the order lacks a value that the tool needs, or has one for which it has no place."""
    schemas, args = properties(tool.parameters), order.clause.texts("arg")
    kinds = {
        name: without_null(part).get("type")
        for name, part in schemas.items()
        if not takes_record(work, tool, name)
    }
    amounts = {name for name, kind in kinds.items() if kind in ("integer", "number")}
    for name in required(tool.parameters):
        options = [str(one) for one in choices(schemas.get(name, {}))]
        if options and all(mention(work.meaning, work.message, one)[1] < STRONG for one in options):
            return True
    if any(amount(arg) is not None for arg in args):
        return not amounts and not any(
            kinds[name] == "string" for name in kinds.keys() & required(tool.parameters)
        )
    if args:
        return not kinds and len(schemas) < 2
    return bool(amounts.intersection(required(tool.parameters))) and not numbers_in(work.message)


def account(call: Call, tool: ToolSpec, labels: dict[str, str]) -> str:
    """What came of an action. Only its outcome says whether it ran, and its result is quoted."""
    given = (
        f"{spaced(name)}: {labels.get(str(value)) or shown(value, 200)}"
        for name, value in call.arguments.items()
        if value != properties(tool.parameters).get(name, {}).get("default")
    )
    action = f"{call.name} ({'; '.join(given)})".removesuffix(" ()")
    if call.outcome != "ok":
        return f"{_OUTCOMES.get(call.outcome, 'Did not run')} {action}. {shown(links.cause_of(call))}"
    result = _result_of(call)
    return f"Ran {action}." + (f" Result: {shown(result, 600)}" if result else "")


def _result_of(call: Call) -> str:
    records = records_of(parse(call.result or ""))[0][:5] if call.outcome == "ok" else []
    return " ".join(map(fields_of, records))


def suits_a_read(work: Work, order: Order) -> bool:
    reads: list[ToolSpec] = [tool for tool in work.offered if not work.meaning.acts(tool)]
    return any(
        work.nearness(order.clause, tool) >= STRONG or work.meaning.suits(order.clause.text, tool) >= 0.5
        for tool in reads
    )
