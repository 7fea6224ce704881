import logging
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest

from shiritori_core.advisers import Advisers
from shiritori_core.advisers.client import FIRST_REST, LARGEST_REPLY, Client
from support.dashboard import eventually
from support.llm_server import LikeOllama, fails, hangs, llm_server, refuses, says, trickles

KEY = "sk-not-a-real-key"
CONDITIONS = ("The player wants to stop.", "The player wants a hint.")


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def advised(clock):
    with ExitStack() as stack:

        def start(behaviour, deadline=20, key=KEY):
            server = stack.enter_context(llm_server(behaviour))
            return Advisers(Client(server.url, "mock", key, clock), deadline), server.requests

        yield start


def ask_intent(advisers, said="そろそろお昼ですね"):
    return advisers.intent("listening", "Two words so far.", said, CONDITIONS)


def test_there_are_none_without_both_an_address_and_a_model(settings):
    for given in ({}, {"llm_url": "http://127.0.0.1/v1"}, {"llm_model": "mock"}):
        assert Advisers.from_settings(settings.model_copy(update=given)) is None


@pytest.mark.slow
def test_openai_is_not_loaded_while_the_llm_is_off():
    check = "import sys, shiritori_core.advisers; sys.exit('openai' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


@pytest.mark.parametrize(
    ("content", "number"),
    [
        ({"number": 2}, 2),
        ('Sure!\n```json\n{"number": 1}\n```', 1),
        ('<think>{"number": 1}?</think>{"number": 2}', 2),
        *[({"number": bad}, 0) for bad in (0, 3, -1, True, 1.5, "one", [1], None)],
        *[(bad, 0) for bad in ("", None, "2", "[2]", "{" * 5000, '{"a":' * 5000)],
        pytest.param('{"number": 1}' + " " * LARGEST_REPLY, 0, id="too long"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_an_intent_is_a_number_in_range_or_nothing(advised, content, number):
    assert ask_intent(advised(says(content))[0]) == number


def test_only_the_stated_facts_are_sent_and_no_name(advised):
    advisers, requests = advised(says({"number": 0, "reading": "たなか"}))
    ask_intent(advisers, "田中さんはどうしたの")
    assert advisers.reading("田中") is None
    [request] = requests
    assert request.facts == {
        "state": "listening",
        "summary": "Two words so far.",
        "conditions": {"1": CONDITIONS[0], "2": CONDITIONS[1]},
        "said": "〇〇さんはどうしたの",
    }
    assert request.headers["Authorization"] == f"Bearer {KEY}"


def test_another_programs_key_is_not_sent(advised, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    advisers, requests = advised(says({"number": 0}), key=None)
    ask_intent(advisers)
    assert KEY not in str(requests[0].headers)


def test_a_redirect_is_not_followed(advised):
    with llm_server(says({"number": 1})) as other:
        moved = f"{other.url}/chat/completions"
        advisers, _ = advised(lambda exchange: exchange.send(307, "", Location=moved))
        assert ask_intent(advisers) == 0
    assert not other.requests


def test_neither_the_key_nor_speech_is_logged(advised, caplog):
    caplog.set_level(logging.DEBUG)
    ask_intent(advised(fails(401, f"Incorrect key {KEY}"))[0], "secret talk")
    assert "AuthenticationError" in caplog.text
    assert KEY not in caplog.text
    assert "secret" not in caplog.text


@pytest.mark.parametrize("behaviour", [hangs, trickles])
def test_a_request_is_given_up_at_the_deadline(advised, behaviour):
    assert ask_intent(advised(behaviour, deadline=0.2)[0]) == 0
    for thread in [thread for thread in threading.enumerate() if thread.name == "adviser"]:
        thread.join(20)
        assert not thread.is_alive()


def test_a_failing_server_is_left_alone_for_longer_each_time(advised, clock):
    advisers, requests = advised(says("", "", "", "", {"number": 1}))
    for _ in range(5):
        ask_intent(advisers)
    assert (len(requests), advisers.available) == (3, False)
    clock.now += FIRST_REST
    assert (ask_intent(advisers), len(requests)) == (0, 4)
    clock.now += FIRST_REST
    assert not advisers.available
    clock.now += FIRST_REST
    assert (ask_intent(advisers), advisers.available) == (1, True)


@pytest.mark.parametrize("message", [None, "Bad request"])
@pytest.mark.parametrize("option", ["temperature", "response_format", "reasoning_effort"])
def test_a_refused_option_is_dropped_for_good(advised, option, message):
    advisers, requests = advised(refuses(option, says({"number": 1}), message))
    assert [ask_intent(advisers), ask_intent(advisers)] == [1, 1]
    assert [option in request.body for request in requests] == [True, False, False]
    assert requests[-1].body["max_tokens"] == 100


@pytest.mark.parametrize("message", [None, "Bad request", "Not max_tokens: max_completion_tokens"])
def test_a_server_that_refuses_max_tokens_gets_the_other_cap(advised, message):
    advisers, requests = advised(refuses("max_tokens", says({"number": 1}), message))
    assert ask_intent(advisers) == 1
    tries = len(requests)
    assert ask_intent(advisers) == 1
    assert [request.body["max_completion_tokens"] for request in requests[tries - 1 :]] == [100] * 2


def test_a_server_that_takes_no_cap_still_advises(advised):
    behaviour = refuses("max_tokens", refuses("max_completion_tokens", says({"number": 1})))
    assert ask_intent(advised(behaviour)[0]) == 1


def test_a_server_that_cant_stop_thinking_keeps_the_other_options(advised):
    message = "invalid think value: 'none'"
    advisers, requests = advised(refuses("reasoning_effort", says({"number": 1}), message))
    assert ask_intent(advisers) == 1
    assert {"temperature", "response_format", "max_tokens"} <= requests[-1].body.keys()


def test_a_model_that_loads_for_longer_than_a_turn_is_waited_for_once(clock):
    ollama = LikeOllama({"number": 1})
    with llm_server(ollama) as server:
        client = Client(server.url, "mock", None, clock)
        assert [ask_intent(Advisers(client, 0.2)) for _ in range(3)] == [0, 0, 0]
        assert not client.available
        ollama.load_ends.set()
        eventually(lambda: client.available)
        assert ask_intent(Advisers(client, 20)) == 1
    assert [request.facts for request in server.requests].count({}) == 1


@pytest.mark.parametrize(
    ("answer", "reading"),
    [
        ("カゲリモチ", "かげりもち"),
        ("かげもち", None),
        ("翳り餅", None),
        ("かげり" + "も" * 9, None),
        (7, None),
    ],
)
def test_a_reading_must_fit_the_writing(advised, answer, reading):
    assert advised(says({"reading": answer}))[0].reading("翳り餅") == reading


@pytest.mark.parametrize(("answer", "member"), [(True, True), (False, False), ("no", None)])
def test_the_theme_judge_says_true_or_false(advised, answer, member):
    assert advised(says({"member": answer}))[0].in_theme("楽器", "笛") is member


def test_rejected_words_are_fed_back(advised):
    proposals = [{"word": "たむぺけ"}, {"word": "ピアノ"}, {"word": "太鼓", "reading": "たぬき"}]
    advisers, requests = advised(says(*proposals))
    word = advisers.propose_word("楽器", "た", lambda reading: reading.startswith("た"))
    assert (word.written, word.reading) == ("太鼓", "たいこ")
    assert requests[-1].facts["rejected"] == ["たむぺけ", "ピアノ"]


@pytest.mark.parametrize("written", ["死体", "したい", "ぬぺそぎ", "篳篥", "笛です。そして"])
def test_a_bad_proposal_gets_three_tries(advised, written):
    advisers, requests = advised(says({"word": written}))
    assert advisers.propose_word("楽器", "", lambda _: True) is None
    assert len(requests) == 3


@pytest.mark.parametrize("answer", [{"theme": "楽器"}, {"word": ""}, {"word": ["笛"]}])
def test_an_answer_with_no_word_gets_no_second_try(advised, answer):
    advisers, requests = advised(says(answer))
    assert advisers.propose_word("楽器", "", lambda _: True) is None
    assert len(requests) == 1


def test_a_draft_holds_only_real_and_harmless_words(advised):
    advisers, _ = advised(says({"words": ["太鼓", "たいこ", "ピアノ", "ぬぺそぎ", "死体", 3]}))
    assert [word.reading for word in advisers.draft_theme("楽器")] == ["たいこ", "ぴあの"]
    assert advised(says({"words": "太鼓"}))[0].draft_theme("楽器") == []
