"""The conditions in the transition table. A guard says nothing and records nothing."""

from shiritori_device.dialogue import answers, greeting, hints, view
from shiritori_device.dialogue.activity import FREE, Draft
from shiritori_device.dialogue.state import Phase
from shiritori_device.language.utterance import CALLS, Intent, fitting_reading
from shiritori_device.language.wording import sounds_like_blame

MAX_TRIES = 3
MAX_FAULTS = 3
ASKS_BEFORE_GIVING_UP = 2
# A solo turn with no sound at all counts double.
UNANSWERED_TURNS = 2
LONGEST_PAUSE = 20 * 60
# What began this long before the prompt ended was said without having heard the question.
EARLY = -1.5


def could_be_a_move(draft: Draft) -> bool:
    return not draft.state.question and draft.activity.fits(draft)


def spoken_too_early(draft: Draft) -> bool:
    """A word with the wanted kana is an attempt, and gets a reply even if it breaks a rule."""
    delay, starts = draft.event.delay, view.expectation(draft.state, draft.world).starts
    is_attempt = could_be_a_move(draft) or fitting_reading(draft.utterance, starts)
    return draft.spoken and delay is not None and delay < EARLY and not is_attempt


def spoken(draft: Draft) -> bool:
    return draft.spoken


def says_something(draft: Draft) -> bool:
    return bool(draft.utterance.text) or not draft.spoken


def typed(draft: Draft) -> bool:
    return not draft.spoken


def worth_confirming(draft: Draft) -> bool:
    utterance = draft.utterance
    return (
        draft.state.progress.tries < MAX_TRIES
        and bool(utterance.readings)
        and not sounds_like_blame(utterance.text, utterance.readings[0])
    )


def is_doubtful_move(draft: Draft) -> bool:
    return draft.utterance.doubtful and could_be_a_move(draft)


def may_ask_if_a_move(draft: Draft) -> bool:
    return is_doubtful_move(draft) and worth_confirming(draft)


def said_again(draft: Draft) -> bool:
    return draft.utterance.readings[:1] == answers.held(draft).utterance.readings[:1]


def held_a_call(draft: Draft) -> bool:
    return answers.held(draft).utterance.intent in CALLS


def held_a_command(draft: Draft) -> bool:
    return answers.held(draft).utterance.intent is not None


def held_a_pass(draft: Draft) -> bool:
    return answers.held(draft).utterance.intent is Intent.PASS


def held_a_finish(draft: Draft) -> bool:
    return answers.held(draft).utterance.intent in (Intent.FINISH, Intent.NO)


def held_a_refusal(draft: Draft) -> bool:
    return held_a_finish(draft) and has_yet_to_agree(draft)


def is_doubtful(draft: Draft) -> bool:
    return draft.utterance.doubtful and draft.state.phase is not Phase.CLARIFYING


def may_not_be_meant(draft: Draft) -> bool:
    """One member's wish to stop doesn't end a whole group's lesson."""
    is_one_of_many = in_a_lesson(draft) and draft.state.kind != "solo"
    return is_doubtful(draft) or (is_one_of_many and draft.state.phase is not Phase.CLARIFYING)


def held_may_be_a_move(draft: Draft) -> bool:
    return answers.held(draft).may_be_move


def says_no(draft: Draft) -> bool:
    return draft.utterance.intent in (Intent.NO, Intent.UNDO, Intent.CONTINUE)


def meant_the_word(draft: Draft) -> bool:
    said = draft.utterance
    texts = (said.text, *said.readings)
    names = (draft.activity.name, *draft.world.phrases["answer_names"])
    names_it = said.intent not in CALLS and any(name in text for name in names for text in texts)
    return held_may_be_a_move(draft) and (says_no(draft) or names_it)


def spelled(draft: Draft) -> bool:
    return draft.event.via in ("touch", "board")


def alone_in_mid_game(draft: Draft) -> bool:
    return draft.state.kind == "solo" and in_mid_game(draft)


def plays_on_a_theme(draft: Draft) -> bool:
    return draft.state.agreed and draft.activity.themed and not in_a_lesson(draft)


def asks_for_a_theme(draft: Draft) -> bool:
    if not plays_on_a_theme(draft):
        return False
    named = greeting.named_theme(draft)
    return named is not None and named[0] not in (draft.state.theme_id, FREE)


def out_of_tries(draft: Draft) -> bool:
    return draft.gentle and draft.state.progress.tries >= MAX_TRIES


def tried_twice(draft: Draft) -> bool:
    progress = draft.state.progress
    wanted = draft.state.player.wants_hints
    return wanted and progress.tries >= 2 and (draft.gentle or progress.misheard)


def has_hint(draft: Draft) -> bool:
    return hints.unasked_rung(draft) is not None


def was_searching(draft: Draft) -> bool:
    progress = draft.state.progress
    return progress.searches > 0 and progress.hint_level < hints.CLUE and has_hint(draft)


def may_search_on(draft: Draft) -> bool:
    return not draft.state.progress.searches or has_clue(draft)


def has_clue(draft: Draft) -> bool:
    return hints.next_rung(draft, hints.CLUE) is not None


def was_offered(draft: Draft) -> bool:
    return draft.state.progress.hint_level == hints.OFFER


def can_undo(draft: Draft) -> bool:
    checkpoint = draft.state.checkpoint
    return checkpoint is not None and bool(checkpoint.answer.utterance.readings)


def can_take_back(draft: Draft) -> bool:
    checkpoint = draft.state.checkpoint
    return checkpoint is not None and can_undo(draft) and not checkpoint.is_past


def has_nothing_to_take_back(draft: Draft) -> bool:
    return not can_take_back(draft)


def objects_to_echo(draft: Draft) -> bool:
    return draft.spoken and can_take_back(draft) and draft.state.progress.hint_level == 0


def can_correct(draft: Draft) -> bool:
    state = draft.state
    return bool(draft.utterance.readings and (state.answer or state.checkpoint))


def can_credit(draft: Draft) -> bool:
    state = draft.state
    in_range = 0 <= int(draft.event.value) < len(state.players)
    return state.kind == "turns" and in_range and state.checkpoint is not None


def others_have_yet_to_try(draft: Draft) -> bool:
    state = draft.state
    return (
        state.kind == "turns"
        and not state.is_shared_turn
        and state.progress.passed_on < state.present - 1
    )


def in_named_turns(draft: Draft) -> bool:
    return draft.state.kind == "turns"


def time_is_up(draft: Draft) -> bool:
    return draft.state.time_is_up and not draft.state.next_activity


def overran(draft: Draft) -> bool:
    return time_is_up(draft) and draft.state.progress.tries >= MAX_TRIES


def nothing_to_answer(draft: Draft) -> bool:
    return not in_mid_game(draft)


def warm_up_is_over(draft: Draft) -> bool:
    return is_warming_up(draft) and nothing_to_answer(draft)


def in_a_lesson(draft: Draft) -> bool:
    return draft.state.lesson is not None


def lesson_is_over(draft: Draft) -> bool:
    return in_a_lesson(draft) and nothing_to_answer(draft)


def may_skip_warm_up(draft: Draft) -> bool:
    return is_warming_up(draft) and not in_a_lesson(draft)


def is_warming_up(draft: Draft) -> bool:
    return draft.state.agreed and draft.state.next_activity is not None


def has_a_question(draft: Draft) -> bool:
    return bool(draft.state.question)


def fell_silent(draft: Draft) -> bool:
    return draft.state.unanswered_turns >= UNANSWERED_TURNS


def can_ask_again(draft: Draft) -> bool:
    return draft.state.unanswered_asks + 1 < ASKS_BEFORE_GIVING_UP


def gave_up_on_theme(draft: Draft) -> bool:
    return draft.state.unanswered_asks >= ASKS_BEFORE_GIVING_UP


def names_theme(draft: Draft) -> bool:
    return greeting.named_theme(draft) is not None


def left_too_long(draft: Draft) -> bool:
    return draft.event.at - draft.state.stopped_at >= LONGEST_PAUSE


def keeps_failing(draft: Draft) -> bool:
    return draft.state.faults >= MAX_FAULTS


def is_classic(draft: Draft) -> bool:
    return not draft.gentle


def has_yet_to_agree(draft: Draft) -> bool:
    return not draft.state.agreed


def has_no_theme(draft: Draft) -> bool:
    return draft.state.theme_id is None and draft.activity.asks_for_theme


def game_was_lost(draft: Draft) -> bool:
    return draft.activity.loser(draft.state) is not None


def in_mid_game(draft: Draft) -> bool:
    return draft.activity.under_way(draft.state)


def awaits_a_move(draft: Draft) -> bool:
    return in_mid_game(draft) and not has_a_question(draft)
