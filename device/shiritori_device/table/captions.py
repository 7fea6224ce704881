"""Cuts a reply into captions that are short enough to take in at a glance."""

from shiritori_core.protocol.live import Caption, ShownText, ShownWord
from shiritori_device.dialogue.events import Say
from shiritori_device.language.speech import Ruby, Sentence, Speech, caption

LONGEST = 26  # letters, which fill two lines. A longer sentence stands alone.


def captions_of(said: Say, own: ShownWord | None, clue: Sentence) -> list[Caption]:
    """`own` is shown until the table names a word of its own. The `clue` has its own place."""
    speech = said.speech
    if words := caption((clue,)).strip("。"):
        giving = (at for at, sentence in enumerate(speech) if words in caption((sentence,)))
        speech = speech[: next(giving, None)]
    moment = 0
    if own:
        moment = max(_first_with(said.word, speech), _first_with(own.reading, speech) + 1)
    return [
        *(Caption(text=text, word=own) for text in _grouped(speech[:moment])),
        *(Caption(text=text) for text in _grouped(speech[moment:])),
    ]


def shown_text(sentence: Sentence) -> ShownText:
    return [part if isinstance(part, str) else (part.written, part.reading) for part in sentence]


def _first_with(reading: str | None, speech: Speech) -> int:
    for at, sentence in enumerate(speech):
        if any(isinstance(part, Ruby) and part.reading == reading for part in sentence):
            return at
    return 0


def _grouped(speech: Speech) -> list[ShownText]:
    """From the end, because the last caption stays up and so should be the fullest."""
    groups: list[Sentence] = []
    for sentence in reversed(speech):
        if groups and len(caption((sentence, groups[0]))) <= LONGEST:
            groups[0] = sentence + groups[0]
        else:
            groups.insert(0, sentence)
    return list(map(shown_text, groups))
