"""What follows from the referee's verdict on a player's word."""

from shiritori_core.words import kana
from shiritori_core.words.rules import next_kana
from shiritori_device.activities.difficulty import adapt
from shiritori_device.activities.shiritori.game import change, game_of, may_mention_theme
from shiritori_device.activities.shiritori.judging import judge_answer
from shiritori_device.activities.shiritori.referee import Verdict
from shiritori_device.dialogue import answers, hints, remarks
from shiritori_device.dialogue.activity import Draft, Ruling

PRAISE_CHANCE = 0.3
LONG_WORD = 6  # morae


def ruling(draft: Draft) -> Ruling:
    if draft.ruling is None:
        judged = judge_answer(draft, answers.held(draft).utterance)
        draft.ruling = Ruling(judged.verdict, judged.reading)
    return draft.ruling


def is_acceptable(draft: Draft) -> bool:
    lenient = (Verdict.REPEATED, Verdict.OFF_THEME) if draft.gentle else ()
    return ruling(draft).verdict in (Verdict.OK, *lenient)


def is_unknown(draft: Draft) -> bool:
    return ruling(draft).verdict == Verdict.UNKNOWN_WORD


def loses(draft: Draft) -> bool:
    return not draft.gentle and ruling(draft).verdict in (Verdict.ENDS_IN_N, Verdict.REPEATED)


def may_lose_unconfirmed(draft: Draft) -> bool:
    answer = answers.held(draft)
    return loses(draft) and answer.via == "voice" and not answer.confirmed


def confirm_loss(draft: Draft) -> None:
    draft.ruling = None
    draft.asks = True


def accept(draft: Draft) -> None:
    state = draft.state
    word = answers.accept(draft, ruling(draft))
    progress = state.progress
    change(draft, chain=(*game_of(state).chain, word), wanted=next_kana(word.reading, state.rules))
    if not progress.misheard:
        adapt(draft, unaided=progress.hint_level == 0)
    answers.echo(draft, word.ruby)
    if ruling(draft).verdict == Verdict.OFF_THEME and may_mention_theme(draft):
        draft.say("off_theme_accepted")
    elif remarks.remark_on(draft, word):
        return
    elif progress.hint_level >= hints.CLUE:
        draft.say("praise_after_hint")
    elif len(kana.morae(word.reading)) >= LONG_WORD and draft.random.random() < 0.6:
        draft.say("praise_long_word")
    elif draft.random.random() < PRAISE_CHANCE:
        draft.say("praise")


def invite_another(draft: Draft) -> None:
    word = answers.turn_down(draft, ruling(draft))
    if draft.state.kind == "solo":  # Neighbours needn't hear a miss twice.
        answers.echo(draft, word)
    if ruling(draft).verdict == Verdict.WRONG_LENGTH:
        say_length(draft)
    else:
        draft.say(ruling(draft).verdict)


def say_length(draft: Draft) -> None:
    rules = draft.state.rules
    draft.say("exact_length" if rules.exact_length else "least_length", n=str(rules.length))


def lose(draft: Draft) -> None:
    answers.echo(draft, answers.turn_down(draft, ruling(draft)))
    draft.say(f"lost_{ruling(draft).verdict}")
    change(draft, loser="resident", wanted=None)
