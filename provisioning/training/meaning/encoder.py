"""Fine-tunes a small multilingual encoder, keeps its Japanese, and writes it as int8."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import onnx
import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.numpy import save_file
from safetensors.torch import load_file
from tokenizers import Tokenizer, models, processors
from transformers import AutoModel, get_linear_schedule_with_warmup

from shiritori_core.words.analyser import tokens
from shiritori_device.language.meaning.classifier import ENCODER_FILE, HEADS_FILE, TOKENIZER_FILE
from shiritori_device.language.meaning.labels import LABELS
from training.meaning.corpus import Line
from training.meaning.examples import Example, examples_of

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CLEAN_SHARES = (0.5, 0.55)  # in each pass through the lines
CLEAN_SHARES_GOING_ON = (0.7,)
FROZEN_LAYERS = 6  # of twelve
BATCH = 32
LEARNING_RATE = 2e-4
HEAD_LEARNING_RATE = 2e-3
SMOOTHING = 0.03
LONGEST = 128  # tokens
START, PADDING, END, UNKNOWN = range(4)
_JAPANESE = re.compile("[ぁ-ヿ一-鿿々]+|[、0-9]|[0-9]{2}")


def train(lines: list[Line], folder: Path, earlier_runs: int) -> None:
    """After an earlier run, it goes on from the weights in the folder."""
    random = Random(earlier_runs)
    torch.manual_seed(0)
    tokenizer, model = _japanese_part()
    width = model.config.hidden_size
    heads = torch.nn.ModuleDict(
        {"kind": torch.nn.Linear(2 * width, len(LABELS)), "offer": torch.nn.Linear(width, 1)}
    )
    if earlier_runs:
        _load(model, heads, folder)
    for frozen in (model.embeddings, *model.encoder.layer[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    rounds = [
        list(_batches(list(examples_of(lines, random, clean)), tokenizer, random))
        for clean in (CLEAN_SHARES_GOING_ON if earlier_runs else CLEAN_SHARES)
    ]
    tuned = [weights for weights in model.parameters() if weights.requires_grad]
    pace = 0.6 if earlier_runs else 1.0
    optimiser = torch.optim.AdamW(
        [{"params": tuned}, {"params": heads.parameters(), "lr": HEAD_LEARNING_RATE * pace}],
        lr=LEARNING_RATE * pace,
        fused=True,
    )
    steps = sum(map(len, rounds))
    schedule = get_linear_schedule_with_warmup(optimiser, steps // 20, steps)
    tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)
    for batches in rounds:
        for batch in batches:
            loss = _loss(model, heads, tokenizer, batch)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(tuned, 1.0)
            optimiser.step()
            schedule.step()
            if schedule.last_epoch % 25 == 0:
                print(f"step {schedule.last_epoch} of {steps}: loss {loss.item():.2f}", flush=True)
        save_file({name: w.numpy() for name, w in heads.state_dict().items()}, folder / HEADS_FILE)
        _export(model, folder / ENCODER_FILE)


def _japanese_part() -> tuple[Any, Any]:
    """Of the 250,000 pieces in its word table, one in twenty is Japanese."""
    stored = json.loads(Path(hf_hub_download(BASE, "tokenizer.json")).read_text(encoding="utf-8"))
    pieces = stored["model"]["vocab"]
    kept = [at for at, (piece, _) in enumerate(pieces) if at <= UNKNOWN or _is_japanese(piece)]
    tokenizer = Tokenizer(models.Unigram([tuple(pieces[at]) for at in kept], UNKNOWN, False))
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", special_tokens=[("<s>", START), ("</s>", END)]
    )
    tokenizer.enable_truncation(LONGEST)
    # It stays in evaluation mode: miswriting does the work of dropout, at less cost.
    model = AutoModel.from_pretrained(BASE, add_pooling_layer=False, attn_implementation="eager")
    table = model.get_input_embeddings().weight[kept].detach()
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(table))
    return tokenizer, model


def _load(model: Any, heads: Any, folder: Path) -> None:
    """The tuned layers, from the exported graph, whose nodes are named like /7/output/dense/Add."""
    heads.load_state_dict(load_file(folder / HEADS_FILE))
    graph = onnx.load(folder / ENCODER_FILE).graph
    stored = {t.name: torch.tensor(onnx.numpy_helper.to_array(t)) for t in graph.initializer}
    weights = {name: stored[name] for name in _states_only(model).state_dict() if name in stored}
    for node in graph.node:
        if node.op_type == "MatMulInteger":
            name, matrix = ".".join(node.name.split("/")[1:-1]), node.input[1]
            scale = stored[matrix.replace("_quantized", "_scale")]
            weights[f"{name}.weight"] = (stored[matrix] * scale).T
    for number, layer in enumerate(model.encoder.layer[FROZEN_LAYERS:], start=FROZEN_LAYERS + 1):
        layer.load_state_dict({name: weights[f"{number}.{name}"] for name in layer.state_dict()})


def _is_japanese(piece: str) -> bool:
    """Most runs of kanji in the table are Chinese."""
    if not _JAPANESE.fullmatch(piece) or "?" in piece.encode("cp932", "replace").decode("cp932"):
        return False
    has_kana = any("ぁ" <= letter <= "ヿ" for letter in piece)
    return has_kana or len(piece) == 1 or [word.listed for word in tokens(piece)] == [True]


def _batches(examples: list[Example], tokenizer: Any, random: Random) -> Iterator[list[Example]]:
    """Lines of like length go together, so that little is spent on padding."""
    random.shuffle(examples)
    for start in range(0, len(examples), 16 * BATCH):
        pool = sorted(
            examples[start : start + 16 * BATCH], key=lambda e: len(tokenizer.encode(e.text))
        )
        batches = [pool[at : at + BATCH] for at in range(0, len(pool), BATCH)]
        random.shuffle(batches)
        yield from batches


def _loss(model: Any, heads: Any, tokenizer: Any, batch: list[Example]) -> Any:
    encoded = [tokenizer.encode(example.text) for example in batch]
    for line in encoded:
        line.pad(max(map(len, encoded)), pad_id=PADDING)
    mask = torch.tensor([line.attention_mask for line in encoded])
    ids = torch.tensor([line.ids for line in encoded])
    states = model(input_ids=ids, attention_mask=mask).last_hidden_state
    real = mask.bool()[..., None]
    mean, peak = (states * real).sum(1) / real.sum(1), states.masked_fill(~real, -1e4).amax(1)
    labels = torch.tensor([LABELS.index(example.label) for example in batch])
    offered = torch.tensor(
        [
            [any(start < b and a < end for a, b in example.offered) for start, end in line.offsets]
            for example, line in zip(batch, encoded, strict=True)
        ]
    )
    functional = torch.nn.functional
    kind = heads["kind"](torch.cat([mean, peak], dim=1))
    offer = heads["offer"](states)[real]
    return functional.cross_entropy(
        kind, labels, label_smoothing=SMOOTHING
    ) + 3 * functional.binary_cross_entropy_with_logits(offer, offered[real[..., 0]].float())


def _export(model: Any, path: Path) -> None:
    with TemporaryDirectory() as folder:
        full = Path(folder) / "full.onnx"
        torch.onnx.export(
            _states_only(model),
            (torch.tensor([[START, 10, 11, END]]),),
            full,
            input_names=["ids"],
            dynamic_axes={"ids": {1: "tokens"}},
            dynamo=False,
        )
        # Seven bits, because products of eight overflow on x86 processors without VNNI.
        quantize_dynamic(
            full, path, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True
        )


def _states_only(model: Any) -> Any:
    """One line has no padding, so the layers need no mask."""
    return torch.nn.Sequential(model.embeddings, *model.encoder.layer).eval()
