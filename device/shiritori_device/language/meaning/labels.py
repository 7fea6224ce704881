"""The kinds of sentence that the classifier tells apart."""

from shiritori_device.language.utterance import Intent

TALK = "talk"
MEMORY = "memory"
ANSWER = "answer"
ANSWER_WITH_MEMORY = "answer_memory"

WITHOUT_INTENT = (TALK, MEMORY, ANSWER, ANSWER_WITH_MEMORY)
LABELS = (*(intent.value for intent in Intent), *WITHOUT_INTENT)
