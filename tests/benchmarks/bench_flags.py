"""How often "worth a look" is raised for simulated residents, steady and changing."""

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


def report(name, residents):
    count = sum(bool(flagged(tallies)) for tallies in residents)
    print(f"| {name} | {count} of {len(residents)} | {count / len(residents):.1%} |", flush=True)


if __name__ == "__main__":
    print("| Simulated resident | Flagged | Share |\n| --- | --- | --- |")
    for name, simulate in KINDS.items():
        report(name, [simulate(seed) for seed in range(RESIDENTS)])
    for size in VOCABULARIES:
        pairs = [list(against_the_opponent(seed, size, (1, 0.5))) for seed in range(PLAYERS)]
        report(f"Real opponent, {size} words, steady", [steady for steady, _ in pairs])
        report(f"Real opponent, {size} words, halved", [halved for _, halved in pairs])
