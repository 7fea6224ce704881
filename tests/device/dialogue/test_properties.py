"""Whatever happens, the device keeps the rules and its manners."""

import pickle
import re
from dataclasses import replace
from random import Random

import pytest
from hypothesis import Phase as HypothesisPhase
from hypothesis import given, settings
from hypothesis import strategies as st

from shiritori_core.words import kana
from shiritori_core.words.rules import HouseRules, has_length, next_kana, starts_with
from shiritori_core.words.themes import builtin_themes, plain_words
from shiritori_device.activities.catalogue import ACTIVITIES
from shiritori_device.activities.shiritori.game import game_of
from shiritori_device.activities.shiritori.opponent import stock_of
from shiritori_device.dialogue import lesson
from shiritori_device.dialogue.events import Ask, Cue, Event, WhichIntent, WhichReading, WhichWord
from shiritori_device.dialogue.state import RESTING, Phase, Player
from shiritori_device.dialogue.step import step
from shiritori_device.language.understanding import understand
from shiritori_device.language.utterance import Intent, Outcome, Utterance, outcome_of
from shiritori_device.table.saved_game import dump_state, load_state
from shiritori_device.table.setup import avoided
from support.simulation import Game, default_world

BLAME = re.compile("負け|間違|違います|だめ|ダメ|駄目|残念")
AVOID = ("猫", "リンゴ", "すいか", "馬")
AWKWARD = ("負け", "間違い", "だめ", "みかん", "らぺぬそ", "xyz", "今日はいい天気ですね", "えーと")
COMMANDS = ("わからない", "パス", "もう一回言って", "違う", "んがついたよ", "はい", "いいえ")


def assert_lawful(game, wanted_before):
    state = game.state
    if not (game.said and game.said.word) or state.activity != "shiritori":
        return
    *earlier, link = game.shiritori.chain
    assert link.reading == game.said.word and not link.reading.endswith("ん")
    assert kana.sound(link.reading) not in {kana.sound(other.reading) for other in earlier}
    assert has_length(link.reading, state.rules)
    assert link.reading not in state.avoid and link.written not in state.avoid
    if earlier and game.turns[-1].game == game.turns[-2].game:
        covered = game.turns[-1].kind == "covered"
        wanted = wanted_before if covered else next_kana(earlier[-1].reading, state.rules)
        assert starts_with(link.reading, wanted, state.rules)


def assert_a_call_stops_play(state, world, random):
    said = random.choice(["胸が苦しいの", "転んで起きられない", "お腹が痛くてたまらない"])
    call = Utterance(Outcome.HELP, intent=Intent.UNWELL, text=said, said=said)
    stopped, _ = step(state, Event(state.clock, utterance=call), world)
    assert stopped.alert and stopped.phase in (Phase.ALERT, Phase.FINISHED)


def some_word(game, random, *, fitting):
    words = stock_of(game.world, "none", game.state.rules).starting(
        game.world.wanted(game.state) or ""
    )
    return random.choice(words).word if words and fitting else random.choice(plain_words())


def some_utterance(game, random):
    reading = some_word(game, random, fitting=random.random() < 0.7).reading
    if offered := random.random() < 0.3 and game.activity.choices(game.state, game.world):
        reading = random.choice(offered).reading
    intent = random.choice([i for i in Intent if i is not Intent.FINISH or random.random() < 0.2])
    outcome = outcome_of(intent)
    return random.choice(
        [
            Utterance(Outcome.WORD, (reading,)),
            Utterance(Outcome.WORD, (reading,)),
            Utterance(Outcome.WORD, (reading + "ん",)),
            Utterance(Outcome.CONFIRM, (reading,)),
            Utterance(Outcome.AGAIN),
            Utterance(outcome, intent=intent, doubtful=random.random() < 0.3),
            Utterance(outcome, (reading,), intent=intent),
            understand(random.choice((*AWKWARD, *COMMANDS, "薔薇鰯"))),
        ]
    )


def some_event(game, random):
    at = game.state.clock + random.uniform(0, 20)
    if random.random() < 0.7:
        via, delay = random.choice(["voice", "typed"]), random.choice([None, -3, 4])
        prompt = game.state.prompt - (random.random() < 0.05)
        return Event(at, None, prompt, some_utterance(game, random), via, delay)
    cue = random.choice([Cue.SILENCE, Cue.RESUME, random.choice([*Cue][4:])])
    utterance = some_utterance(game, random) if cue is Cue.CORRECT else None
    seat = random.randrange(4)
    value = {
        Cue.ARRIVE: seat,
        Cue.LEAVE: seat,
        Cue.THEME: "food",
        Cue.CREDIT: seat,
        Cue.VOLUME: 0.5,
    }
    return Event(at, cue, utterance=utterance, value=value.get(cue, ""))


def wild_advice(question, game, random):
    if isinstance(question, WhichWord):
        return some_word(game, random, fitting=False)
    if isinstance(question, WhichIntent):
        return random.randrange(-2, 9)
    readings = ["らくだ", "x", None]
    return random.choice(readings if isinstance(question, WhichReading) else [True, False])


@pytest.mark.thorough
@settings(max_examples=150, phases=[HypothesisPhase.generate])
@given(
    seed=st.integers(0, 2**32),
    theme=st.sampled_from([None, "none", "food", "birds"]),
    mode=st.sampled_from(["gentle", "classic"]),
    kind=st.sampled_from(["solo", "together", "turns"]),
    rules=st.builds(
        HouseRules,
        *[st.booleans()] * 4,
        length=st.sampled_from([None, None, 3, 6]),
        exact_length=st.booleans(),
    ),
    advised=st.booleans(),
    activity=st.sampled_from(["shiritori", *ACTIVITIES]),
    programme=st.booleans(),
)
def test_no_sequence_of_events_crashes_the_game_or_breaks_a_rule(
    seed, theme, mode, kind, rules, advised, activity, programme
):
    random = Random(seed)
    players = (Player(),) if kind == "solo" else (Player(name="A"), Player(name="B"))
    warming_up = programme and activity != "shiritori"
    plan = {"activity": activity, "programme": programme}
    plan["next_activity"] = "shiritori" if warming_up else None
    mode = "gentle" if activity == "course" else mode
    game = Game(seed, theme, mode=mode, kind=kind, rules=rules, players=players, **plan)
    if activity == "course":
        game.state.lesson, game.state.theme_id = 1 + seed % 14, "food"
        lesson.enter(game.state, seed % 5)
    game.type("はい")
    game.world = replace(default_world(), advised=advised)
    for _ in range(60):
        event, before = some_event(game, random), game.state
        untouched = pickle.loads(pickle.dumps(before))
        while (effects := step(before, event, game.world)[1]) and isinstance(effects[0], Ask):
            advice = {effects[0].question: wild_advice(effects[0].question, game, random)}
            event = replace(event, advice={**event.advice, **advice})
        game.take(event)
        assert (before, game.effects) == (untouched, effects), "a step is pure"
        assert game.phase in RESTING
        assert mode == "classic" or not BLAME.search(game.text), game.text
        assert_a_call_stops_play(game.state, game.world, random)
        rewound = event.cue is Cue.CORRECT and not before.answer and before.checkpoint
        if before.activity == "shiritori":
            assert_lawful(game, game_of(rewound or before).wanted)
    saved = dump_state(game.state)
    loaded, unheld = load_state(saved), {"answer": None, "checkpoint": None}
    assert dump_state(loaded) == saved
    assert replace(loaded, **unheld) == replace(game.state, **unheld)


@pytest.mark.thorough
def test_a_thousand_gentle_games_never_blame_cheat_or_fall_silent():
    themes, avoid, replies = ["none", *builtin_themes()], avoided(AVOID), 0
    said = {text: understand(text) for text in (*AWKWARD, *COMMANDS)}
    for seed in range(1000):
        random = Random(seed)
        game = Game(seed, random.choice(themes), avoid=avoid).type("はい")
        for _ in range(15):
            wanted, roll = game.shiritori.wanted, random.random()
            if game.phase is Phase.FINISHED:
                break
            if roll < 0.25:
                game.silence()
            elif roll < 0.5:
                game.send(utterance=random.choice([*said.values()]), via="typed")
            else:
                reading = some_word(game, random, fitting=roll < 0.85).reading
                game.send(utterance=Utterance(Outcome.WORD, (reading,)), via="typed")
            assert game.text and not BLAME.search(game.text), (seed, game.text)
            assert game.shiritori.loser is None
            assert_lawful(game, wanted)
            replies += 1
    assert replies > 14_000
