"""Following a memory. The game waits, and a fitting answer still goes on with it."""

from shiritori_device.dialogue import answers, talk
from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.events import Cue
from shiritori_device.dialogue.state import Played
from shiritori_device.language.speech import Ruby
from shiritori_device.language.topics import PAINFUL, Subject, questions_on, subject_of

QUESTIONS_ALONE, QUESTIONS_IN_A_GROUP = 2, 1


def is_a_memory(draft: Draft) -> bool:
    state, said = draft.state, draft.utterance
    if not (said.said and state.may_ask_about_the_past):
        return False
    return said.memory or subject_of(said.said).is_of_the_past


def begins(draft: Draft) -> bool:
    return not draft.activity.is_talk and not talk.goes_by(draft) and is_a_memory(draft)


def is_following(draft: Draft) -> bool:
    return bool(draft.state.progress.followed) and not draft.activity.is_talk


def is_answered(draft: Draft) -> bool:
    return is_following(draft) and (draft.could_be_a_move or draft.spelled)


def goes_on(draft: Draft) -> bool:
    is_a_sound = draft.trigger is Cue.TALK and not draft.utterance.text
    return is_following(draft) and not is_a_sound


def is_worth_a_question(draft: Draft) -> bool:
    """For a reply to a question of the table's own."""
    return bool(draft.state.progress.followed or is_a_memory(draft)) and may_ask_on(draft)


def may_ask_on(draft: Draft) -> bool:
    """A はい, or a reply that wasn't made out, is taken as the end of the story."""
    state, said = draft.state, draft.utterance
    most = QUESTIONS_ALONE if state.kind == "solo" else QUESTIONS_IN_A_GROUP
    return len(state.progress.followed) < most and bool(said.said) and said.intent is None


def follow(draft: Draft) -> None:
    """Takes up a noun, and asks about it. Their words stay out of the state."""
    progress, subject = draft.state.progress, subject_of(draft.utterance.said)
    topic = PAINFUL if progress.topic == PAINFUL else subject.topic or progress.topic
    noun = None if topic == PAINFUL else noun_of(draft, subject)
    if noun:
        draft.say("taking_up", word=noun)
    else:
        draft.say("listening")
    # A second question on no known topic would only say the first again.
    questions = questions_on(topic, draft.random)[bool(progress.followed and not topic) :]
    fresh = (each for each in questions if each not in progress.followed)
    question = next((each for each in fresh if not draft.state.avoids(each)), "")
    draft.read_out(question)
    draft.advance(topic=topic, followed=(*progress.followed, question), sound=True)
    draft.asks = False
    if noun and draft.state.lesson:
        draft.state.talked_of += (Played(noun.written, noun.reading),)


def noun_of(draft: Draft, subject: Subject) -> Ruby | None:
    return next((n for n in subject.nouns if draft.state.may_say(n.written, n.reading)), None)


def begin(draft: Draft) -> None:
    draft.record("resident", "talk", via=draft.event.via)
    draft.advance(chats=draft.state.progress.chats + 1, responded=True)
    follow(draft)


def go_on(draft: Draft) -> None:
    if may_ask_on(draft):
        follow(draft)
    else:
        draft.say("heard_memory")
        end(draft)


def end(draft: Draft) -> None:
    leave(draft)
    draft.say("back_to_game")
    draft.repeat()


def take_answer(draft: Draft) -> None:
    leave(draft)
    answers.hold(draft)


def leave(draft: Draft) -> None:
    draft.advance(topic="", followed=())
