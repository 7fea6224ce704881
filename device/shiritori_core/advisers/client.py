"""Asks an OpenAI-compatible server for one JSON object, by a deadline that always holds."""

import asyncio
import json
import logging
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Literal

import openai
import openai.resources.chat  # Slow to import, which shouldn't count against a first deadline.

Fault = Literal[
    "unreachable", "silent", "key", "missing", "quota", "moved", "error", "thinks", "unreadable",
    "slow",  # It works, but not within a turn's deadline.
]  # fmt: skip

FAILURES_BEFORE_REST = 3
FIRST_REST, LONGEST_REST = 60.0, 900.0  # seconds; each further failure doubles the rest
LARGEST_REPLY = 256 * 1024  # bytes
LOAD_SECONDS = 300.0  # Ollama's own limit for a load, and how long it then keeps the model
TRIAL_TASK, TRIAL_TOKENS = 'Reply in JSON as {"ok": true}.', 100
WISHES = {
    "temperature": 0.2,
    "response_format": {"type": "json_object"},
    "reasoning_effort": "none",  # Ollama's models otherwise spend every token on thinking.
}
CAPS = ("max_tokens", "max_completion_tokens")  # Older servers ignore the second.
_FAULTS: dict[int, Fault] = {401: "key", 403: "key", 404: "missing", 405: "missing", 429: "quota"}

log = logging.getLogger(__name__)
logging.getLogger("openai").setLevel(logging.WARNING)  # Below that, it logs what was said.


class _RanOut(ValueError):
    """The cap was reached before the answer began."""


class Client:
    def __init__(
        self, url: str, model: str, key: str | None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._url, self._model, self._key, self._clock = url, model, key, clock
        self._refused_options: set[str] = set()
        self._failures = 0
        self._rest = FIRST_REST
        self._resting_until = self._woken_at = float("-inf")

    @property
    def available(self) -> bool:
        return self._clock() >= self._resting_until

    def ask(self, task: str, facts: dict[str, Any], seconds: float, tokens: int) -> dict[str, Any]:
        """Empty if there is no usable answer in time. `facts` travel as JSON, apart from `task`."""
        if not self.available or seconds <= 0:
            return {}
        try:
            result = self._request("adviser", task, facts, seconds, tokens)
        except Exception as error:
            self._note_failure(error)
            if isinstance(error, TimeoutError):
                self.wake()
            return {}
        self._note_success()
        return result

    def wake(self) -> None:
        """Asks the trial question, patiently and in the background.

        Ollama unloads an idle model, and abandons loading it when the asker gives up. With only
        a turn's deadline to load in, it would never finish.
        """
        if self._clock() < self._woken_at + LOAD_SECONDS:
            return
        self._woken_at = self._clock()

        def wait_for_it() -> None:
            if self.fault(LOAD_SECONDS) is None:
                self._note_success()

        threading.Thread(target=wait_for_it, name="waking", daemon=True).start()

    def fault(self, seconds: float) -> Fault | None:
        """What is wrong with the server, by a question that holds nothing of the home's."""
        try:
            self._request("trial", TRIAL_TASK, {}, seconds, TRIAL_TOKENS)
        except openai.APIStatusError as error:
            return _FAULTS.get(error.status_code, "moved" if error.status_code < 400 else "error")
        except openai.APIConnectionError:
            return "unreachable"
        except TimeoutError:
            return "silent"
        except _RanOut:
            return "thinks"
        except Exception:
            return "unreadable"
        return None

    def _request(
        self, name: str, task: str, facts: dict[str, Any], seconds: float, tokens: int
    ) -> dict[str, Any]:
        messages = [
            {"role": "system", "content": task},
            {"role": "user", "content": json.dumps(facts, ensure_ascii=False)},
        ]
        answer: Future[dict[str, Any]] = Future()

        def request() -> None:
            try:
                asking = asyncio.wait_for(self._complete(messages, tokens), seconds)
                answer.set_result(asyncio.run(asking))
            except Exception as error:
                answer.set_exception(error)

        # In a thread of its own, because a name look-up can't be cancelled.
        threading.Thread(target=request, name=name, daemon=True).start()
        return answer.result(seconds)

    def _note_success(self) -> None:
        self._failures, self._rest, self._resting_until = 0, FIRST_REST, float("-inf")

    def _note_failure(self, error: Exception) -> None:
        # Only the kind of error: a server's message may quote the key or the prompt.
        log.warning("The LLM gave no advice: %s", type(error).__name__)
        self._failures += 1
        if self._failures >= FAILURES_BEFORE_REST:
            self._resting_until = self._clock() + self._rest
            self._rest = min(2 * self._rest, LONGEST_REST)

    async def _complete(self, messages: list[Any], tokens: int) -> dict[str, Any]:
        refused = set(self._refused_options)
        async with openai.AsyncOpenAI(
            base_url=self._url,
            api_key=self._key or "none",  # With no key at all, it would take OPENAI_API_KEY.
            max_retries=0,
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
        ) as server:
            while True:
                options = _options(tokens, refused)
                try:
                    async with server.chat.completions.with_streaming_response.create(
                        model=self._model, messages=messages, **options
                    ) as response:
                        self._refused_options = refused
                        return await _answer_in(response)
                except openai.APIStatusError as error:
                    if not (more := _refused_among(options, error)):
                        raise
                    refused |= more


def _options(tokens: int, refused: set[str]) -> dict[str, Any]:
    cap = [(name, tokens) for name in CAPS if name not in refused][:1]
    return {name: value for name, value in (*WISHES.items(), *cap) if name not in refused}


def _refused_among(options: dict[str, Any], error: openai.APIStatusError) -> set[str]:
    """The options that the error names. For a bad request that names none, the cap goes last."""
    named = {name for name in options if name in error.message}
    if named or error.status_code not in (400, 422):
        return named
    if "reasoning_effort" in options and re.search("reasoning|think", error.message):
        return {"reasoning_effort"}
    return options.keys() & WISHES.keys() or set(options)


async def _answer_in(response: openai.AsyncAPIResponse[Any]) -> dict[str, Any]:
    """Models put thoughts before their JSON, and fences or remarks around it."""
    body = bytearray()
    async for chunk in response.iter_bytes():  # `parse` would read a reply of any size.
        body += chunk
        if len(body) > LARGEST_REPLY:
            raise ValueError("The reply is too long.")
    choice = json.loads(body)["choices"][0]
    answer = str(choice["message"].get("content") or "").rpartition("</think>")[2].strip()
    if choice.get("finish_reason") == "length" and (not answer or answer.startswith("<think>")):
        raise _RanOut
    return dict(json.JSONDecoder().raw_decode(answer, answer.index("{"))[0])
