"""Writes a SmolLM2 checkpoint as a GGUF file, holding one tensor in memory at a time."""

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (teaches numpy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from tauglich.engine.models.local.names import CHAT_TEMPLATE, QUANTISATION

_TYPE = gguf.GGMLQuantizationType[QUANTISATION]
_ROWS_AT_ONCE = 256


def convert(
    config_file: Path,
    tokenizer_file: Path,
    weights_file: Path,
    target: Path,
    progress: Callable[[int, int], None],
) -> None:
    config = json.loads(config_file.read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    _add_architecture(writer, config)
    _add_tokenizer(writer, json.loads(tokenizer_file.read_bytes()), config)
    sizes = _declare_tensors(writer, weights_file, config)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        done, total = 0, sum(sizes.values())
        for key, size in sizes.items():
            progress(done, total)
            writer.write_tensor_data(_converted(weights_file, key, config))
            done += size
    finally:
        writer.close()


def _add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{QUANTISATION}"])


def _add_tokenizer(
    writer: gguf.GGUFWriter, tokenizer: dict[str, Any], config: dict[str, Any]
) -> None:
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(CHAT_TEMPLATE.read_text(encoding="utf-8"))


def _declare_tensors(writer: gguf.GGUFWriter, file: Path, config: dict[str, Any]) -> dict[str, int]:
    """The file's header lists every tensor before any data. Returns each one's size in bytes."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    sizes = {}
    with safe_open(file, "np") as weights:
        for key in weights.keys():  # noqa: SIM118 (not a dict)
            shape = weights.get_slice(key).get_shape()
            kind = _TYPE if len(shape) > 1 else gguf.GGMLQuantizationType.F32
            sizes[key] = math.prod(gguf.quant_shape_to_byte_shape(shape, kind))
            name = names.get_name(key, try_suffixes=(".weight",))
            if name is None:
                raise ValueError(f"the checkpoint has an unknown tensor {key}")
            writer.add_tensor_info(name, shape, np.dtype(np.float32), sizes[key], kind)
    return sizes


def _converted(file: Path, key: str, config: dict[str, Any]) -> NDArray[Any]:
    # Opened for each tensor, so that the pages already read leave this process's memory.
    with safe_open(file, "np") as weights:
        weight: NDArray[Any] = weights.get_tensor(key)
    if weight.ndim == 1:
        return weight.astype(np.float32)
    if "q_proj" in key:
        weight = _interleave_rotary(weight, config["num_attention_heads"])
    elif "k_proj" in key:
        weight = _interleave_rotary(weight, config["num_key_value_heads"])
    quantised = np.empty(gguf.quant_shape_to_byte_shape(weight.shape, _TYPE), np.uint8)
    for start in range(0, len(weight), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        quantised[rows] = gguf.quantize(weight[rows].astype(np.float32), _TYPE)
    return quantised


def _interleave_rotary(weight: NDArray[Any], heads: int) -> NDArray[Any]:
    """The hub stores each head's rotary halves apart; llama.cpp wants them in pairs."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)
