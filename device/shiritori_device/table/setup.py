"""Gathers what a session needs from the records: its players, theme, rules and words."""

import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import cache
from importlib.resources import files
from random import Random

from sqlite_utils import Database

from shiritori_core.activities import OFFERS
from shiritori_core.course import lessons
from shiritori_core.errors import Refusal
from shiritori_core.health import check_clock
from shiritori_core.protocol.live import NO_THEME, StartRequest
from shiritori_core.records.memories import remembered
from shiritori_core.records.preferences import PlayDefaults, play_defaults
from shiritori_core.records.residents import Resident, get_resident
from shiritori_core.records.themes import home_words, own_themes, playable_themes
from shiritori_core.settings import Settings
from shiritori_core.words import kana
from shiritori_core.words.themes import Theme, builtin_themes, plain_words
from shiritori_device.activities import programme
from shiritori_device.activities.catalogue import ACTIVITIES
from shiritori_device.dialogue import lesson
from shiritori_device.dialogue.activity import World
from shiritori_device.dialogue.state import History, Player, State
from shiritori_device.language.sayings import proverbs, remarks
from shiritori_device.language.speech import VoiceStyle
from shiritori_device.language.understanding import understand
from shiritori_device.table import recall

# With several people thinking, a long silence only drains the room.
GROUP_WAIT_SECONDS = 12


@cache
def phrases() -> Mapping[str, Sequence[str]]:
    package = files("shiritori_device")
    folders = [package / "language", *(package / "activities" / each for each in ACTIVITIES)]
    # Read as one file, so that a name used twice is an error.
    return tomllib.loads("\n".join((each / "phrases.toml").read_text("utf-8") for each in folders))


@cache
def _plain_theme() -> Theme:
    return Theme(NO_THEME, "", "", (), plain_words())


def load_world(db: Database | None, *, advised: bool = False) -> World:
    """Without a database, as when it can't be read, there are still the built-in themes."""
    themes = playable_themes(db) if db else builtin_themes()
    taught = home_words(db) if db else None
    return World(
        ACTIVITIES, themes, _plain_theme(), phrases(), remarks(), proverbs(), advised, taught
    )


def new_state(
    db: Database | None, request: StartRequest, world: World, seed: int, today: date | None = None
) -> State:
    defaults = play_defaults(db) if db else PlayDefaults()
    theme = world.themes.get(request.theme or "")
    if request.theme not in (None, NO_THEME) and theme is None:
        if db and (empty := own_themes(db).get(request.theme or "")) and not empty.words:
            raise Refusal(f"The theme {empty.name} has no words yet. Add some on the dashboard.")
        known = ", ".join([*builtin_themes(), NO_THEME])
        raise Refusal(f"There is no theme {request.theme!r}. The built-in ones are: {known}.")
    if (offer := OFFERS.get(request.activity)) and offer.is_solo and request.kind != "solo":
        raise Refusal(f"{offer.name} is for one player at a time.")
    residents = [_resident(db, player) if player else None for player in request.players]
    players = [
        _player(db, resident) if resident else _guest(position, request)
        for position, resident in enumerate(residents)
    ]
    called = Counter(player.name for player in players)
    for seat, resident in enumerate(residents):
        if resident and called[players[seat].name] > 1:
            players[seat] = _by_full_name(players[seat], resident)
    for seat in request.away:
        players[seat] = replace(players[seat], away=True, seated=False)
    if request.kind == "together":
        players[0] = _leading_the_group(players)
    seated = [resident for resident in residents if resident]
    state = State(
        seed,
        players=tuple(players),
        kind=request.kind,
        mode=request.mode or defaults.mode,
        rules=request.rules or defaults.rules,
        minutes=request.minutes or defaults.minutes,
        audio=request.audio,
        theme_id=request.theme,
        theme_name=theme.name if theme else "",
        avoid=avoided(word for resident in residents if resident for word in resident.avoid),
        history=recall.history(db, [each.id for each in seated]) if db else History(),
        place=_place(defaults.place, seated),
        today=today,
        position=next(seat for seat, player in enumerate(players) if not player.away),
        group_id=request.group,
        group_name=request.group_name,
    )
    if db and seated and request.kind == "solo" and request.activity in ("naming", "programme"):
        state.practice = recall.practice(db, seated[0].id, today)
    if request.activity == "course":
        state = _with_lesson(state, request, world)
    else:
        state = _planned(db, state, request.activity, seated)
    return replace(state, players=tuple(each.starting(state.activity) for each in state.players))


def _with_lesson(state: State, request: StartRequest, world: World) -> State:
    theme = world.themes[lessons.lesson(request.lesson).theme_id]
    state = replace(
        state,
        lesson=request.lesson,
        mode="gentle",
        minutes=request.minutes or lessons.MINUTES,
        theme_id=theme.id,
        theme_name=theme.name,
    )
    lesson.enter(state, 0)
    return state


def _place(home: str, residents: Sequence[Resident]) -> str:
    units = {resident.unit for resident in residents}
    return "の".join(filter(None, [home, units.pop() if home and len(units) == 1 else ""]))


def _planned(
    db: Database | None, state: State, choice: str, residents: Sequence[Resident]
) -> State:
    fixture = residents[0].gathering_theme if residents and state.kind == "solo" else None
    if choice != "programme":
        is_fixture = choice == "gathering" and state.theme_id is None
        return replace(state, activity=choice, gathering_theme=fixture if is_fixture else None)
    earlier = remembered(db, residents[0].id, "warm_ups") if db and residents else []
    first = programme.warm_up(earlier, gentlest=state.is_gentlest, random=Random(state.seed))
    if state.practice.words and state.practice.due:
        first = "naming"
    if db and fixture:
        gathered = remembered(db, residents[0].id, "gathered")
        last = max(
            (date.fromisoformat(day) for id_, day in gathered if id_ == fixture), default=None
        )
        fixture = fixture if programme.fixture_is_due(last, state.today) else None
    return replace(
        state,
        programme=True,
        activity="gathering" if fixture else first,
        next_activity="shiritori",
        gathering_theme=fixture,
    )


def trusted_date(settings: Settings, db: Database | None) -> date | None:
    now = datetime.now(settings.time_zone)
    return now.date() if db and check_clock(settings, db, now).status == "ok" else None


def avoided(words: Iterable[str]) -> tuple[str, ...]:
    """Each word as staff wrote it, and every way to read it."""
    forms = (
        form
        for word in words
        for form in (word.strip(), kana.to_hiragana(word.strip()), *understand(word).readings)
    )
    return tuple(dict.fromkeys(filter(None, forms)))


def call_name(resident: Resident) -> tuple[str, str]:
    """As written and as read. With no reading, the synthesiser makes its own guess."""
    surname, surname_kana = ((name.split() or [""])[0] for name in (resident.name, resident.kana))
    # A reading that isn't split like the name would say more, or less, than is shown.
    if len(resident.name.split()) != len(resident.kana.split()):
        surname, surname_kana = "".join(resident.name.split()), "".join(resident.kana.split())
        if not surname_kana:
            surname = resident.name.split()[0]
    written = resident.call_name or f"{surname}さん"
    reading = kana.to_hiragana(written.replace(surname, surname_kana or surname))
    return written, reading if kana.is_reading(reading) else ""


def _resident(db: Database | None, resident_id: str) -> Resident:
    resident = get_resident(db, resident_id) if db else None
    if resident is None or resident.archived:
        raise Refusal("That resident isn't on the roster, or has left.")
    return resident


def _player(db: Database | None, resident: Resident) -> Player:
    level = resident.fixed_level or resident.level
    learnt: dict[str, float] = {}
    if db and not resident.fixed_level:
        learnt = dict(remembered(db, resident.id, "levels"))
    return Player(
        resident.id,
        *call_name(resident),
        recorded=resident.consent != "refused",
        wait_seconds=resident.wait_seconds,
        style=VoiceStyle(resident.speed, resident.pitch, resident.volume),
        level=level,
        levels=tuple((each, learnt.get(each, level)) for each in ACTIVITIES),
        adapts=resident.fixed_level is None,
        hears_remarks=resident.hears_remarks,
        asked_about_past=resident.asked_about_past,
        told_date=resident.told_date,
        vocabulary=recall.vocabulary(db, resident.id) if db else frozenset(),
    )


def _by_full_name(player: Player, resident: Resident) -> Player:
    """For two 佐藤さん at one table."""
    name, reading = ("".join(each.split()) for each in (resident.name, resident.kana))
    return replace(player, name=f"{name}さん", name_reading=reading and f"{reading}さん")


def _guest(position: int, request: StartRequest) -> Player:
    guests = request.players.count(None)
    if request.kind != "turns":
        return Player()
    number = request.players[: position + 1].count(None)
    return Player(name=phrases()["guest" if guests == 1 else "guests"][0].format(n=number))


def _leading_the_group(players: Sequence[Player]) -> Player:
    """In みんなで the first player stands for all, with a voice that each can follow."""
    style = VoiceStyle(
        speed=min(player.style.speed for player in players),
        volume=max(player.style.volume for player in players),
    )
    return replace(
        players[0], wait_seconds=GROUP_WAIT_SECONDS, style=style, level=2, levels=(), adapts=True
    )
