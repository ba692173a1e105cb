"""Converts Granite 4.0 350M to GGUF, the format that llama.cpp serves, at eight bits a weight."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

Tensor = NDArray[np.float32]

EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0


def convert(checkpoint: Path, target: Path) -> None:
    config = read_json(checkpoint / "config.json")
    heads = config["num_attention_heads"]
    writer = gguf.GGUFWriter(target, "granite")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["shared_intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // heads)
    writer.add_attention_scale(config["attention_multiplier"])
    writer.add_embedding_scale(config["embedding_multiplier"])
    writer.add_residual_scale(config["residual_multiplier"])
    writer.add_logit_scale(config["logits_scaling"])
    add_tokenizer(writer, checkpoint, config)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GRANITE, config["num_hidden_layers"])
    for name, tensor in in_llama_layout(checkpoint, config):
        stored_as = names.get_name(name, try_suffixes=[".weight"])
        if tensor.ndim == 2:
            writer.add_tensor(stored_as, gguf.quantize(tensor, EIGHT_BITS), raw_dtype=EIGHT_BITS)
        else:
            writer.add_tensor(stored_as, tensor)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def in_llama_layout(checkpoint: Path, config: dict[str, Any]) -> Iterator[tuple[str, Tensor]]:
    for name, tensor in read_tensors(checkpoint / "model.safetensors"):
        if "q_proj" in name:
            yield name, pair_rotary_halves(tensor, config["num_attention_heads"])
        elif "k_proj" in name:
            yield name, pair_rotary_halves(tensor, config["num_key_value_heads"])
        elif "input_linear" in name:
            for part, half in zip(("gate", "up"), np.split(tensor, 2), strict=True):
                yield name.replace("shared_mlp.input_linear", f"mlp.{part}_proj"), half
        else:
            yield name.replace("shared_mlp.output_linear", "mlp.down_proj"), tensor


def add_tokenizer(writer: gguf.GGUFWriter, checkpoint: Path, config: dict[str, Any]) -> None:
    tokenizer = read_json(checkpoint / "tokenizer.json")
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    kinds = gguf.TokenType
    # A control token is never printed, and the server must see `<tool_call>`.
    added = {
        token["content"]: kinds.CONTROL if token["special"] else kinds.USER_DEFINED
        for token in tokenizer["added_tokens"]
    }
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("dbrx")
    writer.add_token_list(tokens)
    writer.add_token_types([added.get(token, kinds.NORMAL) for token in tokens])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template((checkpoint / "chat_template.jinja").read_text(encoding="utf-8"))


def read_tensors(path: Path) -> Iterator[tuple[str, Tensor]]:
    """Reads safetensors in bfloat16, which NumPy lacks: it is the top half of a float32."""
    data = path.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    index = json.loads(data[8:start])
    index.pop("__metadata__", None)
    for name, entry in index.items():
        if entry["dtype"] != "BF16":
            raise ValueError(f"{path}: {name} is {entry['dtype']}, and only BF16 is read")
        first, end = entry["data_offsets"]
        halves = np.frombuffer(data[start + first : start + end], "<u2")
        yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def pair_rotary_halves(weights: Tensor, heads: int) -> Tensor:
    """The checkpoint rotates a head's first half against its second; llama.cpp, adjacent rows."""
    by_half = weights.reshape(heads, 2, -1, weights.shape[1])
    return by_half.transpose(0, 2, 1, 3).reshape(weights.shape)


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))
