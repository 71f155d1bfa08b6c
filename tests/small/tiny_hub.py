"""A model hub on loopback, and a Llama checkpoint with random weights that loads in milliseconds."""

import hashlib
import json
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import numpy as np
from gguf.vocab import bytes_to_unicode

TEMPLATE = (
    "{% for m in messages %}<|start|>{{ m['role'] }}\n{{ m['content'] }}<|end|>{% endfor %}"
    "{% if add_generation_prompt %}<|start|>assistant\n{% endif %}"
)
SHAPES = {
    **{f"self_attn.{part}_proj": (32, 32) for part in "qkvo"},
    "mlp.gate_proj": (256, 32),
    "mlp.up_proj": (256, 32),
    "mlp.down_proj": (32, 256),
    "input_layernorm": (32,),
    "post_attention_layernorm": (32,),
}


def weights(tokens=259):
    random = np.random.default_rng(0)
    shapes = {f"layers.0.{name}": shape for name, shape in SHAPES.items()}
    shapes |= {"embed_tokens": (tokens, 32), "norm": (32,)}
    return {f"model.{name}.weight": random.normal(size=shape).astype("<f4") for name, shape in shapes.items()}


def safetensors(tokens):
    header, data = {}, b""
    for name, values in weights(tokens).items():
        packed = (values.view("<u4") >> 16).astype("<u2").tobytes()
        header[name] = {
            "dtype": "BF16",
            "shape": values.shape,
            "data_offsets": [len(data), len(data + packed)],
        }
        data += packed
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


def checkpoint(added=(), **config):
    """`added` has further tokens, each with whether it is a control token."""
    tokens = ["<|start|>", "<|end|>", *bytes_to_unicode().values(), "zz", *dict(added)]
    special = {"<|start|>": True, "<|end|>": True, **dict(added)}
    tokenizer = {
        "added_tokens": [{"id": tokens.index(t), "content": t, "special": s} for t, s in special.items()],
        "pre_tokenizer": {"type": "ByteLevel"},
        "model": {"vocab": {token: index for index, token in enumerate(tokens)}, "merges": ["z z"]},
    }
    config = {
        "model_type": "llama",
        "vocab_size": len(tokens),
        "hidden_size": 32,
        "intermediate_size": 256,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "max_position_embeddings": 8192,
        "rms_norm_eps": 1e-5,
        **config,
    }
    settings = {"chat_template": TEMPLATE, "bos_token": "<|start|>", "eos_token": "<|end|>"}
    texts = {"config.json": config, "tokenizer.json": tokenizer, "tokenizer_config.json": settings}
    return {name: json.dumps(value).encode() for name, value in texts.items()} | {
        "model.safetensors": safetensors(len(tokens))
    }


class Hub(ThreadingHTTPServer):
    """Serves `repos`, and answers `status` for any other. `requests` has each method and path.

    `sent` counts the bytes of each file that it has served, and `garble` changes them on the way.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.requests, self.status = {}, [], 403
        self.sent, self.garble = Counter(), bytes
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = urlsplit(self.path).path
        self.server.requests.append((self.command, path))
        owner, name, action, _, *file = path.removeprefix("/api/models").strip("/").split("/") + [""] * 3
        files = self.server.repos.get(f"{owner}/{name}", {})
        if action == "tree" and files:
            body = json.dumps(
                [{"type": "file", "path": file, "size": 0, "oid": ""} for file in files]
            ).encode()
        else:
            body = files.get(file[0])
        start, size = int(self.headers.get("Range", "bytes=0-")[6:].partition("-")[0]), len(body or b"")
        self.send_response(self.server.status if body is None else 206 if start else 200)
        self.send_header("Content-Length", str(size - start))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{size - 1}/{size}")
        self.send_header("ETag", hashlib.sha256(body or b"").hexdigest())
        self.send_header("X-Repo-Commit", "1" * 40)
        self.end_headers()
        if body and self.command == "GET":
            self.server.sent[file[0]] += size - start
            self.wfile.write(self.server.garble(body[start:]) if file[0] else body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass
