"""Run by `run.py`, which starts the server. Its name keeps it out of the ordinary tests."""

import os
from urllib.parse import urlsplit

import openai

from shiritori_core.advisers.client import Client
from support.free_theme import FREE_THEME, FreeThemeGame
from support.ports import OWN_PORTS

DEADLINE = 30  # seconds: a small model on a CPU is slow, and its answers are the point


def test_a_game_on_a_free_theme_stays_lawful(monkeypatch):
    url, model = os.environ["TEST_LLM_URL"], os.environ["TEST_LLM_MODEL"]
    OWN_PORTS.add(urlsplit(url).port)
    with openai.OpenAI(base_url=url, api_key="none") as server:  # Loads the model.
        hello = [{"role": "user", "content": "Hello"}]
        server.chat.completions.create(model=model, messages=hello, max_tokens=1)
    answers = []
    content = Client._content

    async def overhear(*arguments):
        answers.append(await content(*arguments))
        return answers[-1]

    monkeypatch.setattr(Client, "_content", overhear)
    game = FreeThemeGame(monkeypatch, url, model, DEADLINE)
    replies = game.play(None, None, None, "トイレに行きたい", "続ける", "終わり")

    for answer in answers:
        print(f"model: {answer!r}")
    for line, reply, seconds in zip(game.lines, game.replies, game.seconds, strict=True):
        print(f"{seconds:5.1f} s  {line} -> {reply['say']}")
    assert answers, "the model never answered"
    assert FREE_THEME in replies[0]["say"]
    assert all(reply["word"] for reply in replies[:4])
    assert replies[4]["alert"] == "toilet"
    assert replies[-1]["over"] == "finished"
    assert max(game.seconds) < 2 * DEADLINE
