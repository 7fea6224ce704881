"""What the advisers and their client both go by. It loads no `openai`."""

from typing import Literal

ANSWER_TOKENS, DRAFT_TOKENS = 100, 2000

Fault = Literal[
    "unreachable", "silent", "key", "missing", "quota", "moved", "error", "thinks", "unreadable",
    "slow",  # It works, but not within a turn's deadline.
]  # fmt: skip
