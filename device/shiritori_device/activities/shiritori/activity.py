"""Shiritori as the dialogue sees it."""

from random import Random

from shiritori_core.protocol.live import NO_THEME
from shiritori_core.words.themes import Word
from shiritori_device.activities.shiritori import (
    challenges,
    judging,
    moves,
    neighbours,
    sharpening,
    verdicts,
)
from shiritori_device.activities.shiritori.game import Game, change, game_of
from shiritori_device.activities.shiritori.opponent import Opponent
from shiritori_device.activities.shiritori.stock import stock_of
from shiritori_device.dialogue import answers, guards, hints, waiting
from shiritori_device.dialogue.activity import CHOICES, Activity, Draft, Loser, World
from shiritori_device.dialogue.events import Cue
from shiritori_device.dialogue.rows import ONWARD, WORDS
from shiritori_device.dialogue.rows import Transition as T
from shiritori_device.dialogue.state import Phase as P
from shiritori_device.dialogue.state import Played, State
from shiritori_device.language.utterance import Expectation, Intent

KEEPING_UP = 2  # quick answers in a row
WORTH_TELLING = 4  # words in a chain

# fmt: off
ROWS = (
    T([P.OPENING], ONWARD, P.HANDING_OVER, "the device goes first", None, moves.open_game),
    T([P.DEVICE_TURN, P.HANDING_OVER], ONWARD, P.RESUMING, "its part of a lesson is over",
      neighbours.part_is_over, neighbours.end_part),
    T([P.LISTENING], [Cue.SILENCE], None, "a named player is stuck: a choice of two",
      neighbours.needs_a_choice, neighbours.offer_a_choice),
    T([P.RETRYING], ONWARD, P.LISTENING, "so is one whose word didn't fit",
      neighbours.needs_a_choice, neighbours.offer_a_choice),
    T([P.HANDING_OVER], ONWARD, P.LISTENING, "the theme has no answer left",
      moves.waives_theme, moves.invite_any_word),
    T([P.LISTENING], WORDS, None, "they mull over the last word",
      judging.mulls_aloud, waiting.give_time),
    T([P.LISTENING], [Intent.CHALLENGE], P.GAME_OVER, "a challenge that is right",
      challenges.stands, challenges.admit),
    T([P.LISTENING], [Intent.CHALLENGE], None, "a challenge that is mistaken",
      None, challenges.answer),
    T([P.LISTENING], [Intent.UNDO], None, "違う about the device's word",
      guards.has_nothing_to_take_back, challenges.answer),
    T([P.LISTENING], [Intent.HARDER], None, "they take up three-kana words",
      sharpening.is_wanted, sharpening.begin),
    T([P.LISTENING], [Intent.EASIER], None, "they leave off three-kana words",
      sharpening.is_on, sharpening.make_easier),
    T([P.JUDGING], ONWARD, P.DEVICE_TURN, "the word is taken",
      verdicts.is_acceptable, verdicts.accept),
    T([P.JUDGING], ONWARD, P.RETRYING, "no known word",
      verdicts.is_unknown, answers.blame_own_ears),
    T([P.JUDGING], ONWARD, P.CONFIRMING, "classic: a spoken word would lose",
      verdicts.may_lose_unconfirmed, verdicts.confirm_loss),
    T([P.JUDGING], ONWARD, P.GAME_OVER, "classic: ん or a repeat", verdicts.loses, verdicts.lose),
    T([P.JUDGING], ONWARD, P.RETRYING, "the word doesn't fit", None, verdicts.invite_another),
    T([P.DEVICE_TURN], ONWARD, P.HANDING_OVER, "in a group, a neighbour follows",
      neighbours.can_follow, neighbours.hand_on),
    T([P.DEVICE_TURN], ONWARD, P.HANDING_OVER, "it has a word", moves.has_reply, moves.reply),
    T([P.DEVICE_TURN], ONWARD, P.GAME_OVER, "classic: it has no word",
      guards.is_classic, moves.concede),
    T([P.DEVICE_TURN], ONWARD, P.HANDING_OVER, "gentle: it offers a new kana",
      None, moves.offer_new_kana),
    T([P.COVERING], ONWARD, P.HANDING_OVER, "the device plays the turn", None, moves.cover),
)
# fmt: on


class Shiritori(Activity):
    id = "shiritori"
    name = "しりとり"
    play_type = Game
    rows = ROWS
    can_be_lost = asks_for_theme = True

    def under_way(self, state: State) -> bool:
        return game_of(state).wanted is not None

    def wanted(self, state: State) -> str | None:
        return game_of(state).wanted

    def words(self, state: State) -> tuple[Played, ...]:
        return game_of(state).chain

    def loser(self, state: State) -> Loser | None:
        return game_of(state).loser

    def fits(self, draft: Draft) -> bool:
        return judging.fits_chain(draft)

    def ask(self, draft: Draft) -> None:
        chain, keeps_up = game_of(draft.state).chain, draft.state.streak >= KEEPING_UP
        keeps_up &= draft.state.kind == "solo"
        state, last = draft.state, chain[-1] if chain else None
        is_new = draft.played or (
            state.kind != "solo" and draft.ruling and not state.progress.tries
        )
        if state.kind == "turns" and state.progress.hint_level == hints.OFFER:
            neighbours.say_choices(draft)
        elif word := hints.hinted_in(state):
            hints.give(draft, word)
        elif is_new and last and last.reading.endswith(draft.wanted) and not keeps_up:
            # A kana is easier to catch when it is named by the word it came from: ごまの『ま』.
            draft.say("ask_word_by_ending", word=last.ruby)
        else:
            draft.say("ask_word" if is_new and len(chain) > 1 else "ask_word_again")

    def head_start(self, draft: Draft) -> int:
        return hints.OPENING if game_of(draft.state).eased else 0

    def remind(self, draft: Draft) -> None:
        chain = game_of(draft.state).chain
        is_to_follow = chain and (chain[-1].by_device or draft.state.kind != "solo")
        if is_to_follow and draft.state.progress.hint_level < hints.CLUE:
            draft.say("last_word", word=chain[-1].ruby)

    def hint(self, draft: Draft) -> Word | None:
        opponent = _for_this_turn(draft.state, draft.world)
        word = opponent.hint(draft.wanted)
        if word and word.reading not in opponent.themed.readings:
            # The device can hardly call its own suggestion off theme.
            change(draft, any_word=True)
        return word

    def sum_up(self, draft: Draft) -> None:
        game, state = game_of(draft.state), draft.state
        length = max(game.longest, len(game.chain))
        if length >= WORTH_TELLING and state.own_words:
            draft.say("chain_length", n=str(length))
            if state.kind == "solo" and 0 < state.history.longest_chain < length:
                draft.say("personal_best")

    def expectation(self, state: State, world: World) -> Expectation:
        themed = state.theme_id not in (None, NO_THEME)
        favoured = stock_of(world, state.theme_id, state.rules).readings if themed else frozenset()
        return Expectation(starts=judging.accepted_starts(state), favoured=favoured)

    def choices(self, state: State, world: World) -> list[Word]:
        """They hold the word that the hints will lead to, if that is of the theme."""
        game, opponent = game_of(state), _for_this_turn(state, world)
        wanted = game.wanted or ""
        hint = opponent.hint(wanted)
        options = opponent.playable(opponent.themed, wanted) or opponent.playable(
            opponent.plain, wanted
        )
        words = [option.word for option in options]
        Random(f"{state.seed}/{len(game.chain)}").shuffle(words)
        words.sort(key=lambda word: (word != hint, -word.familiarity))
        return sorted(words[:CHOICES], key=lambda word: word.reading)


def _for_this_turn(state: State, world: World) -> Opponent:
    """It chooses alike for as long as the turn lasts."""
    game = game_of(state)
    return Opponent(state, world, Random(f"{state.seed}/{state.game}/{len(game.chain)}"))
