"""Random play through the real dialogue and recorder, against a listener's own notes of it."""

import csv
import re
from dataclasses import dataclass, replace
from io import StringIO
from random import Random

import pytest

from shiritori_core.records.database import new_id
from shiritori_dashboard.residents.reports.paragraph import paragraph
from shiritori_dashboard.sessions.care_note import care_note
from shiritori_dashboard.sessions.measures.comparison import compare
from shiritori_dashboard.sessions.measures.visits import session_visits
from shiritori_dashboard.sessions.turns import reviewed_turns
from shiritori_device.dialogue.events import Amend, Cue
from shiritori_device.dialogue.state import Phase, Player
from shiritori_device.language.speech import Ruby
from shiritori_device.table.recorder import Recorder
from shiritori_device.table.store import Store
from support.played import A_MORNING, JAPAN, MAY, add_resident
from support.simulation import Game

COLUMNS = {"riddles": "なぞなぞで答えた数", "proverbs": "ことわざで答えた数"}
DEEDS = "right right right tap wrong wrong_tap hint silence pass undo undo credit call"


@dataclass(frozen=True)
class Note:
    question: str
    player: int | None
    is_right: bool
    was_hinted: bool
    was_told: bool
    tapped: bool


class Listener:
    """Knows only what was done, and what the table said aloud."""

    def __init__(self, game, random):
        self.game, self.random = game, random
        self.notes, self.hinted, self.told = [], set(), set()

    def act(self):
        game, deed = self.game, self.random.choice(DEEDS.split())
        if game.phase is not Phase.LISTENING:
            return game.send(Cue.RESUME) if game.state.alert else game.type("はい")
        answer = game.state.play.puzzle.answer.reading
        wrong = next(word.reading for word in game.choices if word.reading != answer)
        player = None if game.state.is_shared_turn else game.state.position
        is_right, tapped = deed in ("right", "tap"), deed.endswith("tap")
        if is_right or deed.startswith("wrong"):
            helps = answer in self.hinted, answer in self.told
            self.notes.append(Note(answer, player, is_right, *helps, tapped))
            said = answer if is_right else wrong if tapped else "冷蔵庫"
            game.tap(said) if tapped else game.speak(said)
        elif deed == "undo" and game.send(Cue.UNDO).effects:
            self.forget(self.notes.pop(), answer)
        elif deed == "credit":
            other = self.random.randrange(len(game.state.players))
            if any(isinstance(each, Amend) for each in game.send(Cue.CREDIT, value=other).effects):
                self.notes[-1] = replace(self.notes[-1], player=other)
        elif deed == "silence":
            game.silence()
        elif deed != "undo":
            game.speak({"hint": "ヒント", "pass": "パス", "call": "助けて"}[deed])
        if not is_right and game.said:
            self.listen(answer)
        return game

    def forget(self, note, withdrawn):
        if note.question != withdrawn:
            self.hinted.discard(withdrawn)
            self.told.discard(withdrawn)

    def listen(self, answer):
        puzzle = self.game.state.play.puzzle
        parts = [part for sentence in self.game.said.speech for part in sentence]
        if any(isinstance(part, Ruby) and part.reading == answer for part in parts):
            self.told.add(answer)
            self.hinted.add(answer)
        elif puzzle and re.search("『|ヒント|たとえば", self.game.text):
            self.hinted.add(puzzle.answer.reading)


@pytest.mark.parametrize("seed", range(12))
async def test_each_turn_is_filed_truly_and_every_record_agrees(seed, settings, db, app, client):
    random = Random(seed)
    activity, kind = list(COLUMNS)[seed % 2], "turns" if seed % 3 else "solo"
    names = ["一郎", "花子", "梅"][: 3 if kind == "turns" else 1]
    residents = [add_resident(db, f"山田 {name}", consent="given") for name in names]
    players = tuple(Player(each.id, each.name) for each in residents)
    game = Game(seed, "animals", activity=activity, kind=kind, players=players, minutes=60)
    store, session_id = Store(settings.database), new_id()
    recorder, listener = Recorder(store, session_id, "table", A_MORNING), Listener(game, random)
    for _ in range(40):
        if game.phase is not Phase.FINISHED:
            await recorder.commit(listener.act().state, game.effects)
    await recorder.commit(game.send(Cue.STOP).state, game.effects)
    await store.close()

    rows = [row for row in reviewed_turns(db, session_id) if row.is_answer and not row.retracted]
    assert len(rows) == len(listener.notes) > 3
    for row, note in zip(rows, listener.notes, strict=True):
        assert (row.posed.reading, row.position, row.is_word) == (
            note.question, note.player, note.is_right
        )  # fmt: skip
        assert (row.recorded.via == "touch") == note.tapped
        if note.is_right:
            level = row.recorded.hint_level
            assert (level >= 2, level == 4) == (note.was_hinted, note.was_told)

    text = client.get("/sessions/export.csv").data.decode("utf-8-sig")
    export = {row["氏名"]: row for row in csv.DictReader(StringIO(text))}
    visits = {visit.resident_id: visit for visit in session_visits(db, session_id)}
    for position, resident in enumerate(residents):
        own = [note for note in listener.notes if note.player == position and note.is_right]
        answered = sum(not note.was_told for note in own)
        assert int(export[resident.name][COLUMNS[activity]] or 0) == answered
        with app.test_request_context():
            note = care_note(db, visits[resident.id], JAPAN)
            report = paragraph(compare(db, resident, MAY, MAY.last))
        counted = re.search(r"(\d+)(?:問に|句の続きを)(?:、ヒントなしで)?答え", note)
        assert (int(counted[1]) if counted else 0) == answered, note
        words = [row.recorded for row in rows if row.position == position and row.is_word]
        unaided = sum(word.hint_level == 0 and word.via != "touch" for word in words)
        assert not unaided or re.search(f"{unaided}回(?:とも)?、ヒントなしで", report), report
