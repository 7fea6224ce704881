"""Sessions written out for a reader: what was said or done, the reply, and the rows recorded.

The first line of each file in `tests/transcripts` is a `StartRequest`, and each `>` line an event.
`python -m support.transcripts` writes the rest again: read the difference before you commit it.
"""

import re
from datetime import date
from pathlib import Path

from shiritori_core.protocol.live import StartRequest
from shiritori_device.dialogue.events import Amend, Cue, RaiseAlert, Record
from shiritori_device.table.setup import new_state
from support.simulation import Game, default_world

TRANSCRIPTS = sorted((Path(__file__).parents[1] / "transcripts").glob("*.txt"))
TODAY = date(2027, 2, 3)


def played(transcript):
    request, *lines = transcript.splitlines()
    game = Game()
    game.state = new_state(None, StartRequest.model_validate_json(request), game.world, 1, TODAY)
    written = [request, *_outcome(game.send(Cue.START))]
    for line in (line[2:] for line in lines if line.startswith("> ")):
        written += [f"> {_act(game, line)}", *_outcome(game)]
    return "\n".join(written) + "\n"


def _act(game, line):
    """A deed is in brackets, and is followed by the word that it came to."""
    deed = re.match(r"\((.+?)\)", line)
    if not deed:
        game.speak(line)
        return line
    if deed[1] == "silence":
        game.silence()
    elif deed[1].startswith("staff: "):
        game.send(Cue(deed[1].removeprefix("staff: ")))
    else:
        question = game.activity.expectation(game.state, default_world()).question
        is_wanted = "wrong" not in deed[1]
        word = next(
            word
            for word in game.choices
            if question is None or bool(question.named(word.reading)) == is_wanted
        )
        said = {
            "gropes": f"{word.reading[0]}、{word.reading[0]}",
            "slips": word.reading[:-1] + "ぺ",
        }
        said = said.get(deed[1], word.written)
        game.tap(word.reading) if deed[1].startswith("taps") else game.speak(said)
        return f"{deed[0]} {said}"
    return deed[0]


def _outcome(game):
    if game.text:
        yield game.text
    for effect in game.effects:
        match effect:
            case Record(turn) if turn.speaker == "resident":
                facts = (turn.kind, turn.heard, turn.verdict, turn.via)
                seat = "anyone" if turn.position is None else f"seat {turn.position}"
                yield f"    {seat}: {' '.join(filter(None, facts))}, help {turn.hint_level}"
            case Amend(seq, kind):
                yield f"    row {seq}: {kind}"
            case RaiseAlert(reason, _, urgency):
                yield f"    for staff: {urgency}, {reason}, {effect.source}"


if __name__ == "__main__":
    for path in TRANSCRIPTS:
        path.write_text(played(path.read_text("utf-8")), "utf-8")
