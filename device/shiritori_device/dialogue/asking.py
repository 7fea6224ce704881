"""The question that ends a reply in each phase, and how long its answer may take."""

from shiritori_device.dialogue import answers, greeting, hints, memories, turns
from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.state import Phase
from shiritori_device.language.utterance import CALLS

STAFF_WAIT = 60.0
# Someone who has said えーと this often would be glad of a hint.
THINKING_EXTENSIONS = 6


def ask(draft: Draft) -> None:
    state = draft.state
    again = state.unanswered_asks or draft.rephrases
    match state.phase:
        case Phase.GREETING:
            invitation = "ask_to_begin" if state.lesson else "ask_to_play"
            draft.say("ask_to_play_again" if again else invitation)
        case Phase.CHOOSING_THEME:
            names = "、".join(theme.name for theme in greeting.offered_themes(draft))
            draft.say("offer_themes" if again else "ask_theme", themes=names)
        case Phase.LISTENING:
            memories.leave(draft)
            if state.player.away:
                turns.next_player(draft)
            if state.kind == "turns":
                calling = "shared_turn" if state.is_shared_turn else "your_turn"
                draft.say(calling, name=state.player.called)
            draft.activity.ask(draft)
        case Phase.CONFIRMING:
            utterance = draft.held.utterance
            word = answers.shown(draft, utterance, utterance.readings[0])
            draft.say("clarify_command" if utterance.intent else "confirm", word=word)
        case Phase.CLARIFYING:
            if draft.held.utterance.intent not in CALLS:
                draft.say("clarify_finish" if state.agreed else "clarify_decline")
            else:
                draft.say("clarify_call" if draft.held.may_be_move else "shall_i_call")
        case Phase.CHATTING:
            draft.read_out(state.question)
        case Phase.CHECKING_IN:
            draft.say("check_in")
        case Phase.GAME_OVER:
            draft.say("offer_rematch")


def wait_seconds(draft: Draft) -> float:
    match draft.state.phase:
        case Phase.LISTENING:
            return hints.wait_seconds(draft)
        case Phase.ALERT | Phase.PAUSED:
            return STAFF_WAIT
        case Phase.CLARIFYING | Phase.CONFIRMING:
            return max(draft.state.player.wait_seconds / 2, 8)
        case _:
            return draft.state.player.wait_seconds


def ask_again(draft: Draft) -> None:
    draft.state.unanswered_asks += 1
    draft.asks = True


def rephrase(draft: Draft) -> None:
    """Someone is there, so this isn't counted towards giving up."""
    draft.rephrases = draft.asks = True


def carry_on(draft: Draft) -> None:
    draft.state.unanswered_turns = 0
    draft.say("carry_on")
    draft.repeat()


def keep_waiting(draft: Draft) -> None:
    draft.waits = True


def give_time(draft: Draft) -> None:
    draft.state.extensions += 1
    if not draft.spoken:
        draft.say("take_your_time")
    draft.waits = draft.state.extensions <= THINKING_EXTENSIONS
