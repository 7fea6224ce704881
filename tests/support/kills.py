"""Plays `shiritori play --json` as fast as it answers, kills it, and checks what it kept."""

import json
import os
import random
import sqlite3
import subprocess
import threading
import time
from collections import Counter, defaultdict
from contextlib import closing, suppress

from shiritori_core.records.database import read_only
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.rules import next_kana
from shiritori_device.activities.shiritori.game import game_of
from shiritori_device.table.saved_game import load_state
from support.appliance import SHIRITORI

# The exercises are soon over, so they are killed sooner.
LONGEST_PLAY_SECONDS = {
    "shiritori": 0.25, "riddles": 0.01, "proverbs": 0.01, "gathering": 0.01, "programme": 0.05,
}  # fmt: skip
TALK, SHARE_OF_TALK = "今日は孫が来るのよ", 0.15
EVERY_NTH_IN_START_UP = 4
STUCK_SECONDS = 600


class KillTrial:
    def __init__(self, home, seed, activities=("shiritori",)):
        self.activities, self.activity = activities, activities[0]
        self.home, self.random = home, random.Random(seed)
        self.said = []  # the resident's words that got a reply
        self.announced = []  # the device's words
        self.in_flight = None
        self.counts = Counter()
        self.start_up_seconds = 1.0
        self.words = defaultdict(list)
        for reading in sorted({entry.reading for entry in load_lexicon() if entry.common}):
            if len(reading) > 3 and next_kana(reading) != "ん":
                self.words[reading[0]].append(reading)

    def run(self, kills):
        """So many kills of a resumed game. Timing decides how many new games are killed too."""
        while (done := self.counts["kills"]) < kills:
            self.activity = self.activities[done * len(self.activities) // kills]
            self._play(in_start_up=(done + 1) % EVERY_NTH_IN_START_UP == 0)
            self._check()
            assert self.counts["kills of a new game"] <= kills, "no game is left to resume"
        with self._start() as play:  # the last kill must be survivable too
            self._greeting(json.loads(play.stdout.readline()))
        self.counts["answers"] = len(self.said)
        return self.counts

    def _start(self):
        saved = self._rows("select state from contexts where state is not null")
        state = load_state(saved[-1][0]) if saved else None
        under_way = state and ("programme" if state.programme else state.activity)
        self.resuming = under_way == self.activity
        is_a_chain = self.resuming and self.activity == "shiritori"
        self.wanted = self._wanted(game_of(state)) if is_a_chain else None
        theme = "none" if self.activity == "shiritori" else "food"
        afresh = ["--activity", self.activity, "--theme", theme, "--seed", "1"]
        options = ["--resume"] if self.resuming else afresh
        return subprocess.Popen(
            [SHIRITORI, "play", "--json", *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            env=os.environ | {"SHIRITORI_HOME": str(self.home)},
        )

    def _wanted(self, game):
        words = self._rows("select reading from turns where accepted order by rowid")
        if not words:
            return None
        [last_word] = words[-1]
        if game.last_dry_at == len(game.chain):  # the device had no word, and changed kana
            assert game.chain[-1].reading == last_word
            return game.wanted
        return next_kana(last_word)

    def _play(self, *, in_start_up):
        """Start-up lasts until the first word is judged, since that loads the dictionaries."""
        started, playing = time.monotonic(), False
        with self._start() as play, suppress(BrokenPipeError):
            if doomed := in_start_up and self.resuming:
                self._kill_within(play, self.start_up_seconds)
            if reply := _reply(play):
                self._greeting(reply)
            while reply and reply["over"] != "finished":
                play.stdin.write(f"{self._answer(reply)}\n".encode())
                if reply := _reply(play):
                    self.said += [self.in_flight] if reply["verdict"] else []
                    self.announced += [reply["word"]] if reply["word"] else []
                    self.counts[reply["activity"]] += bool(reply["verdict"])
                    self.counts["talk"] += reply["means"] == "talk"
                    playing |= bool(reply["verdict"])
                    if reply["state"] != "confirming":  # as for ギブアップ, which is also a pass
                        self.in_flight = None
                if playing and not doomed:
                    self.start_up_seconds, doomed = time.monotonic() - started, True
                    self._kill_within(play, LONGEST_PLAY_SECONDS[self.activity])
                if time.monotonic() - started > STUCK_SECONDS:
                    play.kill()
                    raise AssertionError(f"no word was ever judged: {reply}")
        if reply and play.returncode == 0:
            self.counts["finished"] += 1
            return
        self.counts["in start-up"] += not playing
        assert play.returncode == -9, f"it ended by itself, with status {play.returncode}"
        self.counts["kills" if self.resuming else "kills of a new game"] += 1

    def _greeting(self, reply):
        self.counts["resumed"] += self.resuming
        if reply["next"] and self.wanted:
            assert reply["next"] == self.wanted, f"resumed on {reply['next']}, not on {self.wanted}"

    def _kill_within(self, play, seconds):
        threading.Timer(self.random.uniform(0, seconds), play.kill).start()

    def _answer(self, reply):
        if reply["state"] != "listening":
            return "続ける" if reply["state"] == "alert" else "はい"
        if self.random.random() < SHARE_OF_TALK:
            return TALK
        unused = self.words[reply["next"] or self.random.choice("かさたなはま")]
        self.in_flight = unused.pop(self.random.randrange(len(unused))) if unused else None
        return self.in_flight or "パス"

    def _check(self):
        assert self._rows("pragma integrity_check") in ([], [("ok",)])
        assert not self._rows("pragma foreign_key_check")
        assert not list(self.home.glob("*.damaged.*"))
        turns = self._rows("select speaker, reading from turns order by rowid")
        kept = [reading for speaker, reading in turns if speaker == "resident" and reading]
        if self.in_flight:  # never answered, so it may be kept or not, but whole
            was_kept = kept == [*self.said, self.in_flight]
            self.counts["kept before the reply" if was_kept else "not yet kept"] += 1
            self.said += [self.in_flight] if was_kept else []
            self.in_flight = None
        lost, extra = Counter(self.said) - Counter(kept), Counter(kept) - Counter(self.said)
        assert kept == self.said, f"an answered turn was lost or doubled: {lost}, {extra}"
        played = iter(reading for speaker, reading in turns if speaker == "device")
        assert all(word in played for word in self.announced), "a word of the device's was lost"
        talk = self._rows("select 1 from turns where kind = 'talk'")
        kills = self.counts["kills"] + self.counts["kills of a new game"]
        assert len(talk) <= self.counts["talk"] + kills, "talk was doubled"
        assert not self._rows("select 1 from turns group by session_id having max(seq) != count(*)")

    def _rows(self, query):
        """Read-only, so that it is the product that has to recover the journal."""
        database = self.home / "shiritori.db"
        if not database.exists():
            return []
        with closing(read_only(database)) as connection:
            try:
                return connection.execute(query).fetchall()
            except sqlite3.OperationalError:
                assert not self.said  # killed before its tables were made
                return []


def _reply(play):
    line = play.stdout.readline()
    return json.loads(line) if line.endswith(b"\n") else None
