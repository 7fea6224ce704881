"""言葉集め as the dialogue sees it."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from shiritori_core.words.themes import Theme, Word
from shiritori_device.activities.difficulty import familiarity_for, move_level
from shiritori_device.activities.gathering.basket import (
    Basket,
    basket_of,
    change,
    offered,
    question_on,
    theme_of,
)
from shiritori_device.dialogue import answers, hints, turns, waiting
from shiritori_device.dialogue.activity import CHOICES, Activity, Draft, Ruling, World
from shiritori_device.dialogue.events import Cue
from shiritori_device.dialogue.rows import ASSENT, CHAT, ONWARD, WORDS
from shiritori_device.dialogue.rows import Transition as T
from shiritori_device.dialogue.state import Phase as P
from shiritori_device.dialogue.state import Played, State
from shiritori_device.language.speech import Ruby
from shiritori_device.language.utterance import Expectation, Intent

# Never vegetables unasked: the HDS-R test asks for them, and practice would spoil it.
THEMES_BY_FAMILIARITY = {
    5: ("animals", "fruit", "household"),
    4: ("flowers", "fish", "vehicles", "clothing"),
    3: ("birds", "fish", "summer", "winter"),
}
FEW, MANY = 4, 10  # words in the flow, which make the next session easier or harder
LEVEL_STEP = 0.6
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
        suited = THEMES_BY_FAMILIARITY[familiarity_for(state.player.level)]
        fresh = [each for each in suited if each not in state.history.posed[-30:]]
        theme_id = draft.random.choice(fresh or suited)
    flows, eased = state.kind != "turns", state.kind == "solo" and state.is_gentlest
    turns.open_game(draft, Basket(theme_id, open=True, flowing=flows, counting=flows, eased=eased))
    draft.record("device", "posed", heard=themes[theme_id].name, reading=theme_id)
    draft.say("open_gathering", theme=themes[theme_id].name)


def is_flowing(draft: Draft) -> bool:
    return basket_of(draft.state).flowing


def listens_on(draft: Draft) -> bool:
    return is_flowing(draft) and draft.spoken


def _offered(draft: Draft) -> list[Ruby]:
    said = draft.state.answer.utterance if draft.state.answer else draft.utterance
    return offered(said, theme_of(draft.state, draft.world))


def has_words(draft: Draft) -> bool:
    return bool(_offered(draft))


def is_a_member(draft: Draft) -> bool:
    return is_flowing(draft) and draft.activity.fits(draft)


def says_the_theme(draft: Draft) -> bool:
    said = draft.utterance
    return said.known and bool(said.readings) and not _offered(draft)


def gather(draft: Draft) -> None:
    state, answer = draft.state, answers.held(draft)
    theme, found = theme_of(state, draft.world), _offered(draft)
    _keep_time(draft, answer.delay or 0)
    if answer.via == "touch":  # The choices are a cue.
        end_flow(draft)
    for word in found:
        state.answer, basket = answer, basket_of(state)
        if theme.member(word.reading) and not basket.holds(word.reading, theme):
            played = answers.accept(draft, Ruling("ok", word.reading), word)
            change(draft, words=(*basket.words, played))
        else:
            answers.settle(draft, Ruling(_miss(word, theme), word.reading), word, accepted=False)
    members = [word for word in found if theme.member(word.reading)]
    # A word from the device would break the run, and be spoken over.
    if is_flowing(draft) and answer.via == "voice":
        draft.waits = True
    elif members:
        answers.echo(draft, members[-1])
    else:
        draft.say("another_word")


def _miss(word: Ruby, theme: Theme) -> str:
    """A noun that the theme merely lacks is kept for staff to tick."""
    verdicts = {True: "repeated", False: "off_theme", None: "unlisted"}
    return verdicts[theme.membership(word.reading)]


def _keep_time(draft: Draft, since_prompt: float) -> None:
    state = draft.state
    if basket_of(state).began is None:
        change(draft, began=state.elapsed - since_prompt)
    if state.elapsed - (basket_of(state).began or 0) > COUNTED_SECONDS:
        _end_minute(draft)


def has_time_left(draft: Draft) -> bool:
    """At a keyboard no clock runs, and the gentlest play helps sooner than it measures."""
    state, basket = draft.state, basket_of(draft.state)
    is_early = basket.began is None or state.elapsed - basket.began <= COUNTED_SECONDS
    return basket.counting and is_early and draft.spoken and not state.is_gentlest


def invite_more(draft: Draft) -> None:
    _keep_time(draft, hints.wait_seconds(draft))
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
    if basket_of(draft.state).eased:
        turns.begin(draft)
    elif hints.unasked_rung(draft):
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
    needed_help = bool(draft.played) or state.progress.hint_level >= max(
        hints.CLUE, state.progress.head_start + 1
    )
    helped, prompted = (basket.helped + 1 if needed_help else 0), basket.prompted + 1
    seats = state.present if state.kind == "turns" else 1
    warmed_up = state.next_activity and prompted >= IN_A_WARM_UP * seats
    over = warmed_up or turns.warm_up_has_run_long(state) or helped >= DRY_AFTER * seats
    change(
        draft, helped=helped, prompted=prompted, open=not over and any(_unused(state, draft.world))
    )
    turns.next_player(draft)
    draft.asks = True
    if state.next_activity and not basket_of(state).open:
        draft.activity.sum_up(draft)


def _end_minute(draft: Draft) -> None:
    if basket_of(draft.state).counting:
        count = basket_of(draft.state).count
        move_level(draft, LEVEL_STEP * ((count >= MANY) - (count < FEW)))
        change(draft, counting=False)
        draft.record("device", "minute")


def _unused(state: State, world: World) -> Iterator[Word]:
    """Those that suit their level first, in an order that holds for the whole turn."""
    basket, theme = basket_of(state), theme_of(state, world)
    words = [word for word in theme.words if word.playable]
    Random(f"{state.seed}/{state.game}").shuffle(words)
    aim = familiarity_for(state.player.level)
    words.sort(key=lambda word: (not word.clue, abs(word.familiarity - aim), not word.picture))
    for word in words:
        is_new = theme.member(word.reading) is word and not basket.holds(word.reading, theme)
        if is_new and state.may_say(word.written, word.reading):
            yield word


def _strangers(state: State, world: World) -> Iterator[Word]:
    """Familiar words that surely belong elsewhere."""
    theme, words = theme_of(state, world), [word for word in world.plain.words if word.picture]
    Random(f"{state.seed}/{len(basket_of(state).words)}").shuffle(words)
    for word in words:
        is_stranger = word.familiarity == 5 and theme.membership(word.reading) is False
        if is_stranger and state.may_say(word.written, word.reading):
            yield word


# fmt: off
ROWS = (
    T([P.OPENING], ONWARD, P.HANDING_OVER, "the device names the theme", None, open_basket),
    T([P.LISTENING], WORDS, None, "they say the theme over", says_the_theme, waiting.give_time),
    T([P.LISTENING], WORDS, P.JUDGING, "in the flow, a thing of the theme needs no question",
      is_a_member, answers.hold),
    T([P.LISTENING], [Cue.UNSURE, Cue.UNCLEAR, *CHAT, *ASSENT, Intent.SEARCHING], None,
      "in the flow, it only listens", listens_on, waiting.give_time),
    T([P.LISTENING], [Cue.SILENCE], None, "a silence within the counted minute",
      has_time_left, invite_more),
    T([P.LISTENING], [Cue.SILENCE], None, "a silence ends the flow",
      is_flowing, pause_for_breath),
    T([P.LISTENING], [Intent.HINT], None, "so does asking for a hint", is_flowing, hint_on_request),
    T([P.JUDGING], ONWARD, P.DEVICE_TURN, "words are gathered", has_words, gather),
    T([P.JUDGING], ONWARD, P.LISTENING, "in the flow, it lets nonsense go by",
      listens_on, answers.let_pass),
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

    def fits(self, draft: Draft) -> bool:
        theme = theme_of(draft.state, draft.world)
        words = offered(draft.utterance, theme) if self.under_way(draft.state) else []
        return any(theme.member(word.reading) for word in words)

    def ask(self, draft: Draft) -> None:
        basket, theme = basket_of(draft.state), theme_of(draft.state, draft.world).name
        if word := hints.hinted_in(draft.state):
            if draft.state.progress.hint_level == draft.state.progress.head_start:
                draft.say("gather_led", theme=theme)
            hints.give(draft, word)
        elif not basket.words:
            draft.say("gather_first" if basket.flowing else "gather_one", theme=theme)
        else:
            keeping_up = basket.flowing and draft.ruling
            draft.say("gather_on" if keeping_up else "gather_more", theme=theme)

    def hint(self, draft: Draft) -> Word | None:
        return next(_unused(draft.state, draft.world), None)

    def head_start(self, draft: Draft) -> int:
        basket = basket_of(draft.state)
        return hints.OPENING if basket.eased and not basket.flowing else 0

    def sum_up(self, draft: Draft) -> None:
        if (count := self.count(draft.state)) >= WORTH_TELLING:
            draft.say("gathered", n=str(count))

    def expectation(self, state: State, world: World) -> Expectation:
        if not self.under_way(state):
            return Expectation()
        theme = theme_of(state, world)
        names = (name for word in theme.words for name in (word.reading, *word.other_names))
        return Expectation(favoured=frozenset(names), question=question_on(theme))

    def choices(self, state: State, world: World) -> list[Word]:
        """One of the theme. A home's own theme has no sure strangers, so there all three are."""
        strangers = list(islice(_strangers(state, world), CHOICES - 1))
        members = list(islice(_unused(state, world), CHOICES - len(strangers)))
        return sorted(members and members + strangers, key=lambda word: word.reading)
