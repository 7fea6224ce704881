"""PYTHONPATH=provisioning python -m training.meaning, with the `training` extra installed."""

import json
from pathlib import Path

import click

from shiritori_device.language.meaning.classifier import WEIGHTS
from shiritori_device.language.meaning.labels import LABELS
from training.meaning import corpus

RECORD_FILE = "inputs.json"


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["ngrams", "encoder"]))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=WEIGHTS)
@click.option("--go-on", is_flag=True, help="Train the encoder further, rather than afresh.")
def main(parts: tuple[str, ...], out: Path, go_on: bool) -> None:
    """Trains both parts of the classifier, or the one named."""
    lines = [line for line in corpus.read_lines() if not line.is_held_out]
    inputs = {"labels": LABELS, "lines": len(lines), "sha256": corpus.hashes()}
    out.mkdir(parents=True, exist_ok=True)
    path = out / RECORD_FILE
    runs = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    if not parts or "ngrams" in parts:
        from training.meaning import ngrams

        ngrams.train(lines, out)
        runs["ngrams"] = [inputs]
    if not parts or "encoder" in parts:
        from training.meaning import encoder

        earlier = runs.get("encoder", []) if go_on else []
        encoder.train(lines, out, len(earlier))
        runs["encoder"] = [*earlier, {"base": encoder.BASE, **inputs}]
    path.write_text(json.dumps(runs, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
