"""Whose turn it is, and its beginning and end."""

from dataclasses import replace

from shiritori_core.records.sessions import TurnKind
from shiritori_core.words.themes import Word
from shiritori_device.dialogue import lesson
from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.events import Cue
from shiritori_device.dialogue.hints import CLUE, give_head_start
from shiritori_device.dialogue.state import Played, Progress
from shiritori_device.language.utterance import Intent


def begin(draft: Draft) -> None:
    draft.state.progress = Progress()
    give_head_start(draft)


def next_player(draft: Draft) -> None:
    state = draft.state
    if state.kind == "turns":
        seats = [*range(state.position + 1, len(state.players)), *range(state.position + 1)]
        state.position = next(seat for seat in seats if not state.players[seat].away)


def count_miss(draft: Draft) -> None:
    if draft.state.kind == "turns" and not draft.state.is_shared_turn:
        draft.change_player(misses=draft.state.player.misses + 1)


def count_success(draft: Draft) -> None:
    draft.state.faults = draft.state.unanswered_turns = 0
    if not draft.state.is_shared_turn:
        draft.change_player(misses=0)


def pass_on(draft: Draft) -> None:
    progress = draft.state.progress
    end_unanswered(draft, always=draft.state.progress.hint_level > 0)
    draft.state.progress = Progress(
        hint=progress.hint,
        offered=progress.offered,
        responded=progress.responded,
        passed_on=progress.passed_on + 1,
        overheard=max(progress.overheard, progress.hint_level * (progress.hint_level >= CLUE)),
    )
    draft.say("pass_on")
    next_player(draft)


def let_go(draft: Draft) -> None:
    """The turn ends with no answer from the player."""
    state, progress = draft.state, draft.state.progress
    end_unanswered(draft)
    state.streak = 0
    state.unanswered_turns = 0 if progress.responded else state.unanswered_turns + 1
    if state.kind == "solo" and not (progress.sound or progress.responded):
        state.unanswered_turns += 1


def end_unanswered(draft: Draft, *, always: bool = False) -> None:
    """`always` is for a turn that staff skip, so that its hints are on record."""
    state = draft.state
    held = state.answer.utterance.intent if state.answer else None
    passes = Intent.PASS in (draft.trigger, held)
    if (passes or always or draft.trigger is Cue.SILENCE) and not state.is_shared_turn:
        draft.record("resident", "pass" if passes else "silent")
        count_miss(draft)
    state.answer = None
    move_on(draft)


def move_on(draft: Draft) -> None:
    checkpoint = draft.state.checkpoint
    draft.state.checkpoint = checkpoint and replace(checkpoint, is_past=True)


def play_for_device(draft: Draft, word: Word, kind: TurnKind) -> Played:
    draft.record("device", kind, heard=word.written, reading=word.reading, accepted=True)
    draft.played = word.reading
    state, checkpoint = draft.state, draft.state.checkpoint
    if kind == "covered" and checkpoint and checkpoint.play == state.play:
        state.checkpoint = replace(checkpoint, given=word)
    return Played(word.written, word.reading, by_device=True)


def open_game(draft: Draft, play: object) -> None:
    state = draft.state
    state.game += 1
    state.play, state.checkpoint = play, None
    begin(draft)


def next_activity(draft: Draft) -> None:
    state = draft.state
    assert state.next_activity is not None
    state.activity, state.next_activity = state.next_activity, None
    if state.lesson:
        lesson.enter(state, state.part + 1)
    state.players = tuple(player.starting(state.activity) for player in state.players)
    state.play = state.checkpoint = state.answer = None
    state.warm_up_seconds, state.streak, state.question = state.elapsed, 0, ""
    begin(draft)
    draft.say("first_activity" if state.part == 1 else "next_activity")
