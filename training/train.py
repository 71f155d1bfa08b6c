"""Train the tagger on requests/, and write its weights into the package. It needs PyTorch.

A twentieth of the examples is set aside, and it reports on those.
"""

import random
import re
import zlib
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from surefoot.guides.small import tagger
from surefoot.guides.small.meaning import SURE
from surefoot.text.encoder import FILES, REPO, Encoder
from surefoot.text.transformer import HEADS, LAYERS

EPOCHS, BATCH, RANK, WIDTH = 5, 24, 16, 384
MARK = re.compile(r"\[(\w+)(?:=\S*)? ([^\]]+)\]")


def parse(line):
    """The message, and for each of its words: tag, mood, opens a span, opens a clause."""
    text, spans, clauses = "", [], []
    for clause in line.split(" | "):
        mood, _, marked = clause.partition(": ")
        text += " " if text else ""
        clauses.append((len(text), tagger.MOODS.index(mood)))
        plain, *rest = MARK.split(marked)
        text += plain
        for tag, words, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            spans.append((len(text), len(text + words), tagger.TAGS.index(tag)))
            text += words + after
    labels, last = [], (None, None)
    for word in tagger.WORD.finditer(text):
        span = next((span for span in spans if span[0] < word.end() and word.start() < span[1]), None)
        clause = max(clause for clause in clauses if clause[0] <= word.start())
        labels.append((span[2] if span else 0, clause[1], bool(span) and span != last[0], clause != last[1]))
        last = span, clause
    return text, labels


def varied(line, others, names):
    """The line as someone else might type it: other names, no capitals or stops, or after a sentence."""
    line = re.sub(r"\[name [^\]]+\]", lambda old: random.choice(names[shape(old[0])]), line)
    other = random.choice(others)
    if random.random() < 0.2 and line.startswith(("ask", "order")) and " | " not in line:
        line = f"{other} | {line}" if line[-1] not in ".?!" or random.random() < 0.6 else f"{line} | {other}"
    if random.random() < 0.25:
        line = line.lower()
    return re.sub(r"[,.?!](?= \| |$)", "", line) if random.random() < 0.3 else line


def shape(name):
    return name[6:-1].isdigit(), any(map(str.isdigit, name)), name[6].isupper()


class Network(nn.Module):
    """The encoder's own layers, frozen, each with a low-rank change that is trained."""

    def __init__(self, encoder):
        super().__init__()
        self.frozen = {name: torch.tensor(value) for name, value in encoder.weights.items()}
        self.own = {}
        for name, value in self.frozen.items():
            if name.startswith("encoder.") and value.dim() == 2:
                name, (outputs, inputs) = name.removesuffix(".weight"), value.shape
                self.own[f"{name}.down"] = torch.randn(inputs, RANK) / inputs**0.5
                self.own[f"{name}.up"] = torch.zeros(RANK, outputs)
        for name, size in ("tag", len(tagger.TAGS)), ("mood", len(tagger.MOODS)), ("opens", 2):
            self.own |= {name: torch.randn(WIDTH, size) * 0.02, f"{name}.bias": torch.zeros(size)}
        for value in self.own.values():
            value.requires_grad_()

    def dense(self, name, x):
        change = x @ self.own[f"{name}.down"] @ self.own[f"{name}.up"]
        return functional.linear(x, self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"]) + change

    def norm(self, name, x):
        weight, bias = (self.frozen[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, [WIDTH], weight, bias, 1e-12)

    def forward(self, ids, shares):
        word, place, kind = (
            self.frozen[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        x = functional.dropout(self.norm("embeddings", word[ids] + place[: ids.shape[1]] + kind[0]), 0.1)
        for name in (f"encoder.layer.{layer}" for layer in range(LAYERS)):
            parts = (
                self.dense(f"{name}.attention.self.{part}", x).unflatten(2, (HEADS, -1)).transpose(1, 2)
                for part in ("query", "key", "value")
            )
            mixed = functional.scaled_dot_product_attention(*parts, (ids >= 0)[:, None, None])
            mixed = self.dense(f"{name}.attention.output.dense", mixed.transpose(1, 2).flatten(2))
            x = self.norm(f"{name}.attention.output", x + mixed)
            wide = functional.gelu(self.dense(f"{name}.intermediate.dense", x))
            x = self.norm(f"{name}.output", x + self.dense(f"{name}.output.dense", wide))
        x = functional.dropout(
            torch.cat([own @ one[: own.shape[1]] for own, one in zip(shares, x, strict=True)]), 0.1
        )
        return [x @ self.own[name] + self.own[f"{name}.bias"] for name in ("tag", "mood", "opens")]


def batches_of(encoder, lines):
    """Examples of about one length go together, so that little is padded."""
    examples = []
    for text, labels in map(parse, lines):
        ids, places = encoder.tokens(text)
        examples.append((torch.tensor(ids), torch.tensor(tagger.shares(text, places)), torch.tensor(labels)))
    examples.sort(key=lambda example: len(example[0]) + 2 * random.random())
    batches = [examples[at : at + BATCH] for at in range(0, len(examples), BATCH)]
    return random.sample(batches, len(batches))


def train(encoder, batches):
    network = Network(encoder)
    optimiser = torch.optim.AdamW(network.own.values(), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        2e-3,
        total_steps=len(batches),
        pct_start=0.05,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    for step, batch in enumerate(batches):
        ids, shares, labels = zip(*batch, strict=True)
        tags, moods, opens = network(pad_sequence(ids, batch_first=True, padding_value=-1), shares)
        labels = torch.cat(labels)
        loss = functional.cross_entropy(tags, labels[:, 0]) + 0.6 * functional.cross_entropy(
            moods, labels[:, 1]
        )
        loss += 3 * functional.binary_cross_entropy_with_logits(opens, labels[:, 2:].float())
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.own.values(), 1)
        optimiser.step()
        schedule.step()
        if step % 50 == 0:
            print(f"Step {step} of {len(batches)}: loss {loss.item():.2f}", flush=True)
    weights = {name: value.detach().numpy() for name, value in network.own.items()}
    np.savez_compressed(tagger.WEIGHTS, **{name: value.astype(np.float16) for name, value in weights.items()})


def report(encoder, lines):
    moods = found = wanted = right = others = false_orders = 0
    for line in lines:
        clauses = tagger.read(encoder, parse(line)[0])
        true_moods = [clause.partition(":")[0] for clause in line.split(" | ")]
        spans, true_spans = {(s.tag, s.text) for c in clauses for s in c.spans}, set(MARK.findall(line))
        moods += [clause.mood for clause in clauses] == true_moods
        found, wanted, right = found + len(spans), wanted + len(true_spans), right + len(spans & true_spans)
        if not {"order", "again"} & set(true_moods):
            others += 1
            false_orders += any(clause.mood == "order" and clause.certainty >= SURE for clause in clauses)
    print(f"Every mood right: {moods} of {len(lines)}. Span F1: {2 * right / (found + wanted):.3f}.")
    print(f"Surely read as an order, though it is none: {false_orders} of {others}.")


def main():
    random.seed(0)
    torch.manual_seed(0)
    encoder = Encoder([Path(hf_hub_download(REPO, file)).parent for file in FILES][-1])
    files = sorted(Path(__file__).with_name("requests").glob("*.txt"))
    lines = [line.strip() for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    lines = [line for line in dict.fromkeys(lines) if line and not line.startswith("#")]
    aside = [line for line in lines if zlib.crc32(line.encode()) % 20 == 0]
    lines = [line for line in lines if line not in aside]
    names = {}
    for name in re.findall(r"\[name [^\]]+\]", "\n".join(lines)):
        names.setdefault(shape(name), []).append(name)
    others = [line for line in lines if " | " not in line and line.startswith(("note", "ask", "order"))]
    others = [line for line in others if "[" in line and line[-1] in ".?!"]
    epochs = [
        [varied(line, others, names) if random.random() < 0.4 else line for line in lines]
        for _ in range(EPOCHS)
    ]
    train(encoder, [batch for epoch in epochs for batch in batches_of(encoder, epoch)])
    report(encoder, aside)


if __name__ == "__main__":
    main()
