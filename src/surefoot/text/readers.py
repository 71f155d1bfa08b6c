"""Two small models that read a passage with a question in mind."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Regex, Tokenizer, models, pre_tokenizers

from surefoot.text.encoder import MAX_TOKENS, Encoder
from surefoot.text.transformer import Transformer

RANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", ("model.safetensors",)
EXTRACTOR = "deepset/roberta-base-squad2", ("vocab.json", "merges.txt", "model.safetensors")
_START, _END = 0, 2
_GPT2_WORDS = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
_QUESTION, _LONGEST_SPAN = 96, 40  # Tokens.


class Ranker:
    """How well a text answers a question, in any pair of languages. It has the encoder's vocabulary."""

    def __init__(self, folder: Path, encoder: Encoder) -> None:
        self._model, self._tokens = Transformer(folder / RANKER[1][0]), encoder.tokens

    def score(self, question: str, text: str) -> float:
        """Log odds."""
        asked = self._tokens(question)[0][:-1][:_QUESTION]
        ids = [*[*asked, _END, _END, *self._tokens(text)[0][1:-1]][: MAX_TOKENS - 1], _END]
        pooled = np.tanh(self._model.dense("classifier.dense", self._model.encode([ids])[0][0]))
        return float(self._model.dense("classifier.out_proj", pooled)[0])


@dataclass(frozen=True, slots=True)
class Span:
    """The likeliest answer in a text. `odds` are the log odds of that against the text having none."""

    start: int
    end: int
    odds: float


class Extractor:
    """Marks the words that answer a question. It reads English, and knows that a text may have none."""

    def __init__(self, folder: Path) -> None:
        vocabulary, merges, weights = (folder / name for name in EXTRACTOR[1])
        tokenizer = Tokenizer(models.BPE(vocabulary, merges, byte_level=True))
        tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_GPT2_WORDS), "isolated")
        self._tokenizer, self._model = tokenizer.compile(), Transformer(weights)

    def find(self, question: str, text: str, start: int = 0) -> Span:
        """The span lies after `start`."""
        asked, own = (
            self._tokenizer.encode(one.encode(errors="replace").decode()) for one in (question, text)
        )
        head = [_START, *asked.ids[:_QUESTION], _END, _END]
        body = own.ids[: MAX_TOKENS - len(head) - 1]
        starts, ends = self._model.dense("qa_outputs", self._model.encode([[*head, *body, _END]])[0]).T
        pairs = starts[len(head) : -1, None] + ends[None, len(head) : -1]
        length = np.arange(len(body))[None, :] - np.arange(len(body))[:, None]
        pairs[(length < 0) | (length >= _LONGEST_SPAN)] = -np.inf
        # A token has one character for each byte that it stands for.
        sizes = np.cumsum([0, *(len(self._tokenizer.id_to_token(token) or "") for token in body)])
        data = text.encode(errors="replace")
        pairs[sizes[1:] <= len(text[:start].encode(errors="replace"))] = -np.inf
        first, last = divmod(int(pairs.argmax()), len(body))
        start, end = (len(data[: sizes[at]].decode(errors="ignore")) for at in (first, last + 1))
        return Span(start + (text[start : start + 1] == " "), end, float(pairs.max() - starts[0] - ends[0]))
