"""Shiritori as the dialogue sees it."""

from random import Random

from shiritori_core.protocol.live import NO_THEME
from shiritori_core.words.themes import Word
from shiritori_device.activities.shiritori import judging, moves, sharpening
from shiritori_device.activities.shiritori.game import Game, game_of
from shiritori_device.activities.shiritori.opponent import Opponent, stock_of
from shiritori_device.dialogue import answers, asking, corrections, hints, requests, turns
from shiritori_device.dialogue.activity import CHOICES, Activity, Draft, Snapshot, World
from shiritori_device.dialogue.events import Cue
from shiritori_device.dialogue.state import Phase, State
from shiritori_device.language.speech import Ruby
from shiritori_device.language.utterance import Expectation, Intent
from shiritori_device.language.wording import listed

KEEPING_UP = 2  # quick answers in a row
WORTH_TELLING = 4  # words in a chain
ROUNDS_IN_A_LESSON, FEWEST_IN_A_LESSON = 3, 12  # words


class Shiritori(Activity):
    id = "shiritori"
    play_type = Game
    can_be_lost = asks_for_theme = True

    def under_way(self, state: State) -> bool:
        return game_of(state).wanted is not None

    def snapshot(self, state: State, world: World) -> Snapshot:
        game = game_of(state)
        return Snapshot(game.chain, game.wanted, game.loser)

    def open(self, draft: Draft) -> None:
        moves.open_game(draft)

    def judge(self, draft: Draft) -> Phase:
        return judging.settle(draft)

    def move(self, draft: Draft) -> Phase:
        return self._end_part(draft) if _has_had_its_part(draft.state) else moves.move(draft)

    def cover(self, draft: Draft) -> Phase:
        moves.cover(draft)
        return Phase.HANDING_OVER

    def react(self, draft: Draft) -> Phase | None:
        match draft.state.phase, draft.trigger:
            case Phase.HANDING_OVER, _ if _has_had_its_part(draft.state):
                return self._end_part(draft)
            case Phase.HANDING_OVER, _ if game_of(draft.state).any_word:
                turns.begin(draft)
                draft.say("any_word")
            case (Phase.LISTENING, Cue.SILENCE) | (Phase.RETRYING, _) if _needs_a_choice(draft):
                draft.advance(hint_level=hints.next_rung(draft, hints.OFFER))
                draft.asks = True
            case Phase.LISTENING, Cue.WORD | Cue.UNSURE if judging.mulls_aloud(draft):
                asking.give_time(draft)
            case Phase.LISTENING, Intent.CHALLENGE:
                return judging.check_own_word(draft, may_lose=True)
            case Phase.LISTENING, Intent.UNDO if not corrections.can_take_back(draft):
                return judging.check_own_word(draft, may_lose=False)
            case Phase.LISTENING, Intent.HARDER if sharpening.is_wanted(draft):
                sharpening.begin(draft)
            case Phase.LISTENING, Intent.EASIER if game_of(draft.state).challenge == "taken":
                requests.make_easier(draft)
                sharpening.ease_off(draft)
            case _:
                return None
        return Phase.LISTENING

    def _end_part(self, draft: Draft) -> Phase:
        self.sum_up(draft)
        turns.next_player(draft)
        turns.next_activity(draft)
        return Phase.RESUMING

    def fits(self, draft: Draft) -> bool:
        return judging.fits_chain(draft)

    def ask(self, draft: Draft) -> None:
        state, chain, is_alone = draft.state, game_of(draft.state).chain, draft.state.kind == "solo"
        keeps_up = is_alone and state.streak >= KEEPING_UP
        is_new = draft.played or (not is_alone and draft.ruling and not state.progress.tries)
        if state.kind == "turns" and state.progress.hint_level == hints.OFFER:
            choices = filter(None, (state.progress.hint, *self.choices(state, draft.world)))
            two = list(dict.fromkeys(Ruby(each.written, each.reading) for each in choices))[:2]
            draft.advance(offered=tuple(each.reading for each in two))
            draft.say("choose" if len(two) > 1 else "hint_offer", word=listed(two))
        elif word := hints.hinted_in(state):
            hints.give(draft, word)
        elif is_new and chain and chain[-1].reading.endswith(draft.wanted) and not keeps_up:
            # A kana is easier to catch when it is named by the word it came from: ごまの『ま』.
            draft.say("ask_word_by_ending", word=chain[-1].ruby)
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
            draft.change_play(any_word=True)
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
        themed = opponent.playable(opponent.themed, wanted)
        words = [option.word for option in themed or opponent.playable(opponent.plain, wanted)]
        Random(f"{state.seed}/{len(game.chain)}").shuffle(words)
        words.sort(key=lambda word: (word != hint, -word.familiarity))
        return sorted(words[:CHOICES], key=lambda word: word.reading)


def _needs_a_choice(draft: Draft) -> bool:
    """A named player who is stuck is offered two words."""
    state, progress = draft.state, draft.state.progress
    is_new = hints.OFFER not in (progress.hint_level, progress.overheard)
    is_welcome = state.kind == "turns" and state.player.wants_hints and draft.gentle
    return is_welcome and is_new and progress.tries < answers.MAX_TRIES and hints.has_clue(draft)


def _has_had_its_part(state: State) -> bool:
    words = len(game_of(state).chain)
    enough = max(ROUNDS_IN_A_LESSON * state.present, FEWEST_IN_A_LESSON)
    return bool(state.lesson) and words > 1 and (words > enough or state.warm_up_has_run_long)


def _for_this_turn(state: State, world: World) -> Opponent:
    """It chooses alike for as long as the turn lasts."""
    game = game_of(state)
    return Opponent(state, world, Random(f"{state.seed}/{state.game}/{len(game.chain)}"))
