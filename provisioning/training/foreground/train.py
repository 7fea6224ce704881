"""Trains the network that tells a voice at the table from the talk behind it.

    cd provisioning && python -m training.foreground.train WORDS ASTERISK

WORDS is a folder of single words in .ogg files. ASTERISK is /usr/share/asterisk, with Debian's
asterisk-core-sounds-{en,es,fr,it,ru}-g722 and asterisk-moh-opsound-g722 installed.
"""

import hashlib
import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file

from shiritori_device.audio import RATE
from shiritori_device.hearing.audio import read_audio
from shiritori_device.sound.foreground import WEIGHTS
from training.asterisk import music_files, prompt_files, read_g722
from training.foreground.scenes import Sources, scene, trimmed

SCENES = 900
STEPS = 3000
BATCH = 32
CROP = 240  # windows
WIDTH = 80


def new_network(inputs: int) -> torch.nn.ModuleDict:
    return torch.nn.ModuleDict(
        {
            "dense": torch.nn.Linear(inputs, WIDTH),
            "memory": torch.nn.LSTM(WIDTH, WIDTH, batch_first=True),
            "verdict": torch.nn.Linear(WIDTH, 1),
        }
    )


def read_sources(words: Path, asterisk: Path) -> tuple[Sources, dict[str, str]]:
    """Also returns a hash of each kind of input."""
    files = {
        "words": sorted(words.glob("*.ogg")),
        "prompts": prompt_files(asterisk),
        "music": music_files(asterisk),
    }
    hashes = {
        f"{kind}_sha256": hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()
        for kind, paths in files.items()
    }
    said = [trimmed(read_g722(path)) for path in files["prompts"] if path.stat().st_size]
    sources = Sources(
        words=[trimmed(read_audio(path)) for path in files["words"]],
        short_prompts=[sound for sound in said if len(sound) < 1.5 * RATE],
        sentences=[sound for sound in said if len(sound) >= 1.5 * RATE],
        music=[read_g722(path) for path in files["music"]],
    )
    return sources, hashes


def trained(inputs: torch.Tensor, speaking: torch.Tensor) -> torch.nn.ModuleDict:
    torch.manual_seed(0)
    network = new_network(inputs.shape[-1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 6e-3, total_steps=STEPS, pct_start=0.1
    )
    losses = []
    for step in range(1, STEPS + 1):
        scenes = torch.randint(len(inputs), (BATCH, 1))
        windows = torch.randint(inputs.shape[1] - CROP, (BATCH, 1)) + torch.arange(CROP)
        remembered, _ = network["memory"](network["dense"](inputs[scenes, windows].float()).relu())
        logits = network["verdict"](remembered)[..., 0]
        loss = torch.nn.functional.binary_cross_entropy_with_logits(
            logits, speaking[scenes, windows]
        )
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 250 == 0:
            print(f"step {step}: loss {np.mean(losses[-250:]):.4f}", flush=True)
    return network


def main(words: Path, asterisk: Path) -> None:
    torch.set_num_threads(1)
    sources, hashes = read_sources(words, asterisk)
    made = (scene(sources, np.random.default_rng(seed)) for seed in range(SCENES))
    inputs, speaking = zip(*((x.astype(np.float16), y) for x, y in made), strict=True)
    network = trained(torch.from_numpy(np.stack(inputs)), torch.from_numpy(np.stack(speaking)))
    save_file(network.state_dict(), WEIGHTS, hashes)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
