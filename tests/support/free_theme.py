"""Plays `shiritori play` line by line on a theme that only an LLM knows, and checks the rules."""

import json
import time

from click.testing import CliRunner

from shiritori_core.words import kana
from shiritori_core.words.readings import listed_readings
from shiritori_core.words.rules import next_kana, starts_with
from shiritori_core.words.themes import is_unsuitable, plain_words
from shiritori_device.cli import main
from shiritori_device.language.intents import intent_of
from shiritori_device.table import Table

FREE_THEME = "楽器"


class FreeThemeGame:
    """`None` among the lines stands for a good answer to whatever kana is wanted by then."""

    def __init__(self, monkeypatch, url, model, deadline):
        monkeypatch.setenv("SHIRITORI_LLM_URL", url)
        monkeypatch.setenv("SHIRITORI_LLM_MODEL", model)
        monkeypatch.setenv("SHIRITORI_LLM_DEADLINE", str(deadline))
        self.lines, self.seconds, self.replies = [], [], []
        self._used, self._wanted = set(), None
        type_line = Table.type_line

        async def answer_and_time(table, line):
            line = line.strip()
            line = self._good_answer() if line == "?" else line
            start = time.monotonic()
            reply = await type_line(table, line)
            self.seconds.append(time.monotonic() - start)
            self.lines.append(line)
            self._check(line, reply)
            return reply

        monkeypatch.setattr(Table, "type_line", answer_and_time)

    def play(self, *lines, options=()):
        script = "".join(f"{line or '?'}\n" for line in ("はい", FREE_THEME, *lines))
        command = ["play", "--json", "--seed", "1", *options]
        result = CliRunner().invoke(main, command, input=script, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        self.replies = [json.loads(line) for line in result.stdout.splitlines()][1:]
        assert len(self.replies) == len(lines) + 2
        assert all(reply["say"] for reply in self.replies)
        return self.replies[1:]

    def _good_answer(self):
        return next(
            word.reading
            for word in plain_words()
            if starts_with(word.reading, self._wanted)
            and kana.sound(word.reading) not in self._used
            and next_kana(word.reading) in "あいうおかきくこさしすたつとまみ"
            and not intent_of(word.reading)
        )

    def _check(self, line, reply):
        if reply.verdict in ("ok", "off_theme") and kana.is_reading(line):
            self._used.add(kana.sound(line))
            assert not reply.word or starts_with(reply.word, next_kana(line))
        if reply.word:
            assert listed_readings(reply.word)
            assert not is_unsuitable(reply.word, reply.word)
            assert kana.sound(reply.word) not in self._used
            assert reply.next == next_kana(reply.word) != "ん"
            self._used.add(kana.sound(reply.word))
        self._wanted = reply.next
