"""How often simulated residents answer unaided, against our opponent and a random one."""

from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from unittest.mock import patch

from shiritori_device.activities.shiritori.opponent import Opponent
from shiritori_device.dialogue.state import Player
from support.simulation import SimulatedResident, play_session, unaided_share, vocabulary

GAMES, TURNS = 100, 15
# How many nouns each knows, by theme.
VOCABULARIES = {"none": (200, 400, 1200, 4000), "food": (150,)}


def choose_at_random(opponent, options, level, focus):
    return opponent._random.choice(options).word if options else None


def share(size, theme, *, adaptive):
    """One resident's games in a row, with the level and their words remembered as on the table."""
    resident, player, turns = SimulatedResident(vocabulary(size, size, theme)), Player(), []
    history = []
    with nullcontext() if adaptive else patch.object(Opponent, "_choose", choose_at_random):
        for seed in range(GAMES):
            game = play_session(resident, seed, theme, TURNS, players=(player,))
            turns += game.turns
            own = [t for t in game.turns if t.speaker == "resident" and t.accepted]
            history.append({turn.reading for turn in own if turn.hint_level == 0})
            player = Player(
                level=game.state.player.level, vocabulary=frozenset().union(*history[-60:])
            )
    return unaided_share(turns)


if __name__ == "__main__":
    print("| Theme | Words known | Unaided, adaptive | Unaided, random | Gain, in points |")
    print("| --- | --- | --- | --- | --- |")
    with ProcessPoolExecutor() as pool:
        rows = {
            (theme, size): [pool.submit(share, size, theme, adaptive=a) for a in (True, False)]
            for theme, sizes in VOCABULARIES.items()
            for size in sizes
        }
        for (theme, size), shares in rows.items():
            ours, chance = (each.result() for each in shares)
            gain = 100 * (ours - chance)
            print(f"| `{theme}` | {size} | {ours:.1%} | {chance:.1%} | {gain:.1f} |", flush=True)
