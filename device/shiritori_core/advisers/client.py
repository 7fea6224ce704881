"""Asks an OpenAI-compatible server for one JSON object, by a deadline that always holds."""

import asyncio
import json
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import openai
import openai.resources.chat  # Slow to import, which shouldn't count against a first deadline.

FAILURES_BEFORE_REST = 3
FIRST_REST, LONGEST_REST = 60.0, 900.0  # seconds; each further failure doubles the rest
LARGEST_REPLY = 256 * 1024  # bytes

log = logging.getLogger(__name__)
logging.getLogger("openai").setLevel(logging.WARNING)  # Below that, it logs what was said.


class Client:
    def __init__(
        self, url: str, model: str, key: str | None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._url, self._model, self._key, self._clock = url, model, key, clock
        self._refused_options: set[str] = set()
        self._failures = 0
        self._rest = FIRST_REST
        self._resting_until = float("-inf")

    @property
    def available(self) -> bool:
        return self._clock() >= self._resting_until

    def ask(self, task: str, facts: dict[str, Any], seconds: float, tokens: int) -> dict[str, Any]:
        """Empty if there is no usable answer in time. `facts` travel as JSON, apart from `task`."""
        if not self.available or seconds <= 0:
            return {}
        messages = [
            {"role": "system", "content": task},
            {"role": "user", "content": json.dumps(facts, ensure_ascii=False)},
        ]
        answer: Future[dict[str, Any]] = Future()

        def request() -> None:
            try:
                asyncio.run(asyncio.wait_for(self._complete(messages, tokens, answer), seconds))
            except Exception as error:
                if not answer.done():
                    answer.set_exception(error)

        # In a thread of its own, because a name look-up can't be cancelled.
        threading.Thread(target=request, name="adviser", daemon=True).start()
        try:
            result = answer.result(seconds)
        except Exception as error:
            self._note_failure(error)
            return {}
        self._failures, self._rest = 0, FIRST_REST
        return result

    def _note_failure(self, error: Exception) -> None:
        # Only the kind of error: a server's message may quote the key or the prompt.
        log.warning("The LLM gave no advice: %s", type(error).__name__)
        self._failures += 1
        if self._failures >= FAILURES_BEFORE_REST:
            self._resting_until = self._clock() + self._rest
            self._rest = min(2 * self._rest, LONGEST_REST)

    async def _complete(
        self, messages: list[Any], tokens: int, answer: Future[dict[str, Any]]
    ) -> None:
        wished = {
            "temperature": 0.2,
            "response_format": {"type": "json_object"},
            "max_tokens": tokens,
        }
        options = {name: wished[name] for name in wished if name not in self._refused_options}
        async with openai.AsyncOpenAI(
            base_url=self._url,
            api_key=self._key or "none",  # With no key at all, it would take OPENAI_API_KEY.
            max_retries=0,
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
        ) as server:
            while True:
                try:
                    content = await self._content(server, messages, options)
                    break
                except openai.APIStatusError as error:
                    if not (refused := _refused_among(options, error)):
                        raise
                    options = {name: options[name] for name in options if name not in refused}
            self._refused_options = wished.keys() - options.keys()
            answer.set_result(_json_object_in(content))

    async def _content(
        self, server: openai.AsyncOpenAI, messages: list[Any], options: dict[str, Any]
    ) -> str:
        body = bytearray()
        async with server.chat.completions.with_streaming_response.create(
            model=self._model, messages=messages, **options
        ) as response:
            async for chunk in response.iter_bytes():
                body += chunk
                if len(body) > LARGEST_REPLY:
                    raise ValueError("The reply is too long.")
        return str(json.loads(body)["choices"][0]["message"]["content"])


def _refused_among(options: dict[str, Any], error: openai.APIStatusError) -> set[str]:
    """The options that the error names or, for a bad request that names none, all of them."""
    named = {name for name in options if name in error.message}
    return named or (set(options) if error.status_code in (400, 422) else set())


def _json_object_in(content: str) -> dict[str, Any]:
    """Models put thoughts before their JSON, and fences or remarks around it."""
    content = content.rpartition("</think>")[2]
    return dict(json.JSONDecoder().raw_decode(content, content.index("{"))[0])
