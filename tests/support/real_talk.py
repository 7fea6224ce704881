"""Scores `understand` on real conversation, none of which is a call or an answer."""

from itertools import cycle
from random import Random

from shiritori_device.commands.understand import understand_row
from training.meaning import miswriting

# The kana that most words of talk begin with, so that a chance fit is likeliest.
COMMONEST_KANA = "かこしおいさきあ"
POSED = {
    "riddles": ("みかん", "きりん", "かさ"),
    "proverbs": ("さるもきから", "いそがば", "ねこのても"),
    "gathering": ("animals", "food"),
}
TURNS = {
    "a kana": [{"starts": start} for start in COMMONEST_KANA],
    "any word": [{}],
    "an exercise's answer": [
        {"activity": activity, "posed": each} for activity in POSED for each in POSED[activity]
    ],
}


def trial_lines(folder):
    return (folder / "trial.txt").read_text(encoding="utf-8").splitlines()


def miswritten(lines):
    random = Random(0)
    return [miswriting.some_way(random)(line) for line in lines]


def misreadings(lines, turns):
    """Per cent that ring or are asked about, and that are taken as a word.

    Each line is said in the next of the `turns`.
    """
    results = [understand_row({"said": line, **turn}) for line, turn in zip(lines, cycle(turns))]
    alarms = sum(got["means"] in ("call", "despair") or got["asks"] for got in results)
    words = sum(got["means"] == "answer" for got in results)
    return 100 * alarms / len(lines), 100 * words / len(lines)
