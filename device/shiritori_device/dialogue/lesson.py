"""A lesson of the course: its welcome, the order of its parts, and who is there."""

from dataclasses import replace

from shiritori_core.course.lessons import FRAME, MINUTES, Lesson, PartName, lesson
from shiritori_device.dialogue.activity import Draft, World
from shiritori_device.dialogue.events import Seat
from shiritori_device.dialogue.state import MOST_MISSES, Phase, Progress, State

PARTS = tuple(FRAME)


def lesson_of(state: State) -> Lesson:
    assert state.lesson is not None
    return lesson(state.lesson)


def part_of(state: State) -> PartName:
    return PARTS[state.part]


def enter(state: State, part: int) -> None:
    """A part that starts late still gets half of its time."""
    activities = {"warm_up": lesson_of(state).warm_up, "shiritori": "shiritori"}
    state.part = part
    state.activity, *later = (activities.get(name, "course") for name in PARTS[part:])
    state.next_activity = later[0] if later else None
    minute = 60 * state.minutes / MINUTES
    planned = minute * sum(FRAME[name] for name in PARTS[: part + 1])
    state.part_ends = max(planned, state.elapsed + minute * FRAME[PARTS[part]] / 2)
    if state.activity == "course":  # An opinion can't be wrong, so everyone is asked again.
        state.players = tuple(
            replace(player, misses=min(player.misses, MOST_MISSES - 1)) for player in state.players
        )


def step_of(state: State, world: World) -> str:
    """What 次へ would leave, so that a second tap doesn't skip the next thing too."""
    return f"{state.part}/{world.snapshot(state).step}"


def is_paced(draft: Draft) -> bool:
    is_current = draft.event.value in ("", step_of(draft.state, draft.world))
    return draft.state.lesson is not None and is_current


def can_arrive(draft: Draft) -> bool:
    players, position = draft.state.players, int(draft.event.value)
    return position < len(players) and players[position].away


def can_leave(draft: Draft) -> bool:
    state, position = draft.state, int(draft.event.value)
    is_there = position < len(state.players) and not state.players[position].away
    return state.kind == "turns" and is_there and state.present > 1


def arrive(draft: Draft) -> None:
    state, position = draft.state, int(draft.event.value)
    if not state.players[position].seated:
        draft.effects.append(Seat(position))
    draft.change_player(position, away=False, seated=True)
    draft.record("resident", "arrive", position=position)
    if state.phase is Phase.LISTENING:
        draft.say("arrived", name=state.players[position].called)


def leave(draft: Draft) -> None:
    """Without a word, since they may be going to the toilet."""
    state, position = draft.state, int(draft.event.value)
    draft.change_player(position, away=True)
    draft.record("resident", "leave", position=position)
    if position == state.position and state.phase is Phase.LISTENING:
        state.progress = Progress()
        draft.asks = True
