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
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, dropout
from torch.nn.utils.rnn import pad_sequence

from surefoot.guides.small import tagger
from surefoot.guides.small.meaning import SURE
from surefoot.text.encoder import FILES, REPO, Encoder

EPOCHS, BATCH, WIDTH = 20, 32, 192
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
    def __init__(self, inputs):
        super().__init__()
        self.project = nn.Linear(inputs, WIDTH)
        self.layers = nn.ModuleList(
            nn.LSTM(WIDTH, WIDTH // 2, bidirectional=True, batch_first=True) for _ in range(2)
        )
        self.tag, self.mood = nn.Linear(WIDTH, len(tagger.TAGS)), nn.Linear(WIDTH, len(tagger.MOODS))
        self.opens = nn.Linear(WIDTH, 2)

    def forward(self, x):
        x = torch.tanh(self.project(x * (torch.rand(len(x), 1, x.shape[2]) > 0.3) / 0.7))
        for layer in self.layers:
            x = x + layer(dropout(x, 0.25))[0]
        x = dropout(x, 0.25).flatten(0, 1)
        return self.tag(x), self.mood(x), self.opens(x)


def batches_of(examples):
    """Examples of one length go together, so that nothing is padded."""
    random.shuffle(examples)
    by_length = {}
    for example in examples:
        by_length.setdefault(len(example[0]), []).append(example)
    batches = [same[at : at + BATCH] for same in by_length.values() for at in range(0, len(same), BATCH)]
    return random.sample(batches, len(batches))


def train(examples):
    network = Network(examples[0][0].shape[1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 3e-3, total_steps=EPOCHS * len(batches_of(examples)), pct_start=0.1
    )
    for _ in range(EPOCHS):
        for batch in batches_of(examples):
            inputs, labels = (pad_sequence(part, batch_first=True) for part in zip(*batch, strict=True))
            (tags, moods, opens), labels = network(inputs), labels.flatten(0, 1)
            loss = cross_entropy(tags, labels[:, 0]) + 0.6 * cross_entropy(moods, labels[:, 1])
            loss += 3 * binary_cross_entropy_with_logits(opens, labels[:, 2:].float())
            optimiser.zero_grad()
            (loss * len(batch) / BATCH).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()
            schedule.step()
    weights = {name: value.numpy().astype(np.float16) for name, value in network.state_dict().items()}
    np.savez_compressed(tagger.WEIGHTS, **weights)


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
    parsed = sorted(
        map(parse, lines + [varied(line, others, names) for line in lines[::2]]), key=lambda p: len(p[0])
    )
    examples = []
    for at in range(0, len(parsed), BATCH):
        batch = parsed[at : at + BATCH]
        for (text, labels), encoded in zip(batch, encoder.encode([text for text, _ in batch]), strict=True):
            examples.append((torch.tensor(tagger.features(text, encoded)), torch.tensor(labels)))
    train(examples)
    report(encoder, aside)


if __name__ == "__main__":
    main()
