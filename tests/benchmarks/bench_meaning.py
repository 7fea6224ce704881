"""How well, how quickly and in how much memory typed talk is understood."""

import time
from pathlib import Path
from statistics import median

from shiritori_core.words.analyser import tokens
from shiritori_core.words.themes import plain_words
from shiritori_device.language.meaning import scoring
from shiritori_device.language.meaning.classifier import ENCODER_SHARE, Classifier
from shiritori_device.language.understanding import understand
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


def scored(rows, column="said", encoder_share=ENCODER_SHARE):
    classifier = Classifier(encoder_share=encoder_share)
    scoring.load_classifier = lambda: classifier
    return counts(results_of(rows, column))


def main():
    rows = talk_rows()
    report_cost(rows)
    blind = [row for row in rows if not is_studied(row)]
    columns = {
        "Studied half": scored([row for row in rows if is_studied(row)]),
        "Blind half": scored(blind),
        "Blind, in kana": scored(blind, "spoken"),
        "Blind, n-grams alone": scored(blind, encoder_share=0),
        "Blind, encoder alone": scored(blind, encoder_share=1),
    }
    print("| Measure |", " | ".join(columns), "|")
    print("| --- " * (len(columns) + 1) + "|")
    for name in MEASURES:
        cells = ["{} of {}".format(*column[name]) for column in columns.values()]
        print(f"| {name} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
