"""Sorts the owner's words into a few kinds, with the encoder that a small model's guide has downloaded."""

import tomllib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

_SMOOTHING = 0.3
_LEAD = 0.2  # By which the best kind must beat the next.


def kind_of(words: str, topic: str) -> str | None:
    """One of the kinds in `examples.toml`, or None if it is not plain or there is no encoder."""
    from huggingface_hub import try_to_load_from_cache

    from surefoot.text.encoder import FILES, REPO

    files = [try_to_load_from_cache(REPO, name) for name in FILES]
    if not all(isinstance(file, str) for file in files):
        return None
    kind = _sorter(Path(str(files[0])).parent, topic)(words[:500])
    return None if kind == "other" else kind


@lru_cache(maxsize=4)
def _sorter(folder: Path, topic: str) -> Callable[[str], str | None]:
    """Ridge regression. Nearness alone would not do, since "too soft" lies beside "softer"."""
    import numpy as np

    from surefoot.text.encoder import Encoder

    kinds = tomllib.loads(Path(__file__).with_name("examples.toml").read_text("utf-8"))[topic]
    examples = [(kind, text.strip()) for kind, texts in kinds.items() for text in texts.split(";")]
    encoder = Encoder(folder)
    known = encoder.vectors([text for _, text in examples])
    marks = np.array([[own == kind for kind in kinds] for own, _ in examples], dtype=np.float32)
    weights = np.linalg.solve((1 + known @ known.T) ** 2 / 2 + _SMOOTHING * np.eye(len(known)), marks)

    def sort(words: str) -> str | None:
        scores = (1 + known @ encoder.vectors([words])[0]) ** 2 / 2 @ weights
        second, best = np.argsort(scores)[-2:]
        return str(list(kinds)[best]) if scores[best] - scores[second] > _LEAD else None

    return sort
