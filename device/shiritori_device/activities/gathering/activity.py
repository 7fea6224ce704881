"""言葉集め as the dialogue sees it."""

from itertools import islice
from random import Random

from shiritori_core.words.avoid import is_avoided
from shiritori_core.words.themes import Theme, Word
from shiritori_device.activities.gathering.basket import (
    Basket,
    basket_of,
    change,
    is_a_list,
    offered,
    theme_of,
)
from shiritori_device.dialogue import answers, hints, turns, waiting
from shiritori_device.dialogue.activity import CHOICES, Activity, Fit, Ruling
from shiritori_device.dialogue.draft import Draft
from shiritori_device.dialogue.events import Cue
from shiritori_device.dialogue.rows import ASSENT, CHAT, ONWARD, VAGUE
from shiritori_device.dialogue.rows import Transition as T
from shiritori_device.dialogue.state import Phase as P
from shiritori_device.dialogue.state import Played, State
from shiritori_device.dialogue.world import World
from shiritori_device.language.utterance import CALLS, Expectation, Intent

# Never vegetables unasked: the HDS-R test asks for them, and practice would spoil it.
DEFAULT_THEMES = ("animals", "fruit", "flowers", "fish", "vehicles", "birds")
COUNTED_SECONDS = 60
DRY_AFTER = 3  # turns in a row that needed a clue
IN_A_WARM_UP = 2  # turns after the flow
WORTH_TELLING = 4  # words


def open_basket(draft: Draft) -> None:
    state, themes = draft.state, draft.world.themes
    theme_id = next(
        (each for each in (state.gathering_theme, state.theme_id) if each in themes), None
    )
    if theme_id is None:
        fresh = [each for each in DEFAULT_THEMES if each not in state.history.posed[-30:]]
        theme_id = draft.random.choice(fresh or DEFAULT_THEMES)
    flows = state.kind != "turns"
    turns.open_game(draft, Basket(theme_id, open=True, flowing=flows, counting=flows))
    draft.record("device", "posed", heard=themes[theme_id].name, reading=theme_id)
    draft.say("open_gathering", theme=themes[theme_id].name)


def is_flowing(draft: Draft) -> bool:
    return basket_of(draft.state).flowing


def listens_on(draft: Draft) -> bool:
    return is_flowing(draft) and draft.spoken


def has_words(draft: Draft) -> bool:
    return bool(offered(draft, answers.held(draft).utterance))


def gather(draft: Draft) -> None:
    state, answer = draft.state, answers.held(draft)
    began = basket_of(state).began
    if began is None:
        change(draft, began=state.elapsed - (answer.delay or 0))
    elif state.elapsed - began > COUNTED_SECONDS:
        _end_minute(draft)
    found = offered(draft, answer.utterance)
    for word, in_theme in found:
        state.answer, basket = answer, basket_of(state)
        if in_theme and not basket.holds(word.reading):
            played = answers.accept(draft, Ruling("ok", word.reading), word)
            change(draft, words=(*basket.words, played))
        else:
            verdict = "repeated" if in_theme else "off_theme"
            answers.settle(draft, Ruling(verdict, word.reading), word, accepted=False)
    # A word from the device would break the run, and be spoken over.
    if is_flowing(draft) and answer.via == "voice":
        draft.waits = True
    else:
        answers.echo(draft, found[-1][0])
        draft.asks = True


def flows_on(draft: Draft) -> bool:
    state = draft.state
    return is_flowing(draft) and not (
        turns.warm_up_has_run_long(state) and not basket_of(state).counting
    )


def end_flow(draft: Draft) -> None:
    _end_minute(draft)
    change(draft, flowing=False)


def pause_for_breath(draft: Draft) -> None:
    end_flow(draft)
    if basket_of(draft.state).count:
        draft.say("gathering_so_far")
    if hints.unasked_rung(draft):
        hints.on_silence(draft)
    draft.asks = True


def hint_on_request(draft: Draft) -> None:
    end_flow(draft)
    hints.on_request(draft)


def add_one(draft: Draft) -> None:
    end_flow(draft)
    word = hints.hinted_in(draft.state) or draft.activity.hint(draft)
    turns.let_go(draft)
    if word:
        played = turns.play_for_device(draft, word, "covered")
        draft.say("gathering_cover", word=played.ruby)
        change(draft, words=(*basket_of(draft.state).words, played))


def next_turn(draft: Draft) -> None:
    end_flow(draft)
    state, basket = draft.state, basket_of(draft.state)
    needed_help = bool(draft.played) or state.progress.hint_level >= hints.CLUE
    helped, prompted = (basket.helped + 1 if needed_help else 0), basket.prompted + 1
    seats = len(state.players) if state.kind == "turns" else 1
    warmed_up = state.next_activity and prompted >= IN_A_WARM_UP * seats
    over = warmed_up or turns.warm_up_has_run_long(state) or helped >= DRY_AFTER * seats
    change(
        draft, helped=helped, prompted=prompted, open=not over and bool(_unused(state, draft.world))
    )
    turns.next_player(draft)
    draft.asks = True
    if state.next_activity and not basket_of(state).open:
        draft.activity.sum_up(draft)


def _end_minute(draft: Draft) -> None:
    if basket_of(draft.state).counting:
        change(draft, counting=False)
        draft.record("device", "minute")


def _unused(state: State, world: World) -> list[Word]:
    """The likeliest first, in an order that holds for the whole turn."""
    basket = basket_of(state)
    words = [
        word
        for word in theme_of(state, world).words
        if word.playable and not is_avoided(state.avoid, word.written, word.reading)
    ]
    Random(f"{state.seed}/{state.game}").shuffle(words)
    words.sort(key=lambda word: (not word.clue, -word.familiarity, not word.picture))
    return list(islice((word for word in words if not basket.holds(word.reading)), CHOICES))


# fmt: off
ROWS = (
    T([P.OPENING], ONWARD, P.HANDING_OVER, "the device names the theme", None, open_basket),
    T([P.LISTENING], [*VAGUE, *CHAT, *ASSENT], None, "in the flow, it only listens",
      listens_on, waiting.give_time),
    T([P.LISTENING], [Cue.SILENCE], None, "a silence ends the flow and the counted minute",
      is_flowing, pause_for_breath),
    T([P.LISTENING], [Intent.HINT], None, "so does asking for a hint", is_flowing, hint_on_request),
    T([P.JUDGING], ONWARD, P.DEVICE_TURN, "words are gathered", has_words, gather),
    T([P.JUDGING], ONWARD, P.RETRYING, "no known word", None, answers.blame_own_ears),
    T([P.DEVICE_TURN], ONWARD, P.HANDING_OVER, "the flow goes on", flows_on),
    T([P.DEVICE_TURN], ONWARD, P.HANDING_OVER, "it invites another, or stops", None, next_turn),
    T([P.COVERING], ONWARD, P.DEVICE_TURN, "the device adds a word", None, add_one),
)
# fmt: on


class Gathering(Activity):
    id = "gathering"
    name = "言葉集め"
    play_type = Basket
    rows = ROWS

    def under_way(self, state: State) -> bool:
        return basket_of(state).open

    def words(self, state: State) -> tuple[Played, ...]:
        return basket_of(state).words

    def count(self, state: State) -> int:
        return basket_of(state).count

    def theme(self, state: State, world: World) -> Theme | None:
        return theme_of(state, world) if state.play else super().theme(state, world)

    def fit(self, draft: Draft) -> Fit:
        said = draft.utterance
        found = offered(draft, said) if self.under_way(draft.state) else []
        if not found:
            return Fit.NO
        if said.intent is None or (said.intent is Intent.HOME and said.readings):  # かえる
            return Fit.SURELY
        return Fit.SURELY if said.intent not in CALLS and is_a_list(draft, said) else Fit.MAYBE

    def ask(self, draft: Draft) -> None:
        basket, theme = basket_of(draft.state), theme_of(draft.state, draft.world).name
        if word := hints.hinted_in(draft.state):
            hints.give(draft, word)
        elif not basket.words:
            draft.say("gather_first" if basket.flowing else "gather_one", theme=theme)
        else:
            keeping_up = basket.flowing and draft.ruling
            draft.say("gather_on" if keeping_up else "gather_more", theme=theme)

    def hint(self, draft: Draft) -> Word | None:
        return next(iter(_unused(draft.state, draft.world)), None)

    def sum_up(self, draft: Draft) -> None:
        if (count := self.count(draft.state)) >= WORTH_TELLING:
            draft.say("gathered", n=str(count))

    def expectation(self, state: State, world: World) -> Expectation:
        if not self.under_way(state):
            return Expectation()
        readings = frozenset(word.reading for word in theme_of(state, world).words)
        return Expectation(favoured=readings, run=True)

    def choices(self, state: State, world: World) -> list[Word]:
        return sorted(_unused(state, world), key=lambda word: word.reading)
