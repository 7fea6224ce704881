"""Where the Whisper model that writes down sentences lives, and how it gets there."""

import shutil
from pathlib import Path

from shiritori_core.errors import Refusal
from shiritori_core.settings import Settings

PROFILES = {"standard": "small", "light": "base"}
REVISIONS = {
    "base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "small": "973afd24965f72e36ca33b3055d56a652f456b4d",
}
SOURCE_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
MODEL_FILES = ("config.json", "model.bin", "tokenizer.json", "vocabulary.json")


def model_folder(settings: Settings) -> Path:
    return settings.models / f"whisper-{PROFILES[settings.hearing_profile]}-ja"


def missing_models(settings: Settings) -> list[str]:
    folder = model_folder(settings)
    return [] if all((folder / name).is_file() for name in MODEL_FILES) else [folder.name]


def require_models(settings: Settings) -> None:
    if missing := missing_models(settings):
        raise Refusal(
            f"Speech models are missing from {settings.models}: {', '.join(missing)}. "
            "Run `shiritori setup` with a network."
        )


def install_models(settings: Settings) -> None:
    """Fetches and converts what is missing. A model appears whole or not at all."""
    from filelock import FileLock

    if not missing_models(settings):
        return
    try:
        settings.models.mkdir(parents=True, exist_ok=True)
        with FileLock(settings.models / ".lock"):
            if missing_models(settings):
                _install(PROFILES[settings.hearing_profile], model_folder(settings))
    except OSError as error:
        raise Refusal(f"Cannot install the speech models in {settings.models}: {error}") from None


def _install(size: str, folder: Path) -> None:
    from safetensors import SafetensorError

    from shiritori_device.hearing.conversion import convert_whisper

    # The name is fixed, so that the next run reuses and then clears what a killed one left.
    workshop = folder.with_name(f".{folder.name}.partial")
    source, converted = workshop / "source", workshop / "converted"
    download(size, source)
    shutil.rmtree(converted, ignore_errors=True)
    try:
        convert_whisper(source, converted)
        shutil.rmtree(folder, ignore_errors=True)
        converted.rename(folder)
    except (SafetensorError, ValueError):
        raise Refusal(f"{folder.name} arrived damaged. Run `shiritori setup` again.") from None
    finally:
        shutil.rmtree(workshop)


def download(size: str, folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    repository = f"openai/whisper-{size}"
    try:
        for name in SOURCE_FILES:
            hf_hub_download(repository, name, revision=REVISIONS[size], local_dir=folder)
    except Exception as error:  # The hub's client lets its HTTP library's own errors through.
        cause = str(error).partition("\n")[0]
        raise Refusal(
            f"Cannot download {repository}. Check the network and the disk, and run "
            f"`shiritori setup` again. ({cause})"
        ) from None
