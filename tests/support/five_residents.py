"""Five kinds of resident play ten sessions each through the real dialogue.

`python -m support.five_residents FOLDER` prints their reports there under neutral names, for a
reader to match, and writes the key to standard output.
"""

import shutil
import subprocess
import sys
import threading
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from shiritori_core.records.database import open_database
from shiritori_core.settings import Settings
from shiritori_core.words import kana
from shiritori_core.words.rules import next_kana, starts_with
from shiritori_core.words.themes import builtin_themes, plain_words
from shiritori_dashboard.app import create_app
from shiritori_dashboard.commands.serve import listen
from shiritori_device.dialogue import hints
from shiritori_device.dialogue.state import Phase, Player
from support.dashboard import ADMIN, add_staff, sign_in
from support.played import A_MORNING, IN_MAY, add_resident, add_session
from support.simulation import YES, Game

WARM_UPS = ("riddles", "gathering", "proverbs")
REPLIES = {Phase.GAME_OVER: "今日はここまで", Phase.CLARIFYING: "いいえ"}
SEARCHES = ("あの、ほら、あれ", "なんだっけ、ここまで出てるんだけど", "ほら、あれよ、あれ")


@dataclass(frozen=True)
class Kind:
    knows: float  # the chance that a word comes with no hint
    seconds: float
    misses: tuple[str, ...]  # what they do when it doesn't
    takes_hints: float = 0.9  # the chance that a hint brings the word
    in_a_breath: int = 1  # words of 言葉集め


KINDS = {
    "sharp": Kind(0.97, 2.5, ("silence",), in_a_breath=3),
    "slow but right": Kind(0.95, 14, ("silence",)),
    "word-finding trouble": Kind(0.45, 7, ("search", "search", "search", "near"), 0.7),
    "repeating": Kind(0.55, 4, ("repeat", "repeat", "repeat", "stray"), 0.6),
    "severe": Kind(0.08, 12, ("silence", "silence", "silence", "pass"), 0.2),
}


def _right_words(game):
    state = game.state
    if hinted := hints.hinted_in(state):
        return [hinted]
    if puzzle := getattr(state.play, "puzzle", None):
        return [puzzle.answer]
    used = {each.reading for each in game.snapshot.words}
    wanted = game.world.wanted(state)
    words = plain_words() if wanted else builtin_themes()["animals"].words
    return [
        word
        for word in words
        if word.playable and word.familiarity > 3 and word.reading not in used
        if not wanted or (starts_with(word.reading, wanted) and next_kana(word.reading) != "ん")
    ]


def _take_turn(game, kind, random):
    state, right = game.state, _right_words(game)
    delay = min(19, kind.seconds * random.lognormvariate(0, 0.25))
    chance = kind.takes_hints if hints.hinted_in(state) else kind.knows
    if right and random.random() < chance:
        count = min(len(right), kind.in_a_breath if state.activity == "gathering" else 1)
        return game.speak("、".join(word.written for word in random.sample(right, count)), delay)
    miss = random.choice(kind.misses)
    if miss == "search":
        start = right[0].reading[0] if right else "あ"
        return game.speak(random.choice([*SEARCHES, *[f"{start}、{start}"] * 2]), delay)
    if miss == "near" and right and len(morae := kana.morae(right[0].reading)) > 3:
        return game.speak("".join([*morae[:-2], "ち", morae[-1]]), delay)
    if miss == "repeat" and state.own_words:
        fitting = [
            w for w in state.own_words if w.reading.startswith(game.world.wanted(state) or "")
        ]
        return game.speak(random.choice(fitting or state.own_words[-3:]).written, delay)
    if miss == "stray":
        return game.speak(random.choice(["電車", "机", "帽子"]), delay)
    return game.speak("パス", delay) if miss == "pass" else game.silence()


def play_ten_sessions(db, resident, kind, seed=0):
    random, level = Random(seed), Player().level
    for number in range(10):
        plan = {"activity": WARM_UPS[number % 3], "next_activity": "shiritori", "programme": True}
        players = (Player(resident.id, level=level),)
        game = Game(random.getrandbits(32), players=players, gathering_theme="animals", **plan)
        while game.phase is not Phase.FINISHED:
            if game.phase is Phase.LISTENING:
                _take_turn(game, kind, random)
            else:
                assert game.phase is not Phase.ALERT, "staff were called"
                game.speak(REPLIES.get(game.phase, YES))
        level, ended = game.state.player.level, {"ending": game.state.ending}
        started = A_MORNING + timedelta(3 * number - 12)
        details = {"theme_id": "none", "theme_name": "", "seconds": game.state.elapsed, **ended}
        add_session(db, [resident], game.turns, started, activity="programme", **details)


def print_reports(folder, home):
    settings = Settings(home=home)
    db = open_database(settings.database)
    add_staff(db, ADMIN, admin=True)
    server = listen(create_app(settings), "127.0.0.1", 0)
    threading.Thread(target=server.run, daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=f"http://127.0.0.1:{server.effective_port}")
        sign_in(page)
        for letter, name in zip("ABCDE", Random().sample(list(KINDS), len(KINDS)), strict=True):
            resident = add_resident(db, letter)
            play_ten_sessions(db, resident, KINDS[name])
            page.goto(f"/reports/{resident.id}?{IN_MAY}")
            command = ["pdftoppm", "-png", "-singlefile", "-r", "100", "-", folder / letter]
            subprocess.run(command, input=page.pdf(prefer_css_page_size=True), check=True)
            print(letter, name, flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        print_reports(Path(sys.argv[1]), Path(home))
