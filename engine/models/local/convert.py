"""Writes a built-in model's checkpoint as GGUF, with one quantised tensor in memory at a time."""

import json
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (teaches numpy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from tauglich.engine.models.local.names import QUANTISATION, Family

_TYPE = gguf.GGMLQuantizationType[QUANTISATION]
_ROWS_AT_ONCE = 256


def convert(
    family: Family,
    config_file: Path,
    tokenizer_file: Path,
    shards: Sequence[Path],
    target: Path,
    progress: Callable[[int, int], None],
) -> None:
    config = json.loads(config_file.read_bytes())
    writer = gguf.GGUFWriter(target, family.architecture)
    _add_architecture(writer, config)
    _add_tokenizer(writer, json.loads(tokenizer_file.read_bytes()), config, family)
    sizes = _declare_tensors(writer, shards, config)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        done, total = 0, sum(sizes.values())
        for (shard, key), size in sizes.items():
            progress(done, total)
            writer.write_tensor_data(_converted(shard, key, config))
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
    writer: gguf.GGUFWriter, tokenizer: dict[str, Any], config: dict[str, Any], family: Family
) -> None:
    added, merges = tokenizer["added_tokens"], tokenizer["model"]["merges"]
    vocabulary = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    # Control tokens are left out of a reply's text, so the tags of a call must not be among them.
    kinds = {
        token["content"]: gguf.TokenType["CONTROL" if token["special"] else "USER_DEFINED"]
        for token in added
    }
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(family.pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(family.template)


def _declare_tensors(
    writer: gguf.GGUFWriter, shards: Sequence[Path], config: dict[str, Any]
) -> dict[tuple[Path, str], int]:
    """The file's header lists every tensor before any data. Returns each one's size in bytes."""
    # SmolLM3 names its tensors as Llama does.
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    sizes = {}
    for shard in shards:
        with safe_open(shard, "np") as weights:
            shapes = {key: weights.get_slice(key).get_shape() for key in weights.keys()}  # noqa: SIM118
        for key, shape in shapes.items():
            kind = _TYPE if len(shape) > 1 else gguf.GGMLQuantizationType.F32
            size = sizes[shard, key] = math.prod(gguf.quant_shape_to_byte_shape(shape, kind))
            name = names.get_name(key, try_suffixes=(".weight",))
            if name is None:
                raise ValueError(f"the checkpoint has an unknown tensor {key}")
            writer.add_tensor_info(name, shape, np.dtype(np.float32), size, kind)
    return sizes


def _converted(shard: Path, key: str, config: dict[str, Any]) -> NDArray[Any]:
    with safe_open(shard, "np") as weights:
        shape = weights.get_slice(key).get_shape()
    if len(shape) == 1:
        return _read(shard, key, slice(None))
    quantised = np.empty(gguf.quant_shape_to_byte_shape(shape, _TYPE), np.uint8)
    for start in range(0, shape[0], _ROWS_AT_ONCE):
        rows = slice(start, min(start + _ROWS_AT_ONCE, shape[0]))
        quantised[rows] = gguf.quantize(_read(shard, key, rows), _TYPE)
    # Each row is quantised by itself, so the rows can be reordered afterwards.
    if "q_proj" in key:
        return _interleave_rotary(quantised, config["num_attention_heads"])
    if "k_proj" in key:
        return _interleave_rotary(quantised, config["num_key_value_heads"])
    return quantised


def _read(shard: Path, key: str, rows: slice) -> NDArray[np.float32]:
    # Opened for each piece, so that the pages already read leave this process's memory.
    with safe_open(shard, "np") as weights:
        return np.asarray(weights.get_slice(key)[rows], np.float32)


def _interleave_rotary(weight: NDArray[Any], heads: int) -> NDArray[Any]:
    """The hub stores each head's rotary halves apart; llama.cpp wants them in pairs."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)
