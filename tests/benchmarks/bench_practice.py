"""What simulated learners keep of 15 new words, with 言葉の練習 and in random order."""

from support.learner import Memory, compare

LEARNERS = 10
MEMORIES = {
    "Forgets": Memory(),
    "Forgets twice as fast": Memory(held_for=2.5, lasts_for=3.5),
    "Forgets half as fast": Memory(held_for=10, lasts_for=14),
    "Learns as much from being told": Memory(lasts_if_given=0.1, lasts_by_effort=0),
}

if __name__ == "__main__":
    print("Answers with no cue, and words kept a week later.\n")
    print("| Learner | The table | Its questions, shuffled | As many from the list, at random |")
    print("| --- | --- | --- | --- |")
    for name, memory in MEMORIES.items():
        cells = (f"{each.succeeded:.0%}, {each.kept:.1f}" for each in compare(memory, LEARNERS))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
