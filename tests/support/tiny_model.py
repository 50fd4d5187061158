"""A checkpoint with random weights, and a stand-in for Hugging Face that serves files."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import gguf
import ml_dtypes
import numpy as np
import safetensors.numpy

from tauglich.engine.models.local.convert import convert
from tauglich.engine.models.local.names import SMOLLM2

WIDTH = 64


def tiny_checkpoint(family=SMOLLM2, mute=False):
    """The files of a one-layer model in the family's layout, by name.

    A mute one always scores the first token highest, which is invisible.
    """
    special = ["<|im_start|>", "<|im_end|>"]
    vocabulary = [*special, *gguf.vocab.bytes_to_unicode().values(), "ab"]
    tags = [] if family is SMOLLM2 else ["<think>", "</think>", "<tool_call>", "</tool_call>"]
    tokens = [*vocabulary, *tags]
    config = {
        "num_hidden_layers": 1,
        "max_position_embeddings": 8192,
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_attention_heads": 2,
        "num_key_value_heads": 2 if family is SMOLLM2 else 1,
        "rope_theta": 10000.0,
        "rms_norm_eps": 1e-5,
        "bos_token_id": 0,
        "eos_token_id": 1,
    }
    tokenizer = {
        "model": {"vocab": {token: n for n, token in enumerate(vocabulary)}, "merges": ["a b"]},
        "added_tokens": [
            {"id": tokens.index(token), "content": token, "special": token in special}
            for token in special + tags
        ],
    }
    matrices = [f"self_attn.{x}_proj" for x in "qo"]
    matrices += [f"mlp.{x}_proj" for x in ("gate", "up", "down")]
    shared = WIDTH // 2 * config["num_key_value_heads"]
    shapes = {
        "embed_tokens": (len(tokens), WIDTH),
        "norm": (WIDTH,),
        "layers.0.input_layernorm": (WIDTH,),
        "layers.0.post_attention_layernorm": (WIDTH,),
        **{f"layers.0.{name}": (WIDTH, WIDTH) for name in matrices},
        **{f"layers.0.self_attn.{x}_proj": (shared, WIDTH) for x in "kv"},
    }
    random = np.random.default_rng(0)
    weights = {
        f"model.{name}.weight": random.normal(size=shape).astype(ml_dtypes.bfloat16)
        for name, shape in shapes.items()
    }
    if mute:
        for weight in weights.values():
            weight[:] = 1
        weights["model.embed_tokens.weight"][0] = 2
    documents = {"config.json": config, "tokenizer.json": tokenizer}
    places = dict.fromkeys(weights, "model.safetensors")
    if family.sharded:
        places = {
            key: f"model-{n % 2 + 1:05}-of-00002.safetensors" for n, key in enumerate(weights)
        }
        documents["model.safetensors.index.json"] = {"weight_map": places}
    files = {name: json.dumps(document).encode() for name, document in documents.items()}
    for shard in set(places.values()):
        files[shard] = safetensors.numpy.save(
            {k: w for k, w in weights.items() if places[k] == shard}
        )
    return files


def write_tiny_gguf(folder, family=SMOLLM2, mute=False):
    """Leaves the checkpoint in the folder, and returns the file converted from it."""
    for name, content in tiny_checkpoint(family, mute).items():
        (folder / name).write_bytes(content)
    sources = (
        folder / "config.json",
        folder / "tokenizer.json",
        sorted(folder.glob("*.safetensors")),
    )
    convert(family, *sources, folder / "tiny.gguf", lambda *_: None)
    return folder / "tiny.gguf"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self):
        self.server.requests.append((self.command, self.path))
        body = self._body(self.path.partition("?")[0])
        self.send_response(404 if body is None else 200)
        if body is None:
            self.send_header("X-Error-Code", "RepoNotFound")
            body = b""
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def _body(self, path):
        for repository, files in self.server.repositories.items():
            if path.startswith(f"/api/models/{repository}/tree/"):
                listing = [{"type": "file", "path": name, "size": 1, "oid": "0"} for name in files]
                return json.dumps(listing).encode()
            if path.startswith(f"/{repository}/resolve/"):
                return files.get(path.split("/", 5)[5])
        return None

    def log_message(self, *_):
        pass


@contextmanager
def stand_in_hub():
    """A server with `.url`, `.requests` and `.repositories` (id to file name to bytes)."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.requests, server.repositories = [], {}
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
