"""A small multilingual encoder, run on NumPy: what a text means, and what each of its tokens means in it."""

import json
from collections.abc import Mapping, Sequence
from copy import copy
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

Floats = NDArray[np.float32]

REPO = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FILES = ("sentencepiece.bpe.model", "model.safetensors")
MAX_TOKENS = 512
LAYERS = HEADS = 12
_START, _END, _UNKNOWN = 0, 2, 3
_BATCH = 32
_REMEMBERED = 20_000


class Encoder:
    """A BERT checkpoint. Its weights are mapped, so only the words that are met take memory."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = SentencePieceProcessor(model_file=str(folder / FILES[0]))
        data = np.asarray(np.memmap(folder / FILES[1], mode="r"))
        start = 8 + int.from_bytes(data[:8].tobytes(), "little")
        self.weights: dict[str, Floats] = {
            name: np.require(
                data[start:][slice(*at["data_offsets"])].view("<f4").reshape(at["shape"]), None, "A"
            )
            for name, at in json.loads(data[8:start].tobytes()).items()
            if at.get("dtype") == "F32"
        }
        self._vectors: dict[str, Floats] = {}
        self._changes: Mapping[str, Floats] = {}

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

    def encode(self, texts: Sequence[list[int]]) -> list[Floats]:
        """For each text's tokens, a vector each."""
        width = max(map(len, texts))
        ids = np.array([own + [-1] * (width - len(own)) for own in texts])
        mask = np.where(ids < 0, np.float32(-1e9), np.float32(0))[:, None, None, :]
        word, place, kind = (
            self.weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        states = self._norm("embeddings", word[ids] + place[:width] + kind[0])
        for layer in range(LAYERS):
            states = self._layer(f"encoder.layer.{layer}", states, mask)
        return [own[: len(text)] for own, text in zip(states, texts, strict=True)]

    def tokens(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        """Each token, and its place in the text. What is past `MAX_TOKENS` is left out."""
        clean = text[: 16 * MAX_TOKENS].encode(errors="replace").decode()
        found = self._tokenizer.encode(clean, return_type="offset_mapping")
        # The checkpoint puts a padding token among SentencePiece's first ids, which shifts the rest by one.
        ids = [piece + 1 if piece else _UNKNOWN for piece in found["ids"][: MAX_TOKENS - 2]]
        return [_START, *ids, _END], [(0, 0), *found["offsets"][: len(ids)], (0, 0)]

    def _layer(self, name: str, x: Floats, mask: Floats) -> Floats:
        query, key, value = (
            self._dense(f"{name}.attention.self.{part}", x).reshape(*x.shape[:2], HEADS, -1).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / float(query.shape[-1] ** 0.5) + mask
        scores = np.exp(scores - scores.max(-1, keepdims=True))
        mixed = (scores / scores.sum(-1, keepdims=True) @ value).swapaxes(1, 2).reshape(x.shape)
        x = self._norm(f"{name}.attention.output", x + self._dense(f"{name}.attention.output.dense", mixed))
        wide = self._dense(f"{name}.intermediate.dense", x)
        wide *= 0.5 + 0.5 * np.tanh(0.7978846 * (wide + 0.044715 * wide * wide * wide))  # GELU.
        return self._norm(f"{name}.output", x + self._dense(f"{name}.output.dense", wide))

    def _dense(self, name: str, x: Floats) -> Floats:
        rows = x.reshape(-1, x.shape[-1])
        flat = rows @ self.weights[f"{name}.weight"].T
        if self._changes:
            flat += rows @ self._changes[f"{name}.down"] @ self._changes[f"{name}.up"]
        return flat.reshape(*x.shape[:-1], -1) + self.weights[f"{name}.bias"]

    def _norm(self, name: str, x: Floats) -> Floats:
        unit: Floats = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-12)
        return unit * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]
