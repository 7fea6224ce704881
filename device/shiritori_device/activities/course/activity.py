"""A lesson's talk as the dialogue sees it. What people answer is never recorded."""

from dataclasses import dataclass, replace
from typing import Any

from shiritori_core.course.lessons import LESSONS, TalkQuestion, lesson
from shiritori_core.protocol.live import ShownHint
from shiritori_core.words.analyser import analysed_reading
from shiritori_core.words.themes import Theme, Word
from shiritori_device.dialogue import guards, memories, talk, turns
from shiritori_device.dialogue.activity import Activity, Draft, World
from shiritori_device.dialogue.events import Cue
from shiritori_device.dialogue.lesson import is_paced, lesson_of, part_of
from shiritori_device.dialogue.rows import ANYTHING_SAID, ONWARD, VAGUE
from shiritori_device.dialogue.rows import Transition as T
from shiritori_device.dialogue.state import Phase as P
from shiritori_device.dialogue.state import Played, State
from shiritori_device.language.question import Question
from shiritori_device.language.speech import Ruby, Sentence
from shiritori_device.language.topics import subject_of
from shiritori_device.language.utterance import Expectation, Intent, Outcome
from shiritori_device.language.wording import fill, listed

FEWEST_ASKED = 2  # people, however late it is
LOOKED_BACK_ON = 3  # nouns
OFFERED_CHOICES = 1  # the `hint_level` of a question whose choices have been read out


@dataclass(frozen=True)
class Circle:
    waiting: tuple[TalkQuestion, ...] = ()  # the first one stands
    ends: float = 0  # its share of the time
    asked: int = 0  # people who have had it
    answered: bool = False


def circle_of(state: State) -> Circle:
    return state.play or Circle()


def _change(draft: Draft, **changes: Any) -> None:
    draft.state.play = replace(circle_of(draft.state), **changes)


def open_talk(draft: Draft) -> None:
    state, today = draft.state, lesson_of(draft.state)
    if part_of(state) == "welcome":
        draft.say("lesson_theme", title=today.title)
        draft.sentences += fill(today.opening, {})
        return
    questions = today.first_talk if part_of(state) == "first_talk" else today.second_talk
    suitable = tuple(question for question in questions if _suits(state, question))
    turns.open_game(draft, Circle())
    if suitable:
        draft.say("open_talk_alone" if state.kind == "solo" else f"open_{part_of(state)}")
    _pose(draft, suitable)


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


def follow(draft: Draft) -> None:
    _note_reply(draft)
    memories.follow(draft)


def thank(draft: Draft) -> None:
    said, was_following = draft.utterance, draft.state.progress.followed
    _note_reply(draft)
    noun = memories.noun_of(draft, subject_of(said.said)) if not said.intent else None
    if said.outcome is Outcome.WORD and said.known and not said.memory:
        is_sayable = draft.state.may_say(said.text, said.readings[0])
        noun = Ruby(said.text or said.readings[0], said.readings[0]) if is_sayable else None
    if noun and not was_following:
        draft.say("heard_choice", word=noun)
        draft.state.talked_of += (Played(noun.written, noun.reading, by_device=False),)
    else:
        draft.say("heard_memory" if was_following else "heard_reply")


def _note_reply(draft: Draft) -> None:
    if not draft.state.progress.followed:
        draft.record("resident", "talk", via=draft.event.via)
    turns.count_success(draft)
    _change(draft, answered=True)


def may_offer_choices(draft: Draft) -> bool:
    progress = draft.state.progress
    is_own_turn = not (draft.state.is_shared_turn or progress.followed)
    return is_own_turn and progress.hint_level < OFFERED_CHOICES


def offer_choices(draft: Draft) -> None:
    draft.advance(hint_level=OFFERED_CHOICES)
    draft.asks = True


def let_be(draft: Draft) -> None:
    if draft.state.progress.followed:
        draft.say("heard_memory")
    else:
        turns.end_unanswered(draft)
        draft.say("ask_later")


def go_round(draft: Draft) -> None:
    state, circle = draft.state, circle_of(draft.state)
    turns.next_player(draft)
    asked = circle.asked + 1
    is_late = asked >= FEWEST_ASKED and state.elapsed >= circle.ends
    if is_late or asked >= (state.present if state.kind == "turns" else 1):
        state.unanswered_turns += not circle.answered
        _pose(draft, circle.waiting[1:])
    else:
        _change(draft, asked=asked)
        _find_someone_to_ask(draft)


def next_question(draft: Draft) -> None:
    draft.state.answer, draft.state.unanswered_turns = None, 0
    _pose(draft, circle_of(draft.state).waiting[1:])
    draft.asks = True


# fmt: off
ROWS = (
    T([P.OPENING], ONWARD, P.HANDING_OVER, "it opens the theme, or the talk", None, open_talk),
    T([P.LISTENING, P.CONFIRMING, P.CHECKING_IN], [Cue.NEXT], P.HANDING_OVER,
      "staff go on to the next question", is_paced, next_question),
    T([P.LISTENING], [Cue.TALK], None, "a sound", talk.is_only_a_sound),
    T([P.LISTENING], VAGUE, None, "a story: it asks about it",
      memories.is_worth_a_question, follow),
    T([P.LISTENING], [Cue.SILENCE, Intent.HINT, Intent.SEARCHING, Intent.THINKING], None,
      "they are stuck: it offers a choice", may_offer_choices, offer_choices),
    T([P.LISTENING], [Cue.SILENCE, Cue.SKIP, Intent.HINT, Intent.PASS], P.DEVICE_TURN,
      "they would rather listen", None, let_be),
    T([P.LISTENING], ANYTHING_SAID, P.DEVICE_TURN, "any reply will do", None, thank),
    T([P.CHECKING_IN], VAGUE, P.DEVICE_TURN, "they reply after all",
      guards.says_something, thank),
    T([P.DEVICE_TURN, P.COVERING], ONWARD, P.HANDING_OVER, "the next person, or question",
      None, go_round),
)
# fmt: on


class Course(Activity):
    id = "course"
    name = "お話"
    themed = False
    is_talk = True
    play_type = Circle
    rows = ROWS

    def under_way(self, state: State) -> bool:
        return bool(circle_of(state).waiting)

    def fits(self, draft: Draft) -> bool:
        return False

    def hint(self, draft: Draft) -> None:
        return None

    def step(self, state: State) -> int:
        return len(circle_of(state).waiting)

    def ask(self, draft: Draft) -> None:
        state = draft.state
        draft.sentences += fill(circle_of(state).waiting[0].text, {})
        if state.progress.hint_level or (state.player.misses and not state.is_shared_turn):
            draft.advance(hint_level=OFFERED_CHOICES)
            names = "、".join(word.written for word in self.choices(state, draft.world))
            draft.say("for_example", choices=names)

    def posed(self, state: State, world: World) -> Sentence | None:
        return next(((question.text,) for question in circle_of(state).waiting), None)

    def card(self, state: State) -> ShownHint | None:
        return next((ShownHint(picture=each.picture) for each in circle_of(state).waiting), None)

    def theme(self, state: State, world: World) -> Theme:
        today = lesson_of(state)
        return Theme("", today.title, "", (), (), picture=today.picture)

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
