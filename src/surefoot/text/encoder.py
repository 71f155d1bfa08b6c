"""A small multilingual encoder: what a text means, and what each of its tokens means in it."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cache
from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceProcessor

from surefoot.text.transformer import Floats, Transformer

REPO = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FILES = ("sentencepiece.bpe.model", "model.safetensors")
MAX_TOKENS = 512
_START, _END, _UNKNOWN = 0, 2, 3
_BATCH = 32
_REMEMBERED = 20_000


class Encoder(Transformer):
    def __init__(self, folder: Path) -> None:
        self._tokenizer = SentencePieceProcessor(model_file=str(folder / FILES[0]))
        super().__init__(folder / FILES[1])
        self._vectors: dict[str, Floats] = {}

    def vectors(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text. The product of two is their nearness in meaning."""
        known = self._vectors = self._vectors if len(self._vectors) < _REMEMBERED else {}
        new = sorted(set(texts) - known.keys(), key=lambda text: (len(text), text))
        for at in range(0, len(new), _BATCH):
            batch = [self.tokens(text)[0] for text in new[at : at + _BATCH]]
            for text, states in zip(new[at:], self.encode(batch), strict=False):
                mean = states.mean(0)
                known[text] = mean / np.linalg.norm(mean)
        return np.stack([known[text] for text in texts])

    def adapted(self, changes: Mapping[str, Floats]) -> "Encoder":
        """This encoder, with a low-rank change to each matrix: `NAME.down` times `NAME.up`."""
        other = copy(self)
        other._changes, other._vectors = changes, {}
        return other

    def tokens(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        """Each token, and its place in the text. What is past `MAX_TOKENS` is left out."""
        clean = text[: 16 * MAX_TOKENS].encode(errors="replace").decode()
        found = self._tokenizer.encode(clean, return_type="offset_mapping")
        # The checkpoint puts a padding token among SentencePiece's first ids, which shifts the rest by one.
        ids = [piece + 1 if piece else _UNKNOWN for piece in found["ids"][: MAX_TOKENS - 2]]
        return [_START, *ids, _END], [(0, 0), *found["offsets"][: len(ids)], (0, 0)]


@cache
def encoder_in(folder: Path) -> Encoder:
    """The guide and the notes share one."""
    return Encoder(folder)
