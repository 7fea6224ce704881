"""A lesson's talk as the dialogue sees it. What people answer is never recorded."""

from dataclasses import dataclass

from shiritori_core.course.lessons import LESSONS, TalkQuestion, lesson
from shiritori_core.protocol.live import ShownHint
from shiritori_core.words.analyser import analysed_reading
from shiritori_core.words.themes import Theme, Word
from shiritori_device.dialogue import memories, turns
from shiritori_device.dialogue.activity import Activity, Draft, Snapshot, World
from shiritori_device.dialogue.events import ANYTHING_SAID, VAGUE, Cue
from shiritori_device.dialogue.lesson import is_paced, lesson_of, part_of
from shiritori_device.dialogue.state import IN_TURN, Phase, Played, State
from shiritori_device.language.question import Question
from shiritori_device.language.speech import Ruby
from shiritori_device.language.topics import subject_of
from shiritori_device.language.utterance import Expectation, Intent, Outcome
from shiritori_device.language.wording import listed

FEWEST_ASKED = 2  # people, however late it is
LOOKED_BACK_ON = 3  # nouns
OFFERED_CHOICES = 1  # the `hint_level` of a question whose choices have been read out
_STUCK = (Cue.SILENCE, Intent.HINT, Intent.SEARCHING, Intent.THINKING)
_WOULD_RATHER_LISTEN = (Cue.SILENCE, Cue.SKIP, Intent.HINT, Intent.PASS)


@dataclass(frozen=True)
class Circle:
    waiting: tuple[TalkQuestion, ...] = ()  # the first one stands
    ends: float = 0  # its share of the time
    asked: int = 0  # people who have had it
    answered: bool = False


def circle_of(state: State) -> Circle:
    return state.play or Circle()


def _suits(state: State, question: TalkQuestion) -> bool:
    is_for_anyone = not question.of_the_past or any(
        player.asked_about_past for player in state.players if not player.away
    )
    return is_for_anyone and not state.avoids(question.text)


def _pose(draft: Draft, questions: tuple[TalkQuestion, ...]) -> None:
    state = draft.state
    share = (state.part_ends - state.elapsed) / max(len(questions), 1)
    state.play = Circle(questions, state.elapsed + share)
    if questions:
        draft.record("device", "posed", heard=questions[0].text)
        _find_someone_to_ask(draft)


def _find_someone_to_ask(draft: Draft) -> None:
    """Someone whom questions about the past upset only listens to those."""
    state = draft.state
    for _ in state.players if circle_of(state).waiting[0].of_the_past else ():
        if not state.player.asked_about_past:
            turns.next_player(draft)


def _thank(draft: Draft) -> Phase:
    said, was_following = draft.utterance, draft.state.progress.followed
    _note_reply(draft)
    noun = memories.noun_of(draft, subject_of(said.said)) if not said.intent else None
    if said.outcome is Outcome.WORD and said.known and not said.memory:
        is_sayable = draft.state.may_say(said.text, said.readings[0])
        noun = Ruby(said.text or said.readings[0], said.readings[0]) if is_sayable else None
    if noun and not was_following:
        draft.say("heard_choice", word=noun)
        draft.state.talked_of += (Played(noun.written, noun.reading),)
    else:
        draft.say("heard_memory" if was_following else "heard_reply")
    return Phase.DEVICE_TURN


def _note_reply(draft: Draft) -> None:
    if not draft.state.progress.followed:
        draft.record("resident", "talk", via=draft.event.via)
    turns.count_success(draft)
    draft.change_play(answered=True)


class Course(Activity):
    id = "course"
    name = "お話"
    themed = False
    is_talk = True
    play_type = Circle

    def under_way(self, state: State) -> bool:
        return bool(circle_of(state).waiting)

    def open(self, draft: Draft) -> None:
        state, today = draft.state, lesson_of(draft.state)
        if part_of(state) == "welcome":
            draft.say("lesson_theme", title=today.title)
            draft.read_out(today.opening)
            return
        questions = today.first_talk if part_of(state) == "first_talk" else today.second_talk
        suitable = tuple(question for question in questions if _suits(state, question))
        turns.open_game(draft, Circle())
        if suitable:
            draft.say("open_talk_alone" if state.kind == "solo" else f"open_{part_of(state)}")
        _pose(draft, suitable)

    def react(self, draft: Draft) -> Phase | None:
        state, trigger, progress = draft.state, draft.trigger, draft.state.progress
        if trigger is Cue.NEXT and state.phase in (*IN_TURN, Phase.CHECKING_IN) and is_paced(draft):
            state.answer, state.unanswered_turns, draft.asks = None, 0, True
            _pose(draft, circle_of(state).waiting[1:])
            return Phase.HANDING_OVER
        has_words = draft.utterance.text or not draft.spoken
        if state.phase is Phase.CHECKING_IN and trigger in VAGUE and has_words:
            return _thank(draft)
        if state.phase is not Phase.LISTENING:
            return None
        if trigger is Cue.TALK and not draft.utterance.text:  # only a sound
            return Phase.LISTENING
        if trigger in VAGUE and memories.is_worth_a_question(draft):
            _note_reply(draft)
            memories.follow(draft)
            return Phase.LISTENING
        is_own_turn = not (state.is_shared_turn or progress.followed)
        if trigger in _STUCK and is_own_turn and progress.hint_level < OFFERED_CHOICES:
            draft.advance(hint_level=OFFERED_CHOICES)
            draft.asks = True
            return Phase.LISTENING
        if trigger in _WOULD_RATHER_LISTEN:
            if not progress.followed:
                turns.end_unanswered(draft)
            draft.say("heard_memory" if progress.followed else "ask_later")
            return Phase.DEVICE_TURN
        return _thank(draft) if trigger in ANYTHING_SAID else None

    def judge(self, draft: Draft) -> Phase:
        """Any reply will do."""
        draft.state.answer = None
        return _thank(draft)

    def move(self, draft: Draft) -> Phase:
        state, circle = draft.state, circle_of(draft.state)
        turns.next_player(draft)
        asked = circle.asked + 1
        is_late = asked >= FEWEST_ASKED and state.elapsed >= circle.ends
        if is_late or asked >= state.seats:
            state.unanswered_turns += not circle.answered
            _pose(draft, circle.waiting[1:])
        else:
            draft.change_play(asked=asked)
            _find_someone_to_ask(draft)
        return Phase.HANDING_OVER

    def ask(self, draft: Draft) -> None:
        state = draft.state
        draft.read_out(circle_of(state).waiting[0].text)
        if state.progress.hint_level or (state.player.misses and not state.is_shared_turn):
            draft.advance(hint_level=OFFERED_CHOICES)
            names = "、".join(word.written for word in self.choices(state, draft.world))
            draft.say("for_example", choices=names)

    def snapshot(self, state: State, world: World) -> Snapshot:
        today, waiting = lesson(state.lesson or 1), circle_of(state).waiting
        theme = Theme("", today.title, "", (), (), picture=today.picture)
        if not waiting:
            return Snapshot(theme=theme)
        card = ShownHint(picture=waiting[0].picture)
        return Snapshot(theme=theme, posed=(waiting[0].text,), card=card, step=len(waiting))

    def choices(self, state: State, world: World) -> list[Word]:
        return [
            Word(text, analysed_reading(text).replace("、", ""), 5, picture=picture)
            for question in circle_of(state).waiting[:1]
            for picture, text in question.choices
            if not state.avoids(text)
        ]

    def expectation(self, state: State, world: World) -> Expectation:
        choices = tuple(self.choices(state, world))
        question = Question(Theme("", "", "", (), choices), many=True, is_open=True)
        return Expectation(favoured=frozenset(word.reading for word in choices), question=question)

    def sum_up(self, draft: Draft) -> None:
        state = draft.state
        nouns = list(dict.fromkeys(state.talked_of))
        if chosen := draft.random.sample(nouns, min(len(nouns), LOOKED_BACK_ON)):
            draft.say("look_back", words=listed(word.ruby for word in chosen))
        if state.ending == "time" and state.lesson == LESSONS:
            draft.say("last_lesson")
        elif state.ending == "time":
            draft.say("next_lesson", title=lesson(lesson_of(state).number + 1).title)
