"""A session's state as it is stored, and as release 0.1.0 stored it."""

import json
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from shiritori_device.activities.catalogue import ACTIVITIES
from shiritori_device.dialogue.state import HeldAnswer, State


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def dump_state(state: State) -> str:
    checkpoint = state.checkpoint
    kept = replace(
        state,
        answer=state.answer and _word_alone(state.answer),
        checkpoint=checkpoint and replace(checkpoint, answer=_word_alone(checkpoint.answer)),
    )
    return _adapter(State).dump_json(kept).decode()


def _word_alone(answer: HeldAnswer) -> HeldAnswer:
    """Whatever else a resident said never reaches the disk this way."""
    said = answer.utterance
    word = said.text if said.readings and not said.intent else ""
    return replace(answer, utterance=replace(said, text=word, said="", about=""))


def load_state(saved: str) -> State:
    """Raises ValueError if it is damaged."""
    try:
        fields = json.loads(saved)
        state: State = _adapter(State).validate_python(
            fields if "activity" in fields else _from_first_release(fields)
        )
        kind: Any = ACTIVITIES[state.activity].play_type | None
        play = _adapter(kind).validate_python
    except (KeyError, TypeError) as error:
        raise ValueError("the saved game is damaged") from error
    checkpoint = state.checkpoint and replace(state.checkpoint, play=play(state.checkpoint.play))
    return replace(state, play=play(state.play), checkpoint=checkpoint)


def _from_first_release(old: dict[str, Any]) -> dict[str, Any]:
    """It had shiritori's fields among the session's."""
    game = {name: old[name] for name in ("chain", "wanted", "last_dry_at", "loser")}
    game |= {"any_word": old["progress"]["any_word"], "theme_id": old["theme_id"]}
    if checkpoint := old["checkpoint"]:
        length = checkpoint["chain_length"]
        since = len(old["chain"]) - length
        before = {
            "chain": old["chain"][:length],
            "wanted": checkpoint["wanted"],
            "any_word": checkpoint["progress"]["any_word"],
            "loser": None,
        }
        checkpoint |= {
            "play": game | before,
            "own_words": len(old["own_words"]) - bool(since),
        }
    return old | {
        "history": {"openers": old["recent_openers"]},
        "play": game if old["game"] else None,
    }
