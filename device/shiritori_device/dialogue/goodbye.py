"""Closing a session."""

from collections.abc import Callable

from shiritori_core.records.sessions import Ending
from shiritori_core.words.avoid import is_avoided
from shiritori_core.words.themes import is_unsuitable
from shiritori_device.dialogue.calls import alert
from shiritori_device.dialogue.draft import Draft
from shiritori_device.language.speech import Ruby
from shiritori_device.language.wording import sounds_like_blame

RECALLED_WORDS = 3


def closing(ending: Ending) -> Callable[[Draft], None]:
    def close(draft: Draft) -> None:
        state = draft.state
        state.ending = ending
        state.answer = state.checkpoint = None
        draft.say(f"close_{ending}")
        if ending in ("no_answer", "error"):
            alert(draft, "no_answer" if ending == "no_answer" else "help")
        elif ending != "declined":
            _recall_words(draft)
            draft.say("thanks")

    return close


def _recall_words(draft: Draft) -> None:
    state = draft.state
    words = [
        Ruby(*names)
        for names in dict.fromkeys((word.written, word.reading) for word in state.own_words)
        if not (
            is_unsuitable(*names) or sounds_like_blame(*names) or is_avoided(state.avoid, *names)
        )
    ]
    chosen = draft.random.sample(words, min(len(words), RECALLED_WORDS))
    if chosen:
        listed = tuple(part for word in chosen for part in ("、", word))[1:]
        draft.say("recall_words" if len(chosen) > 1 else "recall_word", words=listed)
