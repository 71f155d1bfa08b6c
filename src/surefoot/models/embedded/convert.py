"""Turn a Llama-style safetensors checkpoint into a quantised GGUF file, a slice at a time."""

import ctypes
import json
import math
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind
from numpy.typing import NDArray

Floats = NDArray[np.float32]
_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
_SLICE_ROWS = 512


@dataclass(frozen=True)
class _Tensor:
    name: str
    file: Path
    offset: int
    dtype: str
    shape: tuple[int, ...]

    def rows(self, start: int, count: int) -> Floats:
        stored, width = np.dtype(_STORED_AS[self.dtype]), self.shape[-1]
        data = np.fromfile(
            self.file, stored, count * width, offset=self.offset + start * width * stored.itemsize
        )
        if self.dtype == "BF16":
            data = (data.astype(np.uint32) << 16).view(np.float32)
        return data.astype(np.float32, copy=False).reshape(count, width)


def can_convert(config: dict[str, Any]) -> bool:
    """Whether a checkpoint's `config.json` describes the one architecture that is written here."""
    return config.get("model_type") == "llama" and not config.get("rope_scaling")


def convert(folder: Path, target: Path, report: Callable[[int, int], None]) -> None:
    """Write the checkpoint in `folder` to `target`, reporting the bytes done and their total."""
    config = _read_json(folder / "config.json")
    writer = gguf.GGUFWriter(target, "llama")
    _describe_model(writer, config)
    _describe_tokenizer(writer, folder, config["vocab_size"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    plan = []
    for tensor in _tensors(folder):
        if name := names.get_name(tensor.name, try_suffixes=(".weight", ".bias")):
            kind = _kind(name, tensor.shape)
            size = math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kind))
            writer.add_tensor_info(name, tensor.shape, np.dtype(np.float32), size, kind)
            plan.append((tensor, kind, size))
    done, total = 0, sum(size for *_, size in plan)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
            for tensor, kind, size in plan:
                writer.write_tensor_data(_encode(tensor, kind, config, pool))
                done += size
                report(done, total)
    finally:
        writer.close()


def _read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _tensors(folder: Path) -> Iterator[_Tensor]:
    for file in sorted(folder.glob("model*.safetensors")):
        with file.open("rb") as stream:
            length = int.from_bytes(stream.read(8), "little")
            header = json.loads(stream.read(min(length, file.stat().st_size)))
        header.pop("__metadata__", None)
        for name, entry in header.items():
            yield _Tensor(
                name, file, 8 + length + entry["data_offsets"][0], entry["dtype"], (*entry["shape"],)
            )


def _kind(name: str, shape: tuple[int, ...]) -> Kind:
    if len(shape) == 1 or shape[-1] % 32:
        return Kind.F32
    if shape[-1] % 256 or not _native_quantiser():
        return Kind.Q8_0
    return Kind.Q6_K if name.startswith(("token_embd", "output")) else Kind.Q4_K


@cache
def _native_quantiser() -> Callable[..., int] | None:
    """llama.cpp's own quantiser, where the wheel exports it: the `gguf` package cannot write K types."""
    from xllamacpp import xllamacpp

    function = getattr(ctypes.CDLL(xllamacpp.__file__), "ggml_quantize_chunk", None)
    if function is not None:
        pointer, count = ctypes.c_void_p, ctypes.c_int64
        function.argtypes = [ctypes.c_int, pointer, pointer, count, count, count, pointer]
    return function


def _quantise(rows: Floats, kind: Kind) -> NDArray[Any]:
    native = _native_quantiser()
    if native is None or kind == Kind.F32:
        return gguf.quantize(rows, kind)
    packed = np.empty(gguf.quant_shape_to_byte_shape(rows.shape, kind), np.uint8)
    native(kind, rows.ctypes.data, packed.ctypes.data, 0, *rows.shape, None)
    return packed


def _encode(tensor: _Tensor, kind: Kind, config: dict[str, Any], pool: ThreadPoolExecutor) -> NDArray[Any]:
    height = math.prod(tensor.shape[:-1])

    def encode_slice(start: int) -> NDArray[Any]:
        return _quantise(tensor.rows(start, min(_SLICE_ROWS, height - start)), kind)

    packed = np.concatenate(list(pool.map(encode_slice, range(0, height, _SLICE_ROWS))))
    if ".q_proj." in tensor.name or ".k_proj." in tensor.name:
        # llama.cpp rotates neighbouring rows of a head, where the checkpoint pairs its two halves.
        return (
            packed.reshape(-1, 2, _head_size(config) // 2, packed.size // tensor.shape[0])
            .swapaxes(1, 2)
            .ravel()
        )
    return packed


def _head_size(config: dict[str, Any]) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _describe_model(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config.get("num_key_value_heads", config["num_attention_heads"]))
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(config.get("rope_theta", 10_000))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)


def _describe_tokenizer(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    tokenizer = _read_json(folder / "tokenizer.json")
    splitter = json.dumps(tokenizer["pre_tokenizer"])
    if "ByteLevel" not in splitter:
        raise ValueError("its tokenizer is not byte-level BPE")
    tokens = [(f"[PAD{index}]", gguf.TokenType.UNUSED) for index in range(size)]
    for text, index in tokenizer["model"]["vocab"].items():
        tokens[index] = (text, gguf.TokenType.NORMAL)
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(
        "smollm" if "Digits" in splitter else "llama-bpe" if "Split" in splitter else "gpt-2"
    )
    writer.add_token_list([text for text, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    gguf.SpecialVocab(folder, load_merges=True, n_vocab=size).add_to_gguf(writer, quiet=True)
