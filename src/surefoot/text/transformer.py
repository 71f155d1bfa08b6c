"""BERT and RoBERTa checkpoints, run on NumPy."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

LAYERS = HEADS = 12


class Transformer:
    """Its weights are mapped, so only the words that are met take memory."""

    def __init__(self, file: Path) -> None:
        data = np.asarray(np.memmap(file, mode="r"))
        start = 8 + int.from_bytes(data[:8].tobytes(), "little")
        tensors = json.loads(data[8:start].tobytes())
        self.weights: dict[str, Floats] = {
            name.removeprefix("roberta."): np.require(
                data[start:][slice(*at["data_offsets"])].view("<f4").reshape(at["shape"]), None, "A"
            )
            for name, at in tensors.items()
            if at.get("dtype") == "F32"
        }
        is_roberta = any(name.startswith("roberta.") for name in tensors)
        self._first_place, self._epsilon = (2, 1e-5) if is_roberta else (0, 1e-12)
        self._changes: Mapping[str, Floats] = {}

    def encode(self, texts: Sequence[list[int]]) -> list[Floats]:
        """For each text's tokens, a vector each."""
        width = max(map(len, texts))
        ids = np.array([own + [-1] * (width - len(own)) for own in texts])
        mask = np.where(ids < 0, np.float32(-1e9), np.float32(0))[:, None, None, :]
        word, place, kind = (
            self.weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        states = self._norm("embeddings", word[ids] + place[self._first_place :][:width] + kind[0])
        for layer in range(LAYERS):
            states = self._layer(f"encoder.layer.{layer}", states, mask)
        return [own[: len(text)] for own, text in zip(states, texts, strict=True)]

    def dense(self, name: str, x: Floats) -> Floats:
        rows = x.reshape(-1, x.shape[-1])
        flat = rows @ self.weights[f"{name}.weight"].T
        if self._changes:
            flat += rows @ self._changes[f"{name}.down"] @ self._changes[f"{name}.up"]
        return flat.reshape(*x.shape[:-1], -1) + self.weights[f"{name}.bias"]

    def _layer(self, name: str, x: Floats, mask: Floats) -> Floats:
        query, key, value = (
            self.dense(f"{name}.attention.self.{part}", x).reshape(*x.shape[:2], HEADS, -1).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / float(query.shape[-1] ** 0.5) + mask
        scores = np.exp(scores - scores.max(-1, keepdims=True))
        mixed = (scores / scores.sum(-1, keepdims=True) @ value).swapaxes(1, 2).reshape(x.shape)
        x = self._norm(f"{name}.attention.output", x + self.dense(f"{name}.attention.output.dense", mixed))
        wide = self.dense(f"{name}.intermediate.dense", x)
        wide *= 0.5 + 0.5 * np.tanh(0.7978846 * (wide + 0.044715 * wide * wide * wide))  # GELU.
        return self._norm(f"{name}.output", x + self.dense(f"{name}.output.dense", wide))

    def _norm(self, name: str, x: Floats) -> Floats:
        unit: Floats = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + self._epsilon)
        return unit * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]
