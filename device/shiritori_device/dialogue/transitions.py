"""The dialogue as a table. The first row that matches is taken, and no match changes nothing.

An activity's own rows come after `FIRST`, which it can't override, and before `LAST`.
"""

from shiritori_device.dialogue import (
    answers,
    calls,
    corrections,
    greeting,
    guards,
    hints,
    requests,
    staff,
    turns,
    waiting,
)
from shiritori_device.dialogue.events import Cue
from shiritori_device.dialogue.goodbye import closing
from shiritori_device.dialogue.rows import (
    AGAIN,
    ANYTHING_SAID,
    ASSENT,
    COMMANDS,
    DISSENT,
    IN_TURN,
    ONWARD,
    OPEN,
    PLAYING,
    STOPPED,
    WORDS,
)
from shiritori_device.dialogue.rows import Transition as T
from shiritori_device.dialogue.state import Phase as P
from shiritori_device.language.utterance import CALLS, Intent

# fmt: off
CALLS_FOR_HELP = (
    T(IN_TURN, CALLS, P.JUDGING, "a call that is surely a move",
      guards.surely_a_move, answers.hold),
    T(IN_TURN, CALLS, P.CLARIFYING, "a call that could be a move",
      guards.could_be_a_move, answers.ask_about),
    T(OPEN, CALLS, P.ALERT, "a call for help", None, calls.call_staff),
    T([P.FINISHED], CALLS, None, "a call during the goodbye", None, calls.call_staff),
    T([P.CLARIFYING], ANYTHING_SAID, P.JUDGING, "it was meant as a word",
      guards.meant_the_word, answers.confirm),
    T([P.CLARIFYING], [*ANYTHING_SAID, Cue.SILENCE, Cue.PAUSE, Cue.FAULT, Cue.RESTART], P.ALERT,
      "anything else after a possible call", guards.held_a_call, calls.call_staff),
)

STAFF = (
    T([P.NEW], [Cue.START], P.GREETING, "staff start a session", None, greeting.greet),
    T(OPEN, [Cue.STOP], P.FINISHED, "staff end the session", None, closing("staff")),
    T(OPEN, [Cue.VOLUME], None, "staff set the volume", None, staff.set_volume),
    T(PLAYING, [Cue.PAUSE], P.PAUSED, "staff pause", None, staff.pause),
    T([P.ALERT], [Cue.ANSWERED], P.PAUSED, "staff answer the alert", None, calls.clear_alert),
    T(STOPPED, [Cue.RESUME], P.RESUMING, "staff resume play", None, staff.resume),
    T(STOPPED, [Cue.SILENCE], P.FINISHED, "nobody resumes for twenty minutes",
      guards.left_too_long, closing("interrupted")),
    T([P.ALERT], [Cue.SILENCE, Cue.RESTART], None, "a minute passes", None, calls.reassure),
    T([P.PAUSED], [Cue.SILENCE, Cue.RESTART], None, "a minute passes", None, waiting.keep_waiting),
    T([P.LISTENING], [Cue.SKIP], None, "staff skip a player", guards.in_named_turns, turns.pass_on),
    T(IN_TURN, [Cue.SKIP], P.COVERING, "staff skip the turn"),
    T([*IN_TURN, P.GAME_OVER], [Cue.CORRECT], P.JUDGING, "staff give the word really said",
      guards.can_correct, corrections.replace_answer),
    T(OPEN, [Cue.CREDIT], None, "staff say who really spoke",
      guards.can_credit, corrections.credit),
)

COMMANDS_AT_ANY_TIME = (
    T([P.LISTENING], [Intent.FINISH], P.CLARIFYING, "終わり that could be a move",
      guards.could_be_a_move, answers.ask_about),
    T([P.LISTENING], COMMANDS, P.CONFIRMING, "another command that could be a move",
      guards.may_ask_if_a_move, answers.ask_about),
    T(OPEN, [Intent.FINISH], P.FINISHED, "終わり", None, closing("finished")),
    T([P.GAME_OVER], [Intent.ONCE_MORE, *ASSENT], P.FINISHED, "no time for another game",
      guards.time_is_up, closing("time")),
    T([P.GAME_OVER], [Intent.ONCE_MORE], P.OPENING, "もう一度 after a game"),
    T(PLAYING, AGAIN, None, "they ask to hear it again", None, waiting.repeat, Intent.REPEAT),
    T(PLAYING, [Intent.SLOWER], None, "they ask for slower speech", None, requests.speak_slower),
    T(PLAYING, [Intent.LOUDER], None, "they ask for louder speech", None, requests.speak_louder),
    T(PLAYING, [Cue.TOUCHING], None, "they are spelling a word", None, waiting.keep_waiting),
    T(PLAYING, [Intent.THINKING], None, "they think aloud", guards.spoken, waiting.give_time),
    T([P.LISTENING], [*WORDS, Cue.UNCLEAR], None, "a remark over the device's own speech",
      guards.spoken_too_early),
)

BEFORE_A_GAME = (
    T([P.GREETING], ASSENT, P.RESUMING, "they agree to play", None, greeting.agree, Intent.YES),
    T([P.GREETING], [Intent.NO], P.FINISHED, "they would rather not play",
      None, closing("declined")),
    T([P.GAME_OVER], ASSENT, P.OPENING, "they want another game", advisable=Intent.YES),
    T([P.GAME_OVER], [Intent.UNDO], P.LISTENING, "違う takes the last answer back",
      guards.can_take_back, corrections.take_back),
    T([P.GAME_OVER, P.CHECKING_IN], [Intent.NO], P.FINISHED, "they have had enough",
      None, closing("finished")),
    T([P.GREETING, P.GAME_OVER], [Cue.SILENCE], None, "a first silence",
      guards.can_ask_again, waiting.ask_again),
    T([P.GREETING, P.GAME_OVER, P.CHECKING_IN], [Cue.SILENCE], P.FINISHED, "still no answer",
      None, closing("no_answer")),
    T([P.CHOOSING_THEME], [*ANYTHING_SAID, Cue.THEME], P.OPENING, "they name a theme",
      guards.names_theme, greeting.take_theme),
    T([P.CHOOSING_THEME], [Intent.PASS, Intent.YES], P.OPENING, "they leave it to the device",
      None, greeting.pick_theme),
    T([P.CHOOSING_THEME], [*ANYTHING_SAID, Cue.SILENCE], P.OPENING, "still no theme",
      guards.gave_up_on_theme, greeting.pick_theme),
    T([P.CHOOSING_THEME], [*WORDS, Cue.UNCLEAR, Cue.SILENCE, Intent.HINT, Intent.NO], None,
      "no known theme: offer three", None, waiting.ask_again),
    T([P.CHOOSING_THEME], [Cue.TALK], None, "talk: offer three", guards.says_something,
      waiting.ask_again),
)

BETWEEN_TURNS = (
    T([P.DEVICE_TURN], ONWARD, P.FINISHED, "time is up", guards.time_is_up, closing("time")),
    T([P.HANDING_OVER], ONWARD, P.FINISHED, "nothing is left to play",
      guards.nothing_to_answer, closing("finished")),
    T([P.HANDING_OVER], ONWARD, P.CHECKING_IN, "the player has fallen silent",
      guards.fell_silent, turns.begin),
    T([P.HANDING_OVER], ONWARD, P.FINISHED, "time is up", guards.time_is_up, closing("time")),
)

RECOVERY = (
    T(PLAYING, [Cue.RESTART], P.RESUMING, "the program restarts", None, staff.resume),
    T(PLAYING, [Cue.FAULT], P.ERROR, "something fails", None, staff.apologise),
    T([P.ERROR], ONWARD, P.FINISHED, "it keeps failing", guards.keeps_failing, closing("error")),
    T([P.ERROR], ONWARD, P.RESUMING, "try again"),
    T([P.RESUMING], ONWARD, P.GREETING, "they have yet to agree", guards.has_yet_to_agree),
    T([P.RESUMING], ONWARD, P.CHOOSING_THEME, "there is no theme yet", guards.has_no_theme),
    T([P.RESUMING], ONWARD, P.GAME_OVER, "a game has just ended", guards.game_was_lost),
    T([P.RESUMING], ONWARD, P.LISTENING, "a game is under way", guards.in_mid_game),
    T([P.RESUMING], ONWARD, P.OPENING, "a game can begin"),
)

A_PLAYERS_TURN = (
    T([P.HANDING_OVER], ONWARD, P.LISTENING, "the player's turn", None, turns.begin),
    T([P.CHECKING_IN], WORDS, P.JUDGING, "they answer after all",
      guards.could_be_a_move, answers.hold),
    T([P.CHECKING_IN], [*ASSENT, Intent.HINT, Intent.PASS], P.LISTENING, "they want to go on",
      None, waiting.carry_on, Intent.YES),
    T(IN_TURN, [Cue.WORD], P.JUDGING, "a word", None, answers.hold),
    T([P.CONFIRMING], ANYTHING_SAID, P.JUDGING, "the same word again",
      guards.said_again, answers.confirm),
    T(IN_TURN, [Cue.UNSURE], P.CONFIRMING, "a word, heard unsurely",
      guards.worth_confirming, answers.ask_about),
    T([P.CONFIRMING], [Cue.UNCLEAR, Cue.SILENCE], None, "no clear yes or no",
      guards.can_ask_again, waiting.ask_again),
    T(IN_TURN, [Cue.UNSURE, Cue.UNCLEAR], P.RETRYING, "not made out", None, answers.blame_own_ears),
    T([P.LISTENING], [Intent.HINT], None, "they are stuck and would like a hint",
      guards.has_clue, hints.on_request, Intent.HINT),
    T([P.LISTENING], [Cue.SILENCE, Intent.PASS], None, "a named player lets it go by",
      guards.others_have_yet_to_try, turns.pass_on),
    T([P.LISTENING], [Cue.SILENCE], P.COVERING, "nobody in the circle has a word",
      guards.in_named_turns),
    T([P.LISTENING], [Cue.SILENCE], None, "silence: the next hint",
      guards.has_hint, hints.on_silence),
    T(IN_TURN, [Intent.PASS], P.COVERING, "they want the device to take this turn",
      advisable=Intent.PASS),
    T([P.LISTENING], [Cue.SILENCE, Intent.HINT], P.COVERING, "no hint is left"),
    T([P.LISTENING], [Intent.YES], P.COVERING, "はい to the offered word", guards.was_offered),
    T([P.LISTENING], [Intent.UNDO], None, "違う takes the last answer back",
      guards.can_take_back, corrections.take_back),
    T([P.LISTENING], [Intent.NO], None, "いいえ to the echo",
      guards.objects_to_echo, corrections.take_back),
    T([P.LISTENING], ASSENT, None, "a murmur of agreement", guards.spoken, waiting.give_time),
    T([P.LISTENING], [Cue.TALK], P.RETRYING, "typing that is no word",
      guards.typed, answers.blame_own_ears),
    T([P.RETRYING], ONWARD, P.COVERING, "gentle: the third try", guards.out_of_tries),
    T([P.RETRYING], ONWARD, P.FINISHED, "classic: time is up", guards.overran, closing("time")),
    T([P.RETRYING], ONWARD, P.LISTENING, "the second try: a hint",
      guards.tried_twice, hints.on_request),
    T([P.RETRYING], ONWARD, P.LISTENING, "another try"),
)

ASKING_WHAT_WAS_MEANT = (
    T([P.CONFIRMING], ASSENT, P.JUDGING, "they confirm the word",
      None, answers.confirm, Intent.YES),
    T([P.CONFIRMING], DISSENT, P.COVERING, "パス was meant", guards.held_a_pass),
    T([P.CONFIRMING], DISSENT, P.LISTENING, "the command was meant",
      guards.held_a_command, answers.obey_held_command),
    T([P.CONFIRMING], DISSENT, P.RETRYING, "they say that it was another word",
      None, answers.drop_refused, Intent.NO),
    T([P.CONFIRMING], [Cue.SILENCE, Intent.HINT], P.RETRYING, "no answer about the word",
      None, answers.blame_own_ears),
    T([P.CLARIFYING], [Intent.YES], P.FINISHED, "終わり was meant",
      guards.held_a_finish, closing("finished")),
    T([P.CLARIFYING], [Cue.SILENCE], P.JUDGING, "no wish to finish"),
    T([P.CLARIFYING], [Cue.WORD], P.JUDGING, "another word", None, answers.hold),
)

ANYTHING_ELSE = (
    T(PLAYING, [Cue.TALK], None, "talk that is no move", guards.spoken, waiting.note_talk),
    T(PLAYING, ANYTHING_SAID, P.FINISHED, "time ran out with the question unanswered",
      guards.time_is_up, closing("time")),
    T(PLAYING, [Intent.THINKING], None, "a typed filler", None, waiting.encourage),
    T(PLAYING, ANYTHING_SAID, None, "an answer to some other question", None, waiting.rephrase),
    T([P.ALERT], ANYTHING_SAID, None, "typing during an alert", guards.typed, calls.reassure),
)
# fmt: on

FIRST = (*CALLS_FOR_HELP, *STAFF, *COMMANDS_AT_ANY_TIME, *BEFORE_A_GAME, *BETWEEN_TURNS, *RECOVERY)
LAST = (*A_PLAYERS_TURN, *ASKING_WHAT_WAS_MEANT, *ANYTHING_ELSE)
