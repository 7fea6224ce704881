"""Every threshold of the policy, for text and for speech."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    """Probabilities, unless a line says otherwise."""

    # Of text.
    ask_about_call: float = 0.27  # a missed call costs far more than a question
    ring: float = 0.55
    ask_about_clause: float = 0.9  # of a call in one clause of a long story
    short_call: int = 12  # characters; so few leave no room for a story round a plain call
    story: int = 20  # characters; few calls are so long, and most memories are
    story_kanji: int = 3  # among them, since a short call takes as many in kana
    talk_a_thing: int = 11  # characters; in more talk, a theme's things are only mentioned
    finish: float = 0.7  # below it, the table asks first
    act: float = 0.3  # below it, a command or a question is only talk
    over_known_word: float = 0.8  # what another meaning needs, when all of it is a known word
    over_unknown_word: float = 0.5
    over_resemblance: float = 0.95  # and when it is nearly the answer: 落ちない, for 落ちる
    # Times as likely at the table as in training, half of which is talk.
    talk: float = 0.15
    talk_when_long: float = 0.5  # against a call, but not against despair, which takes many words
    reply_when_asked: float = 20.0  # a yes or a no
    reply_unasked: float = 0.3

    # Of speech.
    take: float = 0.8  # below it, a question costs less than a wrong word would
    confirm: float = 0.08  # below it, the question would nearly always get a no
    offer_answer: float = 0.5  # to ask about a riddle's answer is to give it away
    gather: float = 0.3  # 言葉集め asks nothing, so a word that is dropped is lost
    word_for_reply: float = 0.5  # to ask about a word, when a yes or a no was wanted
    command: float = 0.4  # lower than `take`, since a command has no question to fall back on
    yes: float = 0.6  # an unclear いいえ must not pass for agreement
    ask_about_spoken_call: float = 0.25
    ring_spoken_call: float = 0.7
    silence: float = 0.5
    over_talk: float = 0.2  # a word this likely is asked about, though it was written as talk


THRESHOLDS = Thresholds()
