"""Turns a Whisper checkpoint into an int8 CTranslate2 model, with NumPy alone."""

import json
import os
import re
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer, decoders

Weights = dict[str, NDArray[Any]]
TIMESTAMP_STEP = 0.02
EMBEDDINGS = "model.decoder.embed_tokens.weight"
END_OF_TEXT, LAST_MARKER = "<|endoftext|>", "<|notimestamps|>"
# A token may hold only some of a character's bytes, and then decodes to U+FFFD.
_JAPANESE = re.compile("[ぁ-ゖァ-ヺー一-鿿々、\ufffd]+")


def convert_whisper(source: Path, target: Path, *, japanese_only: bool = True) -> None:
    """Dropping the other languages' tokens saves the decoder much work and memory."""
    config = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    weights = load_file(source / "model.safetensors")
    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    vocabulary = _vocabulary(tokenizer, config["vocab_size"])
    if japanese_only:
        kept = _japanese_tokens(vocabulary)
        weights[EMBEDDINGS] = weights[EMBEDDINGS][kept]
        vocabulary = [vocabulary[place] for place in kept]

    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _fill_encoder(spec.encoder, weights)
    _fill_decoder(spec.decoder, weights)
    spec.register_vocabulary(vocabulary)
    spec.config.suppress_ids = [] if japanese_only else generation["suppress_tokens"]
    spec.config.suppress_ids_begin = (
        [vocabulary.index(END_OF_TEXT)] if japanese_only else generation["begin_suppress_tokens"]
    )
    spec.config.lang_ids = sorted(map(vocabulary.index, generation["lang_to_id"]))
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="int8")

    target.mkdir()
    spec.save(str(target))
    shutil.copy(source / "tokenizer.json", target)
    for path in target.iterdir():  # People pull the plug.
        with path.open("rb") as file:
            os.fsync(file.fileno())


def _vocabulary(tokenizer: Tokenizer, size: int) -> list[str]:
    ids = tokenizer.get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    return tokens + [f"<|{step * TIMESTAMP_STEP:.2f}|>" for step in range(size - len(tokens))]


def _japanese_tokens(vocabulary: list[str]) -> list[int]:
    end, text_of = vocabulary.index(END_OF_TEXT), decoders.ByteLevel().decode
    written = [
        place
        for place, token in enumerate(vocabulary[:end])
        if _JAPANESE.fullmatch(text_of([token])) and not "ê" <= token[0] <= "í"  # Hangul
    ]
    return [*written, *range(end, vocabulary.index(LAST_MARKER) + 1)]


def _fill_encoder(encoder: Any, weights: Weights) -> None:
    _fill_linear(encoder.conv1, weights, "model.encoder.conv1")
    _fill_linear(encoder.conv2, weights, "model.encoder.conv2")
    _fill_stack(encoder, weights, "model.encoder")


def _fill_decoder(decoder: Any, weights: Weights) -> None:
    decoder.embeddings.weight = weights[EMBEDDINGS]
    decoder.projection.weight = decoder.embeddings.weight
    _fill_stack(decoder, weights, "model.decoder")
    for number, layer in enumerate(decoder.layer):
        name = f"model.decoder.layers.{number}.encoder_attn"
        _fill_attention(layer.attention, weights, name, fused=("q", "kv"))


def _fill_stack(stack: Any, weights: Weights, prefix: str) -> None:
    stack.position_encodings.encodings = weights[f"{prefix}.embed_positions.weight"]
    _fill_norm(stack.layer_norm, weights, f"{prefix}.layer_norm")
    for number, layer in enumerate(stack.layer):
        name = f"{prefix}.layers.{number}"
        _fill_attention(layer.self_attention, weights, f"{name}.self_attn", fused=("qkv",))
        _fill_norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")
        _fill_linear(layer.ffn.linear_0, weights, f"{name}.fc1")
        _fill_linear(layer.ffn.linear_1, weights, f"{name}.fc2")


def _fill_attention(attention: Any, weights: Weights, name: str, fused: tuple[str, ...]) -> None:
    _fill_norm(attention.layer_norm, weights, f"{name}_layer_norm")
    for linear, letters in zip(attention.linear, fused, strict=False):
        _fill_linear(linear, weights, *(f"{name}.{letter}_proj" for letter in letters))
    _fill_linear(attention.linear[-1], weights, f"{name}.out_proj")


def _fill_linear(linear: Any, weights: Weights, *names: str) -> None:
    """Several names are fused into one layer. Whisper's keys have no bias, so theirs is zero."""
    matrices = [weights[f"{name}.weight"] for name in names]
    zero = np.zeros(len(matrices[0]), matrices[0].dtype)
    linear.weight = np.concatenate(matrices)
    linear.bias = np.concatenate([weights.get(f"{name}.bias", zero) for name in names])


def _fill_norm(norm: Any, weights: Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
