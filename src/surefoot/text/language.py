"""Which language a short text is in, by its grammatical words."""

import re

_GRAMMAR = {
    "en": """the of and to is are was were what when where which who how why do does did my our we i for
        with at on it""",
    "de": """der die das den dem des und ist sind wird wurde wurden hat haben wann wo wer wie welche
        welcher welchem welches welchen warum wieviel viele viel ich wir mein meine meiner meinen
        unser unsere für mit von vom im zum zur bei ein eine nicht auf kostet muss""",
    "fr": """le les des du et est sont quel quelle quels quelles quand où qui combien comment pourquoi je
        nous mon ma mes notre pour avec dans une au aux ce qu il elle pas à la de""",
    "es": """el los las del y es son cuál cuándo dónde quién cuánto cuánta cuántos cuántas cómo qué por
        para con mi mis nuestro nuestra una está tengo hay se cual cuando donde cuanto que en la de""",
    "other": """il gli della di è che quando dove quanto qual chi mio mia não meu minha onde quem da é het
        een wat wanneer waar hoeveel mijn van""",
}
_WORDS = {language: set(words.split()) for language, words in _GRAMMAR.items()}


def language_of(text: str) -> str:
    """`en`, `de`, `fr`, `es` or `other`. Bare keywords in Latin letters count as English."""
    words = re.findall(r"[^\W\d_]+", text[:2000].lower())
    if 2 * sum(word > "\u0250" for word in words) > len(words):
        return "other"
    return max(_WORDS, key=lambda language: sum(word in _WORDS[language] for word in words))
