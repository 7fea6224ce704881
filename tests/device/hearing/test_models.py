"""Installing, with a Whisper of random weights that is small enough to convert in a moment."""

import json
import re
import shutil

import huggingface_hub
import numpy as np
import pytest
from safetensors.numpy import save_file

from shiritori_core.errors import Refusal
from shiritori_core.settings import Settings
from shiritori_device.hearing.models import install_models, missing_models, model_folder
from shiritori_device.hearing.recogniser import Recogniser
from shiritori_device.language.utterance import Expectation
from shiritori_device.speaking.synthesiser import synthesise

WIDTH = 16
TOKENS = 51865


def tiny_weights():
    shapes = {
        "encoder.conv1.weight": (WIDTH, 80, 3),
        "encoder.conv2.weight": (WIDTH, WIDTH, 3),
        "encoder.embed_positions.weight": (1500, WIDTH),
        "decoder.embed_positions.weight": (448, WIDTH),
        "decoder.embed_tokens.weight": (TOKENS, WIDTH),
    }
    for stack in ("encoder", "decoder"):
        layer = f"{stack}.layers.0"
        attentions = [f"{layer}.self_attn", f"{layer}.encoder_attn"]
        linears = [f"{name}.{part}_proj" for name in attentions for part in (*"qkv", "out")]
        for name in (*linears, f"{layer}.fc1", f"{layer}.fc2"):
            shapes[f"{name}.weight"] = (WIDTH, WIDTH)
        norms = [f"{name}_layer_norm" for name in (*attentions, f"{layer}.final")]
        for name in (*norms, f"{stack}.layer_norm"):
            shapes[f"{name}.weight"] = shapes[f"{name}.bias"] = (WIDTH,)
    random = np.random.default_rng(0)
    return {f"model.{name}": random.random(shape, np.float32) for name, shape in shapes.items()}


class Hub:
    def __init__(self, folder):
        self.folder = folder
        self.asked = []
        self.fails_at = None

    def download(self, repository, name, revision, local_dir):
        assert re.fullmatch("[0-9a-f]{40}", revision)
        self.asked.append(repository)
        local_dir.mkdir(parents=True, exist_ok=True)
        if (repository, name) == self.fails_at:
            raise ConnectionError("the line dropped\nand a long explanation")
        shutil.copy(self.folder / name, local_dir)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = Hub(tmp_path)
    sizes = {"vocab_size": TOKENS}
    for stack in ("encoder", "decoder"):
        sizes |= {f"{stack}_layers": 1, f"{stack}_attention_heads": 2}
    (tmp_path / "config.json").write_text(json.dumps(sizes))
    generation = {"lang_to_id": {"<|ja|>": 50266}, "alignment_heads": [[0, 0]]}
    (tmp_path / "generation_config.json").write_text(json.dumps(generation))
    shutil.copy(model_folder(Settings()) / "tokenizer.json", tmp_path)
    save_file(tiny_weights(), tmp_path / "model.safetensors")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", hub.download)
    return hub


@pytest.fixture
def empty(tmp_path):
    return Settings(models=tmp_path / "models")


@pytest.fixture
def light(tmp_path):
    return Settings(models=tmp_path / "models", hearing_profile="light")


def test_an_interrupted_download_leaves_no_model_and_the_next_run_finishes(hub, empty):
    hub.fails_at = ("openai/whisper-small", "model.safetensors")
    with pytest.raises(Refusal, match=r"openai/whisper-small.*the line dropped\)$"):
        install_models(empty)
    assert missing_models(empty) == ["whisper-small-ja"]
    assert not model_folder(empty).exists()

    hub.fails_at, hub.asked = None, []
    install_models(empty)
    assert set(hub.asked) == {"openai/whisper-small"}
    assert not list(empty.models.glob("*.partial"))

    hub.asked = []
    install_models(empty)
    assert hub.asked == []


def test_the_light_profile_fetches_base_alone_and_it_runs(hub, light):
    install_models(light)
    assert set(hub.asked) == {"openai/whisper-base"}
    recogniser, word = Recogniser(light), synthesise("さくら")
    assert recogniser.hear(word, Expectation()).utterance.readings == ("さくら",)
    assert "<|" not in recogniser.transcriber.transcript(word)


def test_a_spoilt_download_is_refused_and_not_kept(hub, light):
    (hub.folder / "model.safetensors").write_text("<html>Sign in to the guest network</html>")
    with pytest.raises(Refusal, match="damaged"):
        install_models(light)
    assert [path.name for path in light.models.iterdir() if path.is_dir()] == []


def test_missing_models_are_named_with_the_fix(empty):
    with pytest.raises(Refusal, match=r"whisper-small-ja.*shiritori setup"):
        Recogniser(empty)


def test_a_damaged_model_is_named_with_the_fix(hub, light):
    install_models(light)
    (model_folder(light) / "model.bin").write_bytes(b"\6\0\0\0")
    with pytest.raises(Refusal, match=r"whisper-base-ja is damaged.*shiritori setup"):
        Recogniser(light)
