"""The kinds of sentence that the classifier tells apart."""

from shiritori_device.language.utterance import Intent

TALK = "talk"
MEMORY = "memory"
ANSWER = "answer"
ANSWER_WITH_MEMORY = "answer_memory"

WITHOUT_INTENT = (TALK, MEMORY, ANSWER, ANSWER_WITH_MEMORY)
_UNTRAINED = (Intent.SEARCHING, Intent.ASK_PLACE)
LABELS = (*(intent.value for intent in Intent if intent not in _UNTRAINED), *WITHOUT_INTENT)
