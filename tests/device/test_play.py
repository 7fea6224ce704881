"""`shiritori play`, as a script would drive it."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from shiritori_device.cli import main
from shiritori_device.commands.play import JSON_KEYS


def play(lines, *options):
    result = CliRunner().invoke(main, ["play", "--json", "--seed", "3", *options], input=lines)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_one_line_for_the_greeting_and_one_for_each_line_read():
    lines = [
        "はい",
        "",
        "えーと",
        "今日は寒いですね",
        "あ" * 100_000,
        "トイレに行きたい",
        "",
        "続ける",
    ]
    replies = play("\n".join([*lines, "もうやめます", "はい"]), "--theme", "food")
    assert len(replies) == len(lines) + 2
    assert all(tuple(reply) == JSON_KEYS and reply["say"] for reply in replies)
    assert replies[1]["word"] and replies[1]["next"]
    assert [reply["alert"] for reply in replies[-4:]] == ["toilet", "toilet", None, None]
    assert replies[-1]["over"] == "finished"


def test_bytes_that_are_not_text_cost_one_turn():
    assert len(play("はい\r\n".encode() + b"\xff\xfe\n", "--theme", "none")) == 3


def test_a_seed_repeats_the_game():
    assert play("はい\nパス\n", "--theme", "food") == play("はい\nパス\n", "--theme", "food")


def test_resume_goes_on_with_the_same_kana():
    wanted = play("はい\nパス\n", "--theme", "animals")[-1]["next"]
    assert [(reply["state"], reply["next"]) for reply in play("", "--resume")] == [
        ("listening", wanted)
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--theme", "moon"], "moon"), (["--resident", "404"], "404"), (["--resume"], "unfinished")],
)
def test_a_refusal_is_one_clear_line(options, cause):
    command = [sys.executable, "-m", "shiritori_device", "play", "--json", *options]
    result = subprocess.run(command, input="", capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr
