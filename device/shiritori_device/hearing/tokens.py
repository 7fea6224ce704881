"""The part of Whisper's vocabulary that writes Japanese."""

import json
import re
from pathlib import Path

from tokenizers import Tokenizer, decoders, models, pre_tokenizers

END_OF_TEXT = "<|endoftext|>"
# CTranslate2 scores only ordinary tokens, so the end of the text gets an ordinary twin.
END_OF_WORD = "<|endofword|>"
PROMPT = ("<|startoftranscript|>", "<|ja|>", "<|transcribe|>", "<|notimestamps|>")

# A token may hold only some of a character's bytes, and then decodes to U+FFFD.
_JAPANESE = re.compile("[ぁ-ゖァ-ヺー一-鿿々、\ufffd]+")
_KANA = re.compile("[ぁ-ゖァ-ヺー]+")
# A few kana have no token of their own: these are their first two bytes, or their last.
_KANA_PIECES = re.compile("ã[ģĤĥ]|[¡-¬®-¿Ģ-Ń]")
_BYTES = decoders.ByteLevel()


def text_of(tokens: list[str]) -> str:
    return str(_BYTES.decode(tokens))


def is_kana(token: str) -> bool:
    return bool(_KANA.fullmatch(text_of([token])) or _KANA_PIECES.fullmatch(token))


def japanese_tokens(vocabulary: list[str]) -> dict[str, int]:
    """Each token to keep, in order, with its place in the full vocabulary."""
    end, last = vocabulary.index(END_OF_TEXT), vocabulary.index(PROMPT[-1])
    written = {
        token: place
        for place, token in enumerate(vocabulary[:end])
        if _JAPANESE.fullmatch(text_of([token])) and not "ê" <= token[0] <= "í"  # Hangul
    }
    special = {vocabulary[place]: place for place in range(end, last + 1)}
    return written | {END_OF_WORD: end} | special


def tokenizer_for(ids: dict[str, int], definition: Path) -> Tokenizer:
    """Spells Japanese as Whisper's own tokenizer does, without the other languages' 20 MB."""
    merges = (merge.split() for merge in json.loads(definition.read_bytes())["model"]["merges"])
    kept = [(left, right) for left, right in merges if ids.keys() >= {left, right, left + right}]
    tokenizer = Tokenizer(models.BPE(ids, kept))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    return tokenizer
