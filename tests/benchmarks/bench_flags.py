"""How often "worth a look" is raised for simulated residents, steady and changing."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

from support.trend_trials import against_the_opponent, flagged, gaussian, near_perfect

RESIDENTS, PLAYERS = 1000, 10
VOCABULARIES = (400, 1200)
KINDS = {
    "Steady, Gaussian": gaussian,
    "Steady, near a perfect score": near_perfect,
    "Support rises by 2 SD": partial(gaussian, support_fall=2),
    "Answer time rises by 2 SD": partial(gaussian, time_fall=2),
    "Both rise by 2 SD": partial(gaussian, support_fall=2, time_fall=2),
}


def is_flagged(kind, seed):
    return bool(flagged(KINDS[kind](seed)))


def steady_and_halved(size, seed):
    return [bool(flagged(tallies)) for tallies in against_the_opponent(seed, size, (1, 0.5))]


def report(name, flags):
    print(f"| {name} | {sum(flags)} of {len(flags)} | {sum(flags) / len(flags):.1%} |", flush=True)


if __name__ == "__main__":
    print("| Simulated resident | Flagged | Share |\n| --- | --- | --- |")
    with ProcessPoolExecutor() as pool:
        for kind in KINDS:
            report(kind, list(pool.map(partial(is_flagged, kind), range(RESIDENTS), chunksize=50)))
        for size in VOCABULARIES:
            pairs = list(pool.map(partial(steady_and_halved, size), range(PLAYERS)))
            report(f"Real opponent, {size} words, steady", [steady for steady, _ in pairs])
            report(f"Real opponent, {size} words, halved", [halved for _, halved in pairs])
