"""A second opinion on a message: a few examples, and the odds of the next label."""

from surefoot.models.guided.engine import Turn
from surefoot.models.guided.pen import Pen

_KINDS = {
    "chat": "small talk, general knowledge, or help with words",
    "lookup": "asks for records, or for current or private facts",
    "action": "asks for something to be done or changed",
}
_EXAMPLES = {
    "Thanks, that was useful!": "chat",
    "When does Tom's subscription end?": "lookup",
    "Move my dentist appointment to Monday.": "action",
    "Explain what a mortgage is.": "chat",
    "any blue paint left": "lookup",
    "Has invoice 2291 been refunded?": "lookup",
    "Could you mute the alarm?": "action",
    "Who painted The Night Watch?": "chat",
    "Who wrote the memo in our archive?": "lookup",
    "I need a table for two tonight.": "action",
    "Write a short poem about rain.": "chat",
    "Tell me the price of a day pass.": "lookup",
    "Check if Mia is free, and if so invite her.": "action",
    'What does the word "escrow" mean?': "chat",
    "Is it windy at the harbour?": "lookup",
    "What is NATO short for?": "chat",
    "Stick bleach on the cleaning rota.": "action",
    "hey, you awake?": "chat",
    "Anything about tents in the store?": "lookup",
    "Reword this: send it now or else.": "chat",
    "What did Sam Okafor score in the quiz?": "lookup",
    "In what year did the Berlin Wall fall?": "chat",
    "Yes, go ahead.": "action",
    "fine, see you": "chat",
    "What is planned for Friday?": "lookup",
}
_LONGEST_MESSAGE = 600


async def sort_message(pen: Pen, message: str) -> dict[str, float]:
    """The probability that a message is of each kind: `chat`, `lookup` or `action`."""
    heading = "\n".join(
        ["Sort each message into one kind.", *(f"{kind}: {text}" for kind, text in _KINDS.items())]
    )
    examples = (f"Message: {text}\nKind: {kind}" for text, kind in _EXAMPLES.items())
    turns = [Turn("system", "\n\n".join([heading, *examples])), Turn("user", "Go on.")]
    odds = await pen.weigh(
        turns, f"Message: {message[:_LONGEST_MESSAGE]}\nKind:", [f" {kind}" for kind in _KINDS]
    )
    total = sum(odds.values()) or 1.0
    return {kind.strip(): chance / total for kind, chance in odds.items()}
