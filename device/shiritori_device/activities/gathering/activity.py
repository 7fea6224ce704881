"""言葉集め as the dialogue sees it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from random import Random

from shiritori_core.words import kana
from shiritori_core.words.themes import Theme, Word
from shiritori_device.activities.difficulty import familiarity_for, move_level
from shiritori_device.dialogue import answers, asking, hints, turns
from shiritori_device.dialogue.activity import CHOICES, Activity, Draft, Ruling, Snapshot, World
from shiritori_device.dialogue.events import ASSENT, CHAT, WORDS, Cue
from shiritori_device.dialogue.state import Phase, Played, State
from shiritori_device.language.question import Question
from shiritori_device.language.speech import Ruby
from shiritori_device.language.utterance import Expectation, Intent, Utterance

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
# By membership. A noun that the theme merely lacks is kept for staff to tick.
_MISSES = {True: "repeated", False: "off_theme", None: "unlisted"}
_LET_GO_BY = (Cue.UNSURE, Cue.UNCLEAR, *CHAT, *ASSENT, Intent.SEARCHING)  # in the flow


@dataclass(frozen=True)
class Gathered:
    theme_id: str = ""
    words: tuple[Played, ...] = ()  # each thing once, with those that the device added
    open: bool = False
    # Until the minute is over and they fall silent, or they want help, the device only listens.
    flowing: bool = False
    counting: bool = False  # the first minute has yet to end
    began: float | None = None  # when they were first free to speak, in seconds of play
    prompted: int = 0  # turns since the flow ended
    helped: int = 0  # of those, how many in a row needed a clue
    eased: bool = False  # each turn after the flow begins with a picture

    @property
    def count(self) -> int:
        return sum(not word.by_device for word in self.words)

    def holds(self, reading: str, theme: Theme) -> bool:
        """Under any of its names."""
        thing = theme.member(reading)
        return thing is not None and any(theme.member(word.reading) is thing for word in self.words)


def gathered_in(state: State) -> Gathered:
    return state.play or Gathered()


def theme_of(state: State, world: World) -> Theme:
    """A theme that was deleted in mid-game leaves any word welcome."""
    return world.themes.get(gathered_in(state).theme_id, world.plain)


@lru_cache(maxsize=4)
def question_on(theme: Theme) -> Question:
    return Question(theme, many=True)


def offered(said: Utterance, theme: Theme) -> list[Ruby]:
    """A word for the whole kind, such as 花 among flowers, is only the theme said over."""
    words = said.run
    if not words and said.readings and (said.known or any(map(theme.member, said.readings))):
        reading = next(filter(theme.member, said.readings), said.readings[0])
        words = (Ruby(said.text or reading, reading),)
    things = (w for w in words if theme.member(w.reading) or not theme.membership(w.reading))
    return list({kana.sound(word.reading): _as_listed(word, theme) for word in things}.values())


def _as_listed(word: Ruby, theme: Theme) -> Ruby:
    """The recogniser's kanji prove little."""
    thing = theme.member(word.reading)
    if thing and kana.sound(thing.reading) == kana.sound(word.reading):
        return Ruby(thing.written, thing.reading)
    return word


def _on_silence(draft: Draft) -> None:
    """At a keyboard no clock runs, and the gentlest play helps sooner than it measures."""
    state, gathered = draft.state, gathered_in(draft.state)
    is_early = gathered.began is None or state.elapsed - gathered.began <= COUNTED_SECONDS
    draft.asks = True
    if gathered.counting and is_early and draft.spoken and not state.is_gentlest:
        _keep_time(draft, hints.wait_seconds(draft))
        return
    _end_flow(draft)
    if gathered.count:
        draft.say("gathering_so_far")
    if gathered.eased:
        turns.begin(draft)
    elif hints.unasked_rung(draft):
        hints.on_silence(draft)


def _keep_time(draft: Draft, since_prompt: float) -> None:
    state = draft.state
    if gathered_in(state).began is None:
        draft.change_play(began=state.elapsed - since_prompt)
    if state.elapsed - (gathered_in(state).began or 0) > COUNTED_SECONDS:
        _end_minute(draft)


def _end_flow(draft: Draft) -> None:
    _end_minute(draft)
    draft.change_play(flowing=False)


def _end_minute(draft: Draft) -> None:
    if gathered_in(draft.state).counting:
        count = gathered_in(draft.state).count
        move_level(draft, LEVEL_STEP * ((count >= MANY) - (count < FEW)))
        draft.change_play(counting=False)
        draft.record("device", "minute")


def _unused(state: State, world: World) -> Iterator[Word]:
    """Those that suit their level first, in an order that holds for the whole turn."""
    gathered, theme = gathered_in(state), theme_of(state, world)
    words = [word for word in theme.words if word.playable]
    Random(f"{state.seed}/{state.game}").shuffle(words)
    aim = familiarity_for(state.player.level)
    words.sort(key=lambda word: (not word.clue, abs(word.familiarity - aim), not word.picture))
    for word in words:
        is_new = theme.member(word.reading) is word and not gathered.holds(word.reading, theme)
        if is_new and state.may_say(word.written, word.reading):
            yield word


def _strangers(state: State, world: World) -> Iterator[Word]:
    """Familiar words that surely belong elsewhere."""
    theme, words = theme_of(state, world), [word for word in world.plain.words if word.picture]
    Random(f"{state.seed}/{len(gathered_in(state).words)}").shuffle(words)
    for word in words:
        is_stranger = word.familiarity == 5 and theme.membership(word.reading) is False
        if is_stranger and state.may_say(word.written, word.reading):
            yield word


class Gathering(Activity):
    id = "gathering"
    play_type = Gathered

    def under_way(self, state: State) -> bool:
        return gathered_in(state).open

    def open(self, draft: Draft) -> None:
        state, themes = draft.state, draft.world.themes
        theme_id = next(
            (each for each in (state.gathering_theme, state.theme_id) if each in themes), None
        )
        if theme_id is None:
            suited = THEMES_BY_FAMILIARITY[familiarity_for(state.player.level)]
            fresh = [each for each in suited if each not in state.history.posed[-30:]]
            theme_id = draft.random.choice(fresh or suited)
        flows, eased = state.kind != "turns", state.kind == "solo" and state.is_gentlest
        turns.open_game(
            draft, Gathered(theme_id, open=True, flowing=flows, counting=flows, eased=eased)
        )
        draft.record("device", "posed", heard=themes[theme_id].name, reading=theme_id)
        draft.say("open_gathering", theme=themes[theme_id].name)

    def react(self, draft: Draft) -> Phase | None:
        state, said, trigger = draft.state, draft.utterance, draft.trigger
        if state.phase is not Phase.LISTENING:
            return None
        flowing, theme = gathered_in(state).flowing, theme_of(state, draft.world)
        if trigger in WORDS and said.known and said.readings and not offered(said, theme):
            asking.give_time(draft)  # They say the theme over.
        elif trigger in WORDS and flowing and self.fits(draft):
            answers.hold(draft)  # However unsure, a thing of the theme needs no question.
            return Phase.JUDGING
        elif trigger in _LET_GO_BY and flowing and draft.spoken:
            asking.give_time(draft)
        elif trigger is Cue.SILENCE and flowing:
            _on_silence(draft)
        elif trigger is Intent.HINT and flowing:
            _end_flow(draft)
            hints.on_request(draft)
        else:
            return None
        return Phase.LISTENING

    def judge(self, draft: Draft) -> Phase:
        state, answer, theme = draft.state, draft.held, theme_of(draft.state, draft.world)
        found = offered(answer.utterance, theme)
        if not found and gathered_in(state).flowing and draft.spoken:
            state.answer, draft.waits = None, True
            return Phase.LISTENING
        if not found:
            return answers.blame_own_ears(draft)
        _keep_time(draft, answer.delay or 0)
        if answer.via == "touch":  # The choices are a cue.
            _end_flow(draft)
        for word in found:
            state.answer, gathered = answer, gathered_in(state)
            if theme.member(word.reading) and not gathered.holds(word.reading, theme):
                played = answers.accept(draft, Ruling("ok", word.reading), word)
                draft.change_play(words=(*gathered.words, played))
            else:
                verdict = _MISSES[theme.membership(word.reading)]
                answers.settle(draft, Ruling(verdict, word.reading), word, accepted=False)
        members = [word for word in found if theme.member(word.reading)]
        # A word from the device would break the run, and be spoken over.
        if gathered_in(state).flowing and answer.via == "voice":
            draft.waits = True
        elif members:
            answers.echo(draft, members[-1])
        else:
            draft.say("another_word")
        return Phase.DEVICE_TURN

    def cover(self, draft: Draft) -> Phase:
        _end_flow(draft)
        word = hints.hinted_in(draft.state) or self.hint(draft)
        turns.let_go(draft)
        if word:
            played = turns.play_for_device(draft, word, "covered")
            draft.say("gathering_cover", word=played.ruby)
            draft.change_play(words=(*gathered_in(draft.state).words, played))
        return Phase.DEVICE_TURN

    def move(self, draft: Draft) -> Phase:
        state, gathered = draft.state, gathered_in(draft.state)
        if gathered.flowing and (gathered.counting or not state.warm_up_has_run_long):
            return Phase.HANDING_OVER
        _end_flow(draft)
        first_real_hint = max(hints.CLUE, state.progress.head_start + 1)
        needed_help = draft.played or state.progress.hint_level >= first_real_hint
        helped, prompted = (gathered.helped + 1 if needed_help else 0), gathered.prompted + 1
        warmed_up = state.next_activity and prompted >= IN_A_WARM_UP * state.seats
        over = warmed_up or state.warm_up_has_run_long or helped >= DRY_AFTER * state.seats
        goes_on = not over and any(_unused(state, draft.world))
        draft.change_play(helped=helped, prompted=prompted, open=goes_on)
        turns.next_player(draft)
        draft.asks = True
        if state.next_activity and not goes_on:
            self.sum_up(draft)
        return Phase.HANDING_OVER

    def snapshot(self, state: State, world: World) -> Snapshot:
        gathered, theme = gathered_in(state), theme_of(state, world) if state.play else None
        return Snapshot(gathered.words, theme=theme, count=gathered.count)

    def fits(self, draft: Draft) -> bool:
        theme = theme_of(draft.state, draft.world)
        words = offered(draft.utterance, theme) if draft.under_way else []
        return any(theme.member(word.reading) for word in words)

    def ask(self, draft: Draft) -> None:
        gathered, theme = gathered_in(draft.state), theme_of(draft.state, draft.world).name
        if word := hints.hinted_in(draft.state):
            if draft.state.progress.hint_level == draft.state.progress.head_start:
                draft.say("gather_led", theme=theme)
            hints.give(draft, word)
        elif not gathered.words:
            draft.say("gather_first" if gathered.flowing else "gather_one", theme=theme)
        else:
            keeping_up = gathered.flowing and draft.ruling
            draft.say("gather_on" if keeping_up else "gather_more", theme=theme)

    def hint(self, draft: Draft) -> Word | None:
        return next(_unused(draft.state, draft.world), None)

    def head_start(self, draft: Draft) -> int:
        gathered = gathered_in(draft.state)
        return hints.OPENING if gathered.eased and not gathered.flowing else 0

    def sum_up(self, draft: Draft) -> None:
        if (count := gathered_in(draft.state).count) >= WORTH_TELLING:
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
