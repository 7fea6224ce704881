"""In a group, each answers a neighbour's word. The device only rescues."""

from shiritori_device.activities.shiritori import moves
from shiritori_device.activities.shiritori.game import game_of
from shiritori_device.activities.shiritori.opponent import opponent_in
from shiritori_device.dialogue import guards, hints, turns
from shiritori_device.dialogue.activity import Draft
from shiritori_device.language.speech import Ruby
from shiritori_device.language.wording import listed

ROUNDS_IN_A_LESSON, FEWEST_IN_A_LESSON = 3, 12  # words


def can_follow(draft: Draft) -> bool:
    opponent = opponent_in(draft)
    return draft.state.kind != "solo" and bool(opponent.playable(opponent.plain, draft.wanted))


def hand_on(draft: Draft) -> None:
    turns.next_player(draft)
    moves.want(draft, draft.wanted)


def needs_a_choice(draft: Draft) -> bool:
    state, progress = draft.state, draft.state.progress
    is_new = hints.OFFER not in (progress.hint_level, progress.overheard)
    is_welcome = state.kind == "turns" and state.player.wants_hints and draft.gentle
    return is_welcome and is_new and not guards.out_of_tries(draft) and guards.has_clue(draft)


def offer_a_choice(draft: Draft) -> None:
    draft.advance(hint_level=hints.next_rung(draft, hints.OFFER))
    draft.asks = True


def say_choices(draft: Draft) -> None:
    hint, others = draft.state.progress.hint, draft.activity.choices(draft.state, draft.world)
    words = list(dict.fromkeys(Ruby(w.written, w.reading) for w in (hint, *others) if w))
    draft.advance(offered=tuple(word.reading for word in words[:2]))
    draft.say("choose" if len(words) > 1 else "hint_offer", word=listed(words[:2]))


def part_is_over(draft: Draft) -> bool:
    state = draft.state
    enough = max(ROUNDS_IN_A_LESSON * state.present, FEWEST_IN_A_LESSON)
    has_run = len(game_of(state).chain) > enough or turns.warm_up_has_run_long(state)
    return state.lesson is not None and has_run and len(game_of(state).chain) > 1


def end_part(draft: Draft) -> None:
    draft.activity.sum_up(draft)
    turns.next_player(draft)
    turns.next_activity(draft)
