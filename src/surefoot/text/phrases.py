"""What code says about a person's notes, in the language of their question."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Phrases:
    language: str
    silent: str
    nearest: str
    doubt: str
    says: str
    older: str
    other: str
    dated: str


PHRASES = {
    "en": Phrases(
        "English",
        silent="Your notes don't say.",
        nearest="The nearest:",
        doubt="I am not sure that your notes answer this. The nearest is:",
        says="Your notes say:",
        older="An older note says:",
        other="Another note says:",
        dated="note of",
    ),
    "de": Phrases(
        "German",
        silent="Dazu steht nichts in den Notizen.",
        nearest="Am nächsten kommt:",
        doubt="Ich bin nicht sicher, ob die Notizen das beantworten. Am nächsten kommt:",
        says="In den Notizen steht:",
        older="In einer älteren Notiz steht:",
        other="In einer anderen Notiz steht:",
        dated="Notiz vom",
    ),
    "fr": Phrases(
        "French",
        silent="Vos notes ne le disent pas.",
        nearest="Le plus proche :",
        doubt="Je ne suis pas sûr que vos notes y répondent. Le plus proche :",
        says="Vos notes disent :",
        older="Une note plus ancienne dit :",
        other="Une autre note dit :",
        dated="note du",
    ),
    "es": Phrases(
        "Spanish",
        silent="Tus notas no lo dicen.",
        nearest="Lo más cercano:",
        doubt="No estoy seguro de que tus notas lo respondan. Lo más cercano:",
        says="Tus notas dicen:",
        older="Una nota anterior dice:",
        other="Otra nota dice:",
        dated="nota del",
    ),
}
