"""The question that ends a reply in each phase, and how long its answer may take."""

from shiritori_device.dialogue import answers, greeting, hints, memories, remarks, turns
from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.state import Phase
from shiritori_device.language.utterance import CALLS

STAFF_WAIT = 60.0


def ask(draft: Draft) -> None:
    state = draft.state
    match state.phase:
        case Phase.GREETING:
            again = state.unanswered_asks or draft.rephrases
            invitation = "ask_to_begin" if state.lesson else "ask_to_play"
            draft.say("ask_to_play_again" if again else invitation)
        case Phase.CHOOSING_THEME:
            names = "、".join(theme.name for theme in greeting.offered_themes(draft))
            again = state.unanswered_asks or draft.rephrases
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
            utterance = answers.held(draft).utterance
            word = answers.shown(draft, utterance, utterance.readings[0])
            draft.say("clarify_command" if utterance.intent else "confirm", word=word)
        case Phase.CLARIFYING:
            answer = answers.held(draft)
            if answer.utterance.intent not in CALLS:
                draft.say("clarify_finish" if state.agreed else "clarify_decline")
            else:
                draft.say("clarify_call" if answer.may_be_move else "shall_i_call")
        case Phase.CHATTING:
            remarks.ask(draft)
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
