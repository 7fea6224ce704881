"""How well, how quickly and in how much memory typed talk is understood."""

import os
import sys
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[2] / "provisioning"))

from shiritori_core.words.analyser import tokens
from shiritori_core.words.themes import plain_words
from shiritori_device.language.understanding import understand
from support.real_talk import TURNS, misreadings, miswritten, trial_lines
from support.talk import MEASURES, counts, is_studied, results_of, talk_rows


def resident_mib():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 2**20


def median_ms(texts):
    times = []
    for text in texts:
        tokens.cache_clear()
        began = time.process_time()
        understand(text)
        times.append(time.process_time() - began)
    return 1000 * median(times)


def report_cost(rows):
    sentences = [row["said"] for row in rows[::4]]
    for sentence in sentences:  # The analyser's pages are not the classifier's memory.
        tokens(sentence)
    word = median_ms([word.written for word in plain_words()])
    before = resident_mib()
    sentence = median_ms(sentences)
    print(f"A word takes {word:.2f} ms, a sentence {sentence:.1f} ms: {sentence / word:.0f}×.")
    after = resident_mib()
    print(f"Sentences add {after - before:.0f} MiB to {before:.0f}: {after / before:.2f}×.\n")


def print_table(heading, columns, rows):
    for cells in ([heading, *columns], ["---"] * (len(columns) + 1), *rows):
        print("|", " | ".join(cells), "|")
    print()


def report_real_talk(folder):
    typed = trial_lines(folder)
    versions = (typed, miswritten(typed))
    columns = ["Rings or is asked about", "Taken as a word", "Miswritten: rings or asked", "A word"]
    rows = [
        [name, *(f"{share:.1f}%" for lines in versions for share in misreadings(lines, turns))]
        for name, turns in TURNS.items()
    ]
    print_table("The table waits for", columns, rows)


def report_cases(rows):
    blind = [row for row in rows if not is_studied(row)]
    columns = {
        "Studied half": counts(results_of([row for row in rows if is_studied(row)])),
        "Blind half": counts(results_of(blind)),
        "Blind, in kana": counts(results_of(blind, "spoken")),
    }
    cells = [[m, *("{} of {}".format(*column[m]) for column in columns.values())] for m in MEASURES]
    print_table("Measure", columns, cells)
    misread = results_of(talk_rows("misread.tsv"))
    right = sum(got["means"] == row["means"] for row, got in misread)
    print(f"misread.tsv: {right} of {len(misread)}")


def main():
    rows = talk_rows()
    report_cost(rows)
    if folder := os.environ.get("SHIRITORI_TALK"):
        report_real_talk(Path(folder))
    else:
        print("Real talk is skipped: set SHIRITORI_TALK to its folder.\n")
    report_cases(rows)


if __name__ == "__main__":
    main()
