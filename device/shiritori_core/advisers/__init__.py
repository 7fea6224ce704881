"""The LLM, which only advises. Nothing else imports `openai`."""

from shiritori_core.advisers.jobs import Advisers

__all__ = ["Advisers"]
