"""Seeded games of every sort, written out event by event, to show when the dialogue changes.

`python -m support.replays` records them again, and `python -m support.replays SEED` prints one.
"""

import sys
from dataclasses import asdict, replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from random import Random

from shiritori_core.words.rules import HouseRules, starts_with
from shiritori_core.words.themes import plain_words
from shiritori_device.activities.programme import WARM_UPS
from shiritori_device.dialogue.events import Amend, Ask, Cue, Event, RaiseAlert, Record, Say, Wait
from shiritori_device.dialogue.state import Player
from shiritori_device.dialogue.step import step
from shiritori_device.language.speech import caption
from shiritori_device.language.utterance import Intent, Outcome, Utterance
from shiritori_device.table.reply import reply_of
from support.simulation import Game, default_world

RECORDED = Path(__file__).parents[1] / "fixtures/replays.txt"
GAMES, EVENTS = 300, 50
THEMES = (None, "none", "food", "animals", "fruit", "birds", "winter")
COMMANDS = "yes yes yes no once_more repeat hint hint pass slower louder undo challenge continue"
COMMANDS += " harder easier no_hints new_theme bored sadness need_meal ask_count ask_word"
CALLS = "toilet pain unwell home help despair"
STAFF = (
    "pause resume resume answered skip correct credit volume take_back restart fault touching theme"
)
PLANS = (
    *[{}] * 4,
    *({"activity": each} for each in WARM_UPS),
    *({"activity": each, "next_activity": "shiritori", "programme": True} for each in WARM_UPS),
)
TURN_FIELDS = (
    "seq game speaker kind wanted elapsed level position heard reading confidence verdict accepted"
    " hint_level answer_seconds via"
)


@cache
def _starting(wanted):
    return [word for word in plain_words()[:900] if starts_with(word.reading, wanted or "")]


def _word(random, wanted):
    return random.choice(_starting(wanted) or plain_words())


def _utterance(random, reply):
    reading = _word(random, reply.next if random.random() < 0.85 else "").reading
    as_noun = (reading,) if random.random() < 0.15 else ()
    command, call = (Intent(random.choice(names.split())) for names in (COMMANDS, CALLS))
    weighted = {
        Utterance(Outcome.WORD, (reading,), text=reading, confidence=0.97): 40,
        Utterance(Outcome.WORD, (reading + "ん",), text=reading + "ん"): 3,
        Utterance(Outcome.WORD, (reply.word or reading,)): 3,
        Utterance(Outcome.WORD, ("らぺぬそ",), known=False, text="螺辺"): 2,
        Utterance(Outcome.WORD, ("どうぶつ",), text="動物"): 1,
        Utterance(Outcome.CONFIRM, (reading,), text=reading, confidence=0.5): 8,
        Utterance(Outcome.AGAIN, confidence=0): 4,
        Utterance(Outcome.NONE, text="いい天気ですね"): 4,
        Utterance(Outcome.NONE, intent=Intent.THINKING, text="えーと"): 3,
        Utterance(Outcome.COMMAND, as_noun, intent=command): 25,
        Utterance(Outcome.COMMAND, (reading,), intent=Intent.FINISH): 0.7,
        Utterance(Outcome.HELP, as_noun, intent=call): 3,
        Utterance(Outcome.HELP, ("かえる",), intent=Intent.HOME, text="かえる"): 1,
    }
    return random.choices(list(weighted), list(weighted.values()))[0]


def _event(random, game, silent):
    at, roll = game.state.clock + random.uniform(1, 20), random.random()
    reply = reply_of(game.state, game.world, game.said)
    if reply.state in ("alert", "paused") and roll < 0.6:
        return Event(at, Cue.RESUME)
    if reply.state in ("greeting", "confirming", "game_over") and roll < 0.5:
        return Event(at, utterance=Utterance(Outcome.COMMAND, intent=Intent.YES))
    if random.random() < silent:
        return Event(at, Cue.SILENCE)
    if roll < 0.88:
        prompt = game.state.prompt - (random.random() < 0.03)
        via, delay = random.choice([("voice", 4), ("voice", 2), ("voice", -3), ("typed", None)])
        return Event(at, None, prompt, _utterance(random, reply), via, delay)
    cue = Cue.STOP if roll > 0.998 else Cue(random.choice(STAFF.split()))
    corrected = Utterance(Outcome.WORD, (_word(random, "").reading,))
    value = {Cue.THEME: "food", Cue.CREDIT: random.randrange(3), Cue.VOLUME: 0.5}.get(cue, "")
    return Event(at, cue, utterance=corrected if cue is Cue.CORRECT else None, value=value)


def _advised(game, event):
    while (effects := step(game.state, event, game.world)[1]) and isinstance(effects[0], Ask):
        question = effects[0].question
        random = Random(f"{event.at}{type(question).__name__}")
        advice = {
            "WhichWord": _word(random, getattr(question, "wanted", "")),
            "WhichReading": "らくだ",
            "IsInTheme": random.random() < 0.5,
        }.get(type(question).__name__)
        event = replace(event, advice={**event.advice, question: advice})
    return event


def _line(effect):
    match effect:
        case Say(speech, style):
            return f"say {caption(speech)} {style.speed} {style.volume}"
        case Wait(seconds):
            return f"wait {seconds:g}"
        case Record(turn):
            return "record " + " ".join(str(asdict(turn)[name]) for name in TURN_FIELDS.split())
        case Amend(seq, kind, position):
            return f"amend {seq} {kind} {position}"
        case RaiseAlert(reason, resident_id, urgency):
            return f"{urgency} {reason} {resident_id}"
    return type(effect).__name__


def replay(seed):
    random = Random(seed)
    kind = random.choice(["solo", "solo", "together", "turns"])
    players = tuple(Player(name, f"{name}さん") for name in ("A" if kind == "solo" else "ABC"))
    customs = [random.random() < 0.15 for _ in range(4)]
    game = Game(
        seed,
        random.choice(THEMES),
        replace(default_world(), advised=random.random() < 0.2),
        kind=kind,
        players=players,
        mode=random.choice(["gentle", "gentle", "classic"]),
        rules=HouseRules(*customs, length=random.choice([None] * 6 + [3])),
        minutes=random.choice([3, 10, 10]),
        **random.choice(PLANS),
    )
    silent = random.choice([0.05, 0.15, 0.15, 0.8])
    lines = []
    for _ in range(EVENTS):
        event = _advised(game, _event(random, game, silent))
        reply = reply_of(game.take(event).state, game.world, game.said)
        shown = (reply.state, reply.verdict, reply.word, reply.next, reply.alert, reply.over)
        lines += [f"> {event.cue or event.utterance.intent or event.utterance.text}"]
        lines += [*map(_line, game.effects), " ".join(map(str, shown))]
    return "\n".join(lines)


def digests():
    return [f"{seed} {sha256(replay(seed).encode()).hexdigest()[:12]}" for seed in range(GAMES)]


if __name__ == "__main__":
    if sys.argv[1:]:
        print(*map(replay, map(int, sys.argv[1:])), sep="\n")
    else:
        RECORDED.write_text("\n".join(digests()) + "\n")
