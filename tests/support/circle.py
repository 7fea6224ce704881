"""Six simulated residents at one table. One never speaks, and one never stops."""

from itertools import pairwise
from random import Random

from shiritori_core.protocol.live import StartRequest
from shiritori_core.words.lexicon import load_lexicon
from shiritori_device.dialogue.events import Cue
from shiritori_device.dialogue.state import Phase
from shiritori_device.table.setup import new_state
from support.simulation import Game, default_world

SILENT, TALKER = 2, 4
KNOWS = 0.8  # the chance that an answer comes to any of the others
SECONDS_A_LETTER = 0.16  # of the table's speech, at its usual pace
STORIES = (
    "昔はよく、川で魚を釣ったもんだよ",
    "若いころは、ミシンで何でも縫ったわねえ",
    "子どものころは、お祭りで太鼓をたたいてね",
)


def seated(seed=0, today=None, **request):
    """A greeted session of six guests in named turns. Keywords are those of `StartRequest`."""
    game, request = Game(), StartRequest(players=[None] * 6, kind="turns", **request)
    game.state, game.turns = new_state(None, request, default_world(), seed, today), []
    return game.send(Cue.START)


class Circle:
    def __init__(self, game, *, by_touch=False):
        self.game, self.by_touch = game, by_touch
        self._random = Random(game.state.seed)

    def play_out(self, most=600, until=lambda game: False):
        for _ in range(most):
            if self.game.phase is Phase.FINISHED or until(self.game):
                break
            self.act()
        return self.game

    def act(self):
        game, random = self.game, self._random
        state = game.state
        heard_out = len(game.text) * SECONDS_A_LETTER
        if game.phase is Phase.ALERT:
            return game.send(Cue.RESUME)
        if game.phase is not Phase.LISTENING:
            return self._say("はい", heard_out)
        if state.position == TALKER and not self.by_touch and game.said:
            return self._say(random.choice(STORIES), heard_out + 10)
        word = self._answer()
        is_silent = state.position == SILENT and not state.is_shared_turn
        if is_silent or word is None or random.random() > KNOWS:
            return game.send(Cue.SILENCE, after=heard_out + game.wait)
        if self.by_touch:
            return game.tap(word.reading, after=heard_out + 8)
        is_plain = game.state.activity == "course" or word.reading in load_lexicon()
        return self._say(word.written if is_plain else word.reading, heard_out)

    def _say(self, text, after):
        return self.game.speak(text, delay=4, after=after + 6)

    def _answer(self):
        game = self.game
        question = game.activity.expectation(game.state, game.world).question
        right = [w for w in game.choices if question is None or question.named(w.reading)]
        return self._random.choice(right) if right else None


def neighbours_share(turns):
    """Of the residents' words in a chain, those that follow another resident's."""
    chain = [turn for turn in turns if turn.activity == "shiritori" and turn.accepted]
    follows = [a.speaker for a, b in pairwise(chain) if b.speaker == "resident"]
    return follows.count("resident"), len(follows)
