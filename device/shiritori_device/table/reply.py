"""One reply of the device, as `play` and `simulate` report it."""

from dataclasses import dataclass

from shiritori_device.dialogue.activity import World
from shiritori_device.dialogue.events import Say
from shiritori_device.dialogue.state import Phase, State
from shiritori_device.language.speech import caption


@dataclass(frozen=True)
class Reply:
    state: str
    say: str
    verdict: str | None
    word: str | None
    next: str | None
    alert: str | None
    over: str | None
    heard: str | None  # the reading that was judged
    confirming: str | None  # the reading that the device is asking about
    activity: str
    count: int | None
    answer: str | None  # the reading that the device has in mind for its question
    cue: int | None  # in 言葉の練習
    means: str | None = None  # of the line that was typed

    @property
    def asks(self) -> bool:
        """It puts a question about what was just said, and has not yet acted."""
        return self.means is not None and self.state in (Phase.CONFIRMING, Phase.CLARIFYING)


def reply_of(state: State, world: World, said: Say | None) -> Reply:
    activity = world.activities[state.activity]
    game = world.snapshot(state)
    over = {Phase.GAME_OVER: f"{game.loser}_lost", Phase.FINISHED: "finished"}.get(state.phase)
    asked_about = state.answer.utterance.readings if state.answer else ()
    question = None if state.ending else activity.expectation(state, world).question
    return Reply(
        state=state.phase.value,
        say=caption(said.speech) if said else "",
        verdict=said.verdict if said else None,
        word=said.word if said else None,
        next=world.wanted(state),
        alert="help" if state.alert == "despair" else state.alert,
        over=over,
        heard=said.heard if said else None,
        confirming=asked_about[0] if asked_about and state.phase is Phase.CONFIRMING else None,
        activity=state.activity,
        count=game.count,
        answer=question.answer.reading if question and not question.many else None,
        cue=None if state.ending else game.cue,
    )
