"""How large each built-in theme is, and how well it carries simulated games."""

from concurrent.futures import ProcessPoolExecutor
from itertools import repeat

import click

from shiritori_core.words.rules import next_kana
from shiritori_core.words.themes import builtin_themes, plain_words
from support.theme_games import play_theme


def playable(words):
    return [word for word in words if word.playable and next_kana(word.reading) != "ん"]


@click.command(help=__doc__)
@click.option("--games", default=50, show_default=True)
@click.argument("theme_ids", nargs=-1, type=click.Choice(list(builtin_themes())))
def main(games, theme_ids):
    print("| Theme | Accepted | Played | Stalls | In theme | Three answers | New kana a game |")
    print("| --- | --: | --: | --: | --: | --: | --: |")
    theme_ids = theme_ids or list(builtin_themes())
    with ProcessPoolExecutor() as pool:
        played = list(pool.map(play_theme, theme_ids, repeat(games)))
    for theme_id, figures in zip(theme_ids, played, strict=True):
        words = builtin_themes()[theme_id].words
        print(
            f"| `{theme_id}` | {len(words):,} | {len(playable(words))} | {figures.stalls} "
            f"| {figures.in_theme:.1%} | {figures.answerable:.1%} | {figures.new_kana:.1f} |",
            flush=True,
        )
    plain = playable(plain_words())
    clued = sum(bool(word.clue) for word in plain)
    print(f"\nPlain shiritori plays {len(plain):,} words, and {clued:,} of them have a clue.")


if __name__ == "__main__":
    main()
