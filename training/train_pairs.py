"""Train the two small maps that match a phrase to a name, and write them into the package. It needs PyTorch.

python training/train_pairs.py [--check]
"""

import re
import sys
import zlib
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, dropout, normalize

from surefoot.guides.small.meaning import PAIRS, spaced
from surefoot.text.encoder import FILES, REPO, Encoder
from surefoot.text.values import words

HERE = Path(__file__).parent
STEPS, BATCH, RANK, POLES = 2000, 256, 256, 24
POLE = {"true": True, "any": True, "past": True, "false": False, "0": False, "none": False, "null": False}


def read_pairs():
    """Each phrase, the name that it is about, and whether it affirms that name, where that is known."""
    for file in sorted(HERE.glob("pairs/*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            name, _, phrases = line.partition(": ")
            for phrase in phrases.split("; ") if phrases and not line.startswith("#") else ():
                yield phrase.lstrip("!"), name, not phrase.startswith("!") if "; !" in line else None
    for file in sorted(HERE.glob("requests/*.txt")):
        marked = re.findall(r"\[\w+=([\w.]+)(?::(\S+))? ([^\]]+)\]", file.read_text(encoding="utf-8"))
        for name, value, phrase in marked:
            yield phrase, name, POLE.get(value)
            if value and value not in (*POLE, "future"):
                yield phrase, value, True


def main(check):
    torch.manual_seed(0)
    encoder = Encoder([Path(hf_hub_download(REPO, file)).parent for file in FILES][-1])
    pairs = list(dict.fromkeys((spaced(phrase), spaced(name), pole) for phrase, name, pole in read_pairs()))
    ours, theirs = (torch.tensor(encoder.vectors([pair[side] for pair in pairs])) for side in (0, 1))
    signed = torch.tensor([pole is not None for *_, pole in pairs])
    signs = torch.tensor([float(bool(pole)) for *_, pole in pairs])
    aside = torch.tensor([check and zlib.crc32(name.encode()) % 8 == 0 for _, name, _ in pairs])
    size = ours.shape[1]
    weights = {
        "down": torch.randn(size, RANK) * 0.5,
        "up": torch.zeros(RANK, size),
        "poles": torch.randn(size, POLES) * 0.5,
        "shift": torch.zeros(POLES),
        "mix": torch.zeros(2),
    }
    down, up, poles, shift, mix = (weight.requires_grad_() for weight in weights.values())

    def mapped(x):
        return normalize(x + torch.tanh(x @ down) @ up, dim=-1)

    def agreement(a, b):
        return (
            (torch.tanh(a @ poles + shift) * torch.tanh(b @ poles + shift)).sum(1)
            + (a * b).sum(1) * mix[0]
            + mix[1]
        )

    def rivals(rows):
        """Names that share a word may both be right, so they are not set against each other."""
        names = [set(words(pairs[row][1])) for row in rows.tolist()]
        return torch.tensor([[i == j or not a & b for j, b in enumerate(names)] for i, a in enumerate(names)])

    optimiser = torch.optim.Adam(
        [{"params": [up], "lr": 3e-4}, {"params": [down, poles, shift, mix], "lr": 1e-2}]
    )
    for _ in range(STEPS):
        rows, some = (torch.multinomial(chosen.float(), BATCH) for chosen in (~aside, ~aside & signed))
        a, b = mapped(dropout(ours[rows], 0.15)), mapped(dropout(theirs[rows], 0.15))
        scores = (12 * a @ b.T).masked_fill(~rivals(rows), -1e4)
        loss = cross_entropy(scores, torch.arange(BATCH)) + 1.0 * (1 - (a * b).sum(1)).mean()
        loss += (
            0.5 * (2 - (a * ours[rows]).sum(1) - (b * theirs[rows]).sum(1)).mean()
        )  # Keep what the encoder knows.
        loss += binary_cross_entropy_with_logits(
            agreement(dropout(ours[some], 0.2), dropout(theirs[some], 0.2)), signs[some]
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    np.savez_compressed(
        PAIRS, **{name: weight.detach().numpy().astype(np.float16) for name, weight in weights.items()}
    )
    if check:
        rows = aside.nonzero()[:, 0]
        others = rivals(rows).fill_diagonal_(False)
        for name, change in (("encoder alone", lambda x: x), ("mapped", mapped)):
            scores = (change(ours[rows]) @ change(theirs[rows]).T).detach()
            beaten = ((scores < scores.diag()[:, None]) & others).sum(1) / others.sum(1)
            print(f"Right name of 8, {name}: {(beaten**7).mean():.3f} of {len(rows)} phrases.")
        odds = agreement(ours, theirs)[aside & signed]
        right, sure = (odds > 0) == signs[aside & signed].bool(), odds.abs() > 1.4
        print(
            f"Agreement: {right.float().mean():.3f} of {len(odds)}; "
            f"{right[sure].float().mean():.3f} of {sure.sum()} sure."
        )


if __name__ == "__main__":
    main("--check" in sys.argv)
