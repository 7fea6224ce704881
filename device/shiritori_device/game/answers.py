"""What the device does with a player's answer."""

from dataclasses import replace

from shiritori_core.words import kana
from shiritori_core.words.rules import next_kana
from shiritori_device.game import hints
from shiritori_device.game.draft import Draft
from shiritori_device.game.events import Amend
from shiritori_device.game.judging import judge_answer, shown
from shiritori_device.game.opponent import adapted
from shiritori_device.game.referee import Judgement, Verdict
from shiritori_device.game.state import Answer, Checkpoint, Link
from shiritori_device.language.speech import Ruby
from shiritori_device.language.utterance import Intent, Outcome
from shiritori_device.language.wording import sounds_like_blame

LOSING = frozenset({Verdict.ENDS_IN_N, Verdict.REPEATED})
PRAISE_CHANCE = 0.3
LONG_WORD = 6  # morae


def held(draft: Draft) -> Answer:
    assert draft.state.answer is not None
    return draft.state.answer


def judgement(draft: Draft) -> Judgement:
    if draft.judgement is None:
        draft.judgement = judge_answer(draft, held(draft).utterance)
    return draft.judgement


def hold(draft: Draft) -> None:
    """Takes the utterance as the answer under consideration."""
    earlier, utterance = draft.state.answer, draft.utterance
    if earlier and earlier.utterance.readings[:1] == utterance.readings[:1]:
        confirm(draft)
    else:
        _hold_afresh(draft)


def _hold_afresh(draft: Draft) -> None:
    delay = draft.event.delay
    if delay is not None:
        delay = round(max(delay, 0) + draft.state.progress.waited, 2)
    draft.state.answer = Answer(draft.utterance, draft.event.via, delay)


def ask_about(draft: Draft) -> None:
    if draft.state.answer:
        # The second guess in a row counts as a try, so that the asking comes to an end.
        draft.advance(tries=draft.state.progress.tries + 1, misheard=True)
    _hold_afresh(draft)
    draft.asks = True


def confirm(draft: Draft) -> None:
    answer = held(draft)
    utterance = replace(answer.utterance, outcome=Outcome.WORD, intent=None, confidence=1.0)
    draft.state.answer = replace(answer, utterance=utterance, confirmed=True)


def confirm_loss(draft: Draft) -> None:
    draft.judgement = None
    draft.asks = True


def accept(draft: Draft) -> None:
    state, progress = draft.state, draft.state.progress
    word = _settle(draft, accepted=True)
    link = Link(word.written, word.reading, by_device=False)
    state.chain += (link,)
    state.own_words += (link,)
    state.wanted = next_kana(word.reading, state.rules)
    state.faults = state.unanswered_turns = 0
    if not progress.misheard:
        adapt(draft, unaided=progress.hint_level == 0)

    _echo(draft, word)
    if judgement(draft).verdict is Verdict.OFF_THEME:
        draft.say("off_theme_accepted")
    elif progress.hint_level > hints.KANA_AGAIN:
        draft.say("praise_after_hint")
    elif len(kana.morae(word.reading)) >= LONG_WORD and draft.random.random() < 0.6:
        draft.say("praise_long_word")
    elif draft.random.random() < PRAISE_CHANCE:
        draft.say("praise")


def adapt(draft: Draft, *, unaided: bool) -> None:
    if draft.state.player.adapts:
        draft.change_player(level=adapted(draft.state.player.level, unaided=unaided))


def invite_another(draft: Draft) -> None:
    verdict, rules = judgement(draft).verdict, draft.state.rules
    word = _settle(draft, accepted=False)
    draft.advance(tries=draft.state.progress.tries + 1)
    _echo(draft, word)
    if verdict is Verdict.WRONG_LENGTH:
        draft.say("exact_length" if rules.exact_length else "least_length", n=str(rules.length))
    else:
        draft.say(verdict)


def lose(draft: Draft) -> None:
    verdict = judgement(draft).verdict
    _echo(draft, _settle(draft, accepted=False))
    draft.say(f"lost_{verdict}")
    draft.state.loser, draft.state.wanted = "resident", None


def blame_own_ears(draft: Draft) -> None:
    """For an answer that wasn't made out, whether or not it looked like a word."""
    state = draft.state
    if state.answer is None:
        hold(draft)
    # The checkpoint is saved, and the words of what was no move must not be.
    answer = held(draft)
    state.answer = replace(answer, utterance=replace(answer.utterance, text="", readings=()))
    _set_checkpoint(draft)
    state.answer = None
    verdict = draft.judgement.verdict if draft.judgement else None
    draft.record("resident", "unheard", via=answer.via, verdict=verdict)
    draft.advance(tries=state.progress.tries + 1, misheard=True)
    draft.say("not_heard" if answer.via == "voice" else "not_known")


def drop_refused(draft: Draft) -> None:
    state = draft.state
    answer, state.answer = held(draft), None
    draft.record("resident", "unheard", via=answer.via)
    _refuse(draft, answer)
    draft.advance(tries=state.progress.tries + 1)
    draft.say("misheard")


def obey_held_command(draft: Draft) -> None:
    intent, draft.state.answer = held(draft).utterance.intent, None
    if intent is Intent.HINT:
        hints.on_request(draft)
    draft.asks = True


def take_back(draft: Draft) -> None:
    _refuse(draft, _rewind(draft).answer)
    draft.say("misheard")


def replace_answer(draft: Draft) -> None:
    """Staff give the word that was really said."""
    earlier = draft.state.answer or _rewind(draft).answer
    draft.state.answer = replace(earlier, utterance=draft.utterance, confirmed=True)
    draft.advance(misheard=True)


def credit(draft: Draft) -> None:
    assert draft.state.checkpoint is not None
    draft.effects.append(Amend(draft.state.checkpoint.first_seq, "speaker", int(draft.event.value)))


def _refuse(draft: Draft, answer: Answer) -> None:
    refused = draft.state.progress.refused.union(answer.utterance.readings)
    draft.advance(refused=refused, misheard=True)


def _set_checkpoint(draft: Draft) -> None:
    state = draft.state
    state.checkpoint = Checkpoint(
        held(draft),
        len(state.chain),
        state.wanted or "",
        state.progress,
        state.position,
        state.player.level,
        state.rows + 1,
    )


def _rewind(draft: Draft) -> Checkpoint:
    state, checkpoint = draft.state, draft.state.checkpoint
    assert checkpoint is not None
    undone = state.chain[checkpoint.chain_length :]
    if undone:
        state.own_words = state.own_words[:-1]
    # The answer's row is followed at once by that of the device's reply, if there was one.
    for offset in range(max(len(undone), 1)):
        draft.effects.append(Amend(checkpoint.first_seq + offset, "retracted"))
    state.chain = state.chain[: checkpoint.chain_length]
    state.wanted, state.progress = checkpoint.wanted, checkpoint.progress
    state.position, state.checkpoint, state.loser = checkpoint.position, None, None
    draft.change_player(level=checkpoint.level)
    return checkpoint


def _settle(draft: Draft, *, accepted: bool) -> Ruby:
    """Records the judged answer and lets go of it."""
    answer, judged = held(draft), judgement(draft)
    assert judged.reading is not None
    word = shown(draft, answer.utterance, judged.reading)
    _set_checkpoint(draft)
    draft.state.answer = None
    draft.record(
        "resident",
        "word",
        heard=word.written,
        reading=word.reading,
        confidence=round(answer.utterance.confidence, 3),
        verdict=judged.verdict.value,
        accepted=accepted,
        answer_seconds=answer.delay,
        via=answer.via,
    )
    return word


def _echo(draft: Draft, word: Ruby) -> None:
    if sounds_like_blame(word.written, word.reading):
        draft.say("echo_without_word")
    else:
        draft.say("echo", word=word)
