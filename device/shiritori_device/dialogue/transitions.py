"""What each event does, as a table. The first row that matches is taken, and none changes nothing.

An activity may react after `FIRST`, which it can't override, and before `LAST`.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from shiritori_core.records.sessions import Ending
from shiritori_device.dialogue import (
    answers,
    asking,
    calls,
    corrections,
    greeting,
    hints,
    lesson,
    memories,
    remarks,
    requests,
    talk,
    turns,
    view,
)
from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.events import (
    ANYTHING_SAID,
    ASSENT,
    CHAT,
    COMMANDS,
    DISSENT,
    FOR_STAFF,
    VAGUE,
    WORDS,
    Cue,
    Trigger,
)
from shiritori_device.dialogue.goodbye import close
from shiritori_device.dialogue.state import IN_TURN, OPEN, PLAYING, STOPPED
from shiritori_device.dialogue.state import Phase as P
from shiritori_device.language.utterance import CALLS, NEEDS, QUESTIONS, Intent, fitting_reading

MOST_ASKS = 2  # of one question, before giving up
LONGEST_PAUSE = 20 * 60
# What began this long before the prompt ended was said without having heard the question.
EARLY = -1.5
CLEAR_NO = (*DISSENT, Intent.CONTINUE)


@dataclass(frozen=True)
class Transition:
    sources: Collection[P]
    triggers: Collection[Trigger]
    target: P | None  # None stays where it is
    condition: str
    guard: Callable[[Draft], object] | None = None  # It says nothing, and records nothing.
    action: Callable[[Draft], object] | None = None
    # An adviser may find this intent in talk that the code couldn't place.
    advisable: Intent | None = None


def saying(phrase: str) -> Callable[[Draft], None]:
    return lambda draft: draft.say(phrase)


def closing(ending: Ending) -> Callable[[Draft], P]:
    return lambda draft: close(draft, ending)


def spoken_too_early(draft: Draft) -> bool:
    """A word with the wanted kana is an attempt, and gets a reply even if it breaks a rule."""
    if not draft.spoken or (draft.event.delay or 0) >= EARLY:
        return False
    starts = view.expectation(draft.state, draft.world).starts
    return not (draft.could_be_a_move or fitting_reading(draft.utterance, starts))


def is_doubtful(draft: Draft) -> bool:
    return draft.utterance.doubtful and draft.state.phase is not P.CLARIFYING


def is_doubtful_move(draft: Draft) -> bool:
    return draft.utterance.doubtful and draft.could_be_a_move


def may_not_be_meant(draft: Draft) -> bool:
    """One member's wish to stop doesn't end a whole group's lesson."""
    is_one_of_many = bool(draft.state.lesson) and draft.state.kind != "solo"
    return (draft.utterance.doubtful or is_one_of_many) and draft.state.phase is not P.CLARIFYING


def meant_the_word(draft: Draft) -> bool:
    texts = (draft.utterance.text, *draft.utterance.readings)
    names = (draft.activity.name, *draft.world.phrases["answer_names"])
    names_it = any(name in text for name in names for text in texts)
    return draft.held.may_be_move and (draft.utterance.intent in CLEAR_NO or names_it)


def held_a_finish(draft: Draft) -> bool:
    return draft.held.utterance.intent in (Intent.FINISH, Intent.NO)


def was_searching(draft: Draft) -> bool:
    progress = draft.state.progress
    return bool(
        progress.searches and progress.hint_level < hints.CLUE and hints.unasked_rung(draft)
    )


def objects_to_echo(draft: Draft) -> bool:
    return draft.spoken and corrections.can_take_back(draft) and not draft.state.progress.hint_level


def others_have_yet_to_try(draft: Draft) -> bool:
    state = draft.state
    return state.progress.passed_on < state.seats - 1 and not state.is_shared_turn


def can_ask_again(draft: Draft) -> bool:
    return draft.state.unanswered_asks + 1 < MOST_ASKS


T = Transition

# fmt: off
CALLS_FOR_HELP = (
    T(IN_TURN, CALLS, P.CLARIFYING, "a call that could be a move",
      is_doubtful_move, answers.ask_about),
    T(PLAYING, CALLS, P.CLARIFYING, "talk that may be a call",
      is_doubtful, answers.ask_if_meant),
    T(OPEN, CALLS, P.ALERT, "a call for help", None, calls.call_staff),
    T([P.FINISHED], CALLS, None, "a call during the goodbye", None, calls.call_staff),
    T([P.CLARIFYING], ANYTHING_SAID, P.JUDGING, "it was meant as a word",
      meant_the_word, answers.confirm),
    T([P.CLARIFYING], CLEAR_NO, P.RESUMING, "a clear no", None, calls.call_off),
    T([P.CLARIFYING], [*ANYTHING_SAID, Cue.SILENCE, Cue.PAUSE, Cue.UNDO, Cue.FAULT, Cue.RESTART],
      P.ALERT, "anything else after a possible call", calls.held_call, calls.call_staff),
)

STAFF = (
    T([P.NEW], [Cue.START], P.GREETING, "staff start a session", None, greeting.greet),
    T(OPEN, [Cue.STOP], P.FINISHED, "staff end the session", None, closing("staff")),
    T(OPEN, [Cue.VOLUME], None, "staff set the volume", None, requests.set_volume),
    T(PLAYING, [Cue.PAUSE], P.PAUSED, "staff pause", None, requests.pause),
    T([P.ALERT], [Cue.ANSWERED], P.PAUSED, "staff answer the alert", None, calls.clear_alert),
    T(STOPPED, [Cue.RESUME], P.RESUMING, "staff resume play", None, requests.resume),
    T(STOPPED, [Cue.SILENCE], P.FINISHED, "nobody resumes for twenty minutes",
      lambda draft: draft.event.at - draft.state.stopped_at >= LONGEST_PAUSE,
      closing("interrupted")),
    T([P.ALERT], [Cue.SILENCE, Cue.RESTART], None, "a minute passes",
      None, saying("calling_staff")),
    T([P.PAUSED], [Cue.SILENCE, Cue.RESTART], None, "a minute passes", None, asking.keep_waiting),
    T([P.LISTENING], [Cue.SKIP], None, "staff skip a player",
      lambda draft: draft.state.kind == "turns", turns.pass_on),
    T(IN_TURN, [Cue.SKIP], P.COVERING, "staff skip the turn"),
    T([*IN_TURN, P.CHATTING, P.GAME_OVER], [Cue.CORRECT], P.JUDGING,
      "staff give the word really said",
      lambda draft: draft.utterance.readings and (draft.state.answer or draft.state.checkpoint),
      corrections.replace_answer),
    T([P.CONFIRMING, P.CLARIFYING], [Cue.UNDO], P.RESUMING, "staff withdraw the question",
      None, corrections.undo),
    T(STOPPED, [Cue.UNDO], None, "staff take the last answer back while play is stopped",
      corrections.can_undo, corrections.undo),
    T([P.LISTENING, P.CHATTING, P.CHECKING_IN, P.GAME_OVER], [Cue.UNDO], P.LISTENING,
      "staff take the last answer back", corrections.can_undo, corrections.undo),
    T(OPEN, [Cue.CREDIT], None, "staff say who really spoke",
      corrections.can_credit, corrections.credit),
    T(OPEN, [Cue.ARRIVE], None, "someone comes late", lesson.can_arrive, lesson.arrive),
    T(OPEN, [Cue.LEAVE], None, "someone leaves early", lesson.can_leave, lesson.leave),
    T([P.GREETING], [Cue.NEXT], P.RESUMING, "staff begin the lesson",
      lesson.is_paced, greeting.agree),
    T(PLAYING, [Cue.RESTART], P.RESUMING, "the program restarts", None, requests.resume),
    T(PLAYING, [Cue.FAULT], P.ERROR, "something fails", None, requests.apologise),
)

COMMANDS_AT_ANY_TIME = (
    T([P.LISTENING], [Intent.FINISH], P.CLARIFYING, "終わり that could be a move",
      is_doubtful_move, answers.ask_about),
    T([P.LISTENING], COMMANDS, P.CONFIRMING, "another command that could be a move",
      lambda draft: is_doubtful_move(draft) and answers.worth_confirming(draft), answers.ask_about),
    T(PLAYING, [Intent.FINISH], P.CLARIFYING, "talk that may be a wish to finish",
      may_not_be_meant, answers.ask_if_meant),
    T([P.GREETING, P.GAME_OVER, P.CHECKING_IN], [Intent.NO], P.CLARIFYING, "an unsure no",
      may_not_be_meant, answers.ask_if_meant),
    T(OPEN, [Intent.FINISH], P.FINISHED, "終わり", None, closing("finished")),
    T([P.GAME_OVER], [Intent.ONCE_MORE, *ASSENT], P.FINISHED, "no time for another game",
      lambda draft: draft.state.time_is_up, closing("time")),
    T([P.GAME_OVER], [Intent.ONCE_MORE], P.OPENING, "もう一度 after a game"),
    T(PLAYING, [Intent.REPEAT, Intent.ONCE_MORE], None, "they ask to hear it again",
      None, Draft.repeat, Intent.REPEAT),
    T(PLAYING, requests.VOICE_CHANGES.keys(), None, "they ask for another pace or volume",
      None, requests.change_voice),
    T(PLAYING, [Cue.TOUCHING], None, "they are spelling a word", None, asking.keep_waiting),
    T(PLAYING, [Intent.THINKING], None, "they think aloud",
      lambda draft: draft.spoken, asking.give_time),
    T([P.LISTENING], [*WORDS, Cue.TALK], None, "a remark over the device's own speech",
      spoken_too_early),
)

TALK = (
    T([*IN_TURN, P.CHATTING], [Intent.SADNESS], P.CHECKING_IN, "sadness: offer a rest",
      lambda draft: draft.state.kind == "solo" and draft.under_way, talk.offer_rest),
    T([P.CONFIRMING, P.CLARIFYING], [Intent.SADNESS], P.RESUMING, "sadness outranks the question",
      None, talk.console),
    T(PLAYING, [Intent.SADNESS], None, "sadness", None, talk.console),
    T(PLAYING, NEEDS, None, "a need", None, talk.pass_need_on),
    T([*STOPPED, P.FINISHED], FOR_STAFF, None, "sadness or a need out of play",
      None, calls.leave_word),
    T(PLAYING, QUESTIONS, None, "a question", None, talk.answer_question),
    T(PLAYING, [Intent.NEW_THEME], P.OPENING, "they ask for a theme by name",
      greeting.asks_for_a_theme, greeting.take_theme),
    T(PLAYING, [Intent.BORED], P.RESUMING, "they have had enough of the warm-up",
      lambda draft: draft.state.agreed and draft.state.next_activity and not draft.state.lesson,
      turns.next_activity),
    T(PLAYING, [Intent.NEW_THEME, Intent.BORED], P.CHOOSING_THEME, "they would like a change",
      greeting.plays_on_a_theme, requests.offer_themes),
)

A_MEMORY = (
    T([P.LISTENING], WORDS, P.JUDGING, "an answer ends the memory",
      memories.is_answered, memories.take_answer),
    T([P.LISTENING], [*VAGUE, *CHAT, Intent.YES, Intent.NO], None, "they go on with it",
      memories.goes_on, memories.go_on),
    T([P.LISTENING], [Cue.SILENCE, Intent.PASS, Intent.HINT, Intent.CONTINUE], None,
      "they have told it: back to the game", memories.is_following, memories.end),
    T([P.LISTENING], [Cue.TALK], None, "they begin on a memory", memories.begins, memories.begin),
    T([P.CHATTING], VAGUE, None, "its question brings a memory",
      memories.is_worth_a_question, memories.follow),
)

BEFORE_A_GAME = (
    T([P.GREETING], ASSENT, P.RESUMING, "they agree to play", None, greeting.agree, Intent.YES),
    T([P.GREETING], [Intent.NO], P.FINISHED, "they would rather not play",
      None, closing("declined")),
    T([P.GAME_OVER], ASSENT, P.OPENING, "they want another game", advisable=Intent.YES),
    T([P.GAME_OVER], [Intent.UNDO], P.LISTENING, "違う takes the last answer back",
      corrections.can_take_back, corrections.take_back),
    T([P.GAME_OVER, P.CHECKING_IN], [Intent.NO], P.FINISHED, "they have had enough",
      None, closing("finished")),
    T([P.GREETING, P.GAME_OVER], [Cue.SILENCE], None, "a first silence",
      can_ask_again, asking.ask_again),
    T([P.GREETING, P.GAME_OVER, P.CHECKING_IN], [Cue.SILENCE], P.FINISHED, "still no answer",
      None, closing("no_answer")),
    T([P.CHOOSING_THEME], [*ANYTHING_SAID, Cue.THEME], P.OPENING, "they name a theme",
      greeting.named_theme, greeting.take_theme),
    T([P.CHOOSING_THEME], [Intent.PASS, Intent.YES], P.OPENING, "they leave it to the device",
      None, greeting.take_theme),
    T([P.CHOOSING_THEME], [*ANYTHING_SAID, Cue.SILENCE], P.OPENING, "still no theme",
      lambda draft: draft.state.unanswered_asks >= MOST_ASKS, greeting.take_theme),
    T([P.CHOOSING_THEME], [*WORDS, Cue.UNCLEAR, Cue.SILENCE, Intent.HINT, Intent.NO], None,
      "no known theme: offer three", None, asking.ask_again),
    T([P.CHOOSING_THEME], [Cue.TALK], None, "talk: offer three",
      lambda draft: draft.utterance.text or not draft.spoken, asking.ask_again),
)

A_CHAT = (
    T([P.CHATTING], [Intent.UNDO], P.LISTENING, "違う takes the word back",
      corrections.can_take_back, corrections.take_back),
    T([P.CHATTING], [Cue.TALK], None, "a sound", lambda draft: not draft.utterance.text),
    T([P.CHATTING], [*ANYTHING_SAID, Cue.SILENCE, Cue.SKIP], P.DEVICE_TURN, "they reply, or don't",
      None, remarks.end_chat),
)

A_PLAYERS_TURN = (
    T([*IN_TURN, P.CHECKING_IN], [Cue.NEXT], P.RESUMING, "staff go on to the lesson's next part",
      lambda draft: lesson.is_paced(draft) and draft.state.next_activity, turns.next_activity),
    T([P.CHECKING_IN], WORDS, P.JUDGING, "they answer after all",
      lambda draft: draft.could_be_a_move, answers.hold),
    T([P.CHECKING_IN], [*ASSENT, Intent.HINT, Intent.PASS], P.RESUMING, "they want to go on",
      None, asking.carry_on, Intent.YES),
    T(IN_TURN, [Cue.WORD], P.JUDGING, "a word", None, answers.hold),
    T([P.CONFIRMING], ANYTHING_SAID, P.JUDGING, "the same word again",
      answers.is_said_again, answers.confirm),
    T(IN_TURN, [Cue.UNSURE], P.CONFIRMING, "a word, heard unsurely",
      answers.worth_confirming, answers.ask_about),
    T([P.CONFIRMING], [Cue.UNCLEAR, Cue.SILENCE], None, "no clear yes or no",
      can_ask_again, asking.ask_again),
    T(IN_TURN, [Cue.UNSURE, Cue.UNCLEAR], P.RETRYING, "not made out", None, answers.blame_own_ears),
    T([P.LISTENING], [Intent.HINT], None, "they are stuck and would like a hint",
      hints.has_clue, hints.on_request, Intent.HINT),
    T([P.LISTENING], [Intent.SEARCHING], None, "they search for the word",
      lambda draft: not draft.state.progress.searches or hints.has_clue(draft), hints.on_search),
    T([P.LISTENING], [Cue.SILENCE], None, "silence after a search: a hint",
      was_searching, hints.on_silence),
    T([P.LISTENING], [Cue.SILENCE, Intent.PASS], None, "a named player lets it go by",
      others_have_yet_to_try, turns.pass_on),
    T([P.LISTENING], [Cue.SILENCE], P.COVERING, "nobody in the circle has a word",
      lambda draft: draft.state.kind == "turns"),
    T([P.LISTENING], [Cue.SILENCE], None, "silence: the next hint",
      hints.unasked_rung, hints.on_silence),
    T(IN_TURN, [Intent.PASS], P.COVERING, "they want the device to take this turn",
      advisable=Intent.PASS),
    T([P.LISTENING], [Cue.SILENCE, Intent.HINT, Intent.SEARCHING], P.COVERING, "no hint is left"),
    T([P.LISTENING], [Intent.YES], P.COVERING, "はい to the offered word",
      lambda draft: draft.state.progress.hint_level == hints.OFFER),
    T([P.LISTENING], [Intent.UNDO], None, "違う takes the last answer back",
      corrections.can_take_back, corrections.take_back),
    T([P.LISTENING], [Intent.NO], None, "いいえ to the echo",
      objects_to_echo, corrections.take_back),
    T([P.LISTENING], ASSENT, None, "a murmur of agreement",
      lambda draft: draft.spoken, asking.give_time),
    T([P.LISTENING], [Cue.TALK], P.RETRYING, "letters that are no word",
      lambda draft: draft.spelled, answers.blame_own_ears),
)

ASKING_WHAT_WAS_MEANT = (
    T([P.CONFIRMING], ASSENT, P.JUDGING, "they confirm the word",
      None, answers.confirm, Intent.YES),
    T([P.CONFIRMING], DISSENT, P.COVERING, "パス was meant",
      lambda draft: draft.held.utterance.intent is Intent.PASS),
    T([P.CONFIRMING], DISSENT, P.LISTENING, "the command was meant",
      lambda draft: draft.held.utterance.intent, answers.obey_held_command),
    T([P.CONFIRMING], DISSENT, P.RETRYING, "they say that it was another word",
      None, answers.drop_refused, Intent.NO),
    T([P.CONFIRMING], [Cue.SILENCE, Intent.HINT], P.RETRYING, "no answer about the word",
      None, answers.blame_own_ears),
    T([P.CLARIFYING], [Intent.YES], P.FINISHED, "the no was meant",
      lambda draft: held_a_finish(draft) and not draft.state.agreed, closing("declined")),
    T([P.CLARIFYING], [Intent.YES], P.FINISHED, "終わり was meant",
      held_a_finish, closing("finished")),
    T([P.CLARIFYING], [Cue.SILENCE], P.JUDGING, "it was a move",
      lambda draft: draft.held.may_be_move),
    T([P.CLARIFYING], [Cue.WORD], P.JUDGING, "another word",
      lambda draft: draft.under_way and not draft.state.question, answers.hold),
    T([P.CLARIFYING], [Cue.SILENCE], P.RESUMING, "no wish to finish", None, calls.call_off),
)

ANYTHING_ELSE = (
    T(PLAYING, CHAT, None, "talk that has gone on and on, or a sound", talk.goes_by, talk.overhear),
    T(PLAYING, ANYTHING_SAID, P.FINISHED, "time ran out with the question unanswered",
      lambda draft: draft.state.time_is_up, closing("time")),
    T(PLAYING, CHAT, None, "talk that is no move", None, talk.acknowledge),
    T(PLAYING, [Intent.HARDER], None, "they want it harder", None, requests.make_harder),
    T(PLAYING, [Intent.EASIER], None, "they want it easier", None, requests.make_easier),
    T(PLAYING, [Intent.NO_HINTS], None, "they want no hints", None, requests.stop_hinting),
    T(PLAYING, [Intent.BORED], None, "boredom that a theme can't help", None, saying("may_stop")),
    T(PLAYING, [Intent.NEW_THEME, Intent.REQUEST_OTHER], None, "a request that can't be met",
      None, saying("cannot_do")),
    T(PLAYING, [Intent.THINKING, Intent.SEARCHING], None, "a filler",
      None, saying("take_your_time")),
    T(PLAYING, ANYTHING_SAID, None, "an answer to some other question", None, asking.rephrase),
    T([P.ALERT], ANYTHING_SAID, None, "typing during an alert",
      lambda draft: not draft.spoken, saying("calling_staff")),
)
# fmt: on

FIRST = (*CALLS_FOR_HELP, *STAFF, *COMMANDS_AT_ANY_TIME, *TALK, *A_MEMORY, *BEFORE_A_GAME, *A_CHAT)
LAST = (*A_PLAYERS_TURN, *ASKING_WHAT_WAS_MEANT, *ANYTHING_ELSE)
