import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from shiritori_core.words import kana
from shiritori_device import api
from shiritori_device.cli import main

CASES = Path(__file__).parents[2] / "cases" / "judge.tsv"


def rows_of(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def run(*arguments):
    return CliRunner().invoke(main, ["judge", *map(str, arguments)], catch_exceptions=False)


def run_batch(path):
    result = run("--batch", path, "--json")
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]


def test_every_case():
    expected = [
        {key: row[key] or None for key in ("verdict", "reading", "next")} | {"in_theme": None}
        for row in rows_of(CASES)
    ]
    assert run_batch(CASES) == (0, expected)


def test_the_recorded_words_are_read_rightly_from_their_text(speech):
    rows = [row for row in rows_of(speech / "index.tsv") if row["set"] == "clean"]
    read = [api.judge(row["text"], after=f"あ{row['starts']}").reading or "" for row in rows]
    right = sum(
        kana.sound(a) == kana.sound(row["reading"]) for a, row in zip(read, rows, strict=True)
    )
    assert right >= 0.99 * len(rows) > 0


def test_one_word_for_people_and_for_programs():
    assert run("--after", "りんご", "ゴリラ").stdout == "ok: ごりら; the next word starts with ら\n"
    assert json.loads(run("--theme", "food", "--json", "林檎").stdout)["in_theme"] is True
    assert run("ごぬぺら").exit_code == 0


def test_a_theme_turns_a_word_away_only_on_evidence():
    assert api.judge("電車", theme="food") == ("off_theme", "でんしゃ", None, False)
    assert api.judge("ずんだもち", theme="food").verdict == "ok"


@pytest.mark.parametrize("word", ["トイレ", "終わり", "はい", "かえる", "え"])
def test_a_noun_that_is_also_a_command_is_judged_as_a_word(word):
    assert api.judge(word).verdict == "ok"


@pytest.mark.parametrize("said", ["えーと", "ええと", "。", "🍎", "走る"])
def test_what_is_no_noun_is_unknown(said):
    assert api.judge(said) == ("unknown_word", None, None, None)


def test_the_word_before_may_be_read_either_way():
    assert [api.judge(word, after="紅葉").verdict for word in ("うし", "じしょ")] == ["ok", "ok"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "WORD"),
        ([" "], "no word"),
        (["あ" * 1001], "1,000"),
        (["--theme", "moon", "りんご"], "moon"),
        (["--after", "みかん", "りんご"], "ends in ん"),
        (["--after", "xqzv", "りんご"], "xqzv"),
        (["--batch", "missing.tsv"], "missing.tsv"),
        (["--batch", CASES, "りんご"], "either"),
    ],
)
def test_a_refusal_is_one_line_that_names_its_cause(arguments, cause):
    result = run(*arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr


def test_a_bad_row_gets_an_error_and_the_rest_go_on(tmp_path):
    rows = ["previous\tsaid\ttheme", "とり", "\tりんご\tmoon", "とり\t\t", '\t"りんご\tfood']
    (tmp_path / "b.tsv").write_text("\n".join(rows), encoding="utf-8")
    status, results = run_batch(tmp_path / "b.tsv")
    assert (status, ["error" in result for result in results]) == (1, [True, True, True, False])
    assert results[1]["error"].startswith("Line 3")


def test_a_file_from_a_spreadsheet_reads_the_same(tmp_path):
    text = "\ufeffMy words\r\n\r\nSaid \tnote\tPrevious\r\nりんご\t\tとり\r\n\t\t\r\n"
    (tmp_path / "b.tsv").write_bytes(text.encode())
    ok = {"verdict": "ok", "reading": "りんご", "next": "ご", "in_theme": None}
    assert run_batch(tmp_path / "b.tsv") == (0, [ok])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "header"),
        (b"previous,said\n", "tab"),
        ("previous\tsaid\n\t桜".encode("cp932"), "UTF-8"),
    ],
)
def test_an_unreadable_file_is_refused(tmp_path, content, cause):
    (tmp_path / "b.tsv").write_bytes(content)
    result = run("--batch", tmp_path / "b.tsv", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr
