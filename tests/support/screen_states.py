"""Every state of the screen, staged with the longest names and words that it must hold."""

import asyncio
from datetime import UTC, datetime
from itertools import count

from shiritori_core.protocol.live import (
    Caption,
    HubStatus,
    SessionStatus,
    ShownHint,
    ShownTheme,
    ShownWord,
    TableStatus,
)
from shiritori_core.records.alerts import Alert
from shiritori_core.records.preferences import PlayDefaults, set_play_defaults
from shiritori_core.records.residents import Resident, save_resident
from shiritori_device.screen.api import shown_on_screen

LONG_NAME = "勅使河原 マリア・エリザベート"
LONG_CALL = "勅使河原マリア・エリザベートさん"
LONG_WORD = ShownWord(
    written="長距離夜行列車", reading="ちょうきょりやこうれっしゃ", picture="🚃", by_device=True
)
LONG_KANA = ShownWord(written="ショッピングセンターまえ", reading="しょっぴんぐせんたーまえ")
LONG_CLUE = "お正月に神社へお参りして引く、運勢を書いた細長い紙"
PICTURES = {
    "りんご": "🍎", "まつたけ": "🍄", "けーき": "🍰", "もも": "🍑", "ぶどう": "🍇",
    "みかん": "🍊", "くり": "🌰", "すいか": "🍉",
}  # fmt: skip
ALERT = Alert(id="a", reason="toilet", raised_at=datetime(2026, 4, 1, tzinfo=UTC))


def words(*pairs):
    spelt = [(pair.split()[0], pair.split()[-1]) for pair in pairs]
    return [
        ShownWord(written=written, reading=reading, picture=PICTURES.get(reading, ""))
        for written, reading in spelt
    ]


def saying(text, word=None):
    return [Caption(text=[text], word=word)]


FRUIT = words("りんご", "桃 もも", "ぶどう", "柿 かき", "みかん", "栗 くり", "梨 なし", "すいか")
SESSION = SessionStatus(
    id="s",
    state="listening",
    prompt=1,
    turn="1",
    kind="solo",
    names=["山田さん"],
    resident_ids=[None],
    whose_turn=None,
    recorded=True,
    activity="shiritori",
    activity_name="しりとり",
    theme_name="食べ物",
    theme_picture="🍙",
    audio="card",
    volume=0.7,
    speed=0.001,  # so that a caption stays for as long as it is looked at
    captions=saying("では、竹輪。『わ』で始まる言葉をどうぞ。"),
    wants="word",
    wanted="わ",
    doubled=[],
    posed=[],
    hint=None,
    chain=[
        *words("りんご", "胡麻 ごま", "松茸 まつたけ", "ケーキ けーき", "きなこ餅 きなこもち"),
        ShownWord(written="竹輪", reading="ちくわ", by_device=True),
    ],
    choices=words("わさび", "若布 わかめ", "綿菓子 わたがし"),
    theme_choices=[],
    candidates=words("きなこ餅 きなこもち", "きな粉 きなこ", "きのこ", "気持ち きもち"),
    last_answer=words("きなこ餅 きなこもち")[0],
    credited=None,
    look_back=[],
)
IDLE = TableStatus(has_sound_card=True, dashboard_listening=True)
_prompts = count(2)


def playing(doing="listening", *, alerts=(), troubles=(), **changes):
    session = SESSION.model_copy(update={"prompt": next(_prompts), **changes})
    update = {"activity": doing, "session": session, "alerts": [*alerts], "troubles": [*troubles]}
    return IDLE.model_copy(update=update)


LONGEST = {
    "names": [LONG_CALL],
    "chain": [*SESSION.chain, LONG_KANA, LONG_WORD],
    "wanted": "しゃ",
    "choices": [LONG_KANA, LONG_WORD, *SESSION.choices[:2]],
    "captions": saying(f"{LONG_WORD.written}の『しゃ』で始まる言葉を、お願いします。"),
}
CLUE = ShownHint(clue=[LONG_CLUE])
OPENING = ShownHint(clue=[LONG_CLUE], picture="⛩️", opening="しゃしょ")
OFFER = ShownHint(picture=LONG_WORD.picture, offer=LONG_WORD)
HINTED = {**LONGEST, "captions": []}
NO_CHAIN = {"wanted": None, "chain": [], "captions": []}
RIDDLE = {**NO_CHAIN, "activity": "riddles", "activity_name": "なぞなぞ", "posed": [LONG_CLUE]}
SAYING = {
    **NO_CHAIN,
    "activity": "proverbs",
    "activity_name": "ことわざ遊び",
    "theme_name": "",
    "posed": [("実るほど頭を垂れる", "みのるほどこうべをたれる")],
    "choices": words("棒に当たる ぼうにあたる", "木から落ちる きからおちる", "福来る ふくきたる"),
}
GATHERING = {
    **NO_CHAIN,
    "activity": "gathering",
    "activity_name": "言葉集め",
    "theme_name": "果物",
    "theme_picture": "🍎",
    "captions": saying("ほかにも、思いつく果物はありますか。"),
}
NAMES = [
    LONG_CALL,
    *(f"{name}さん" for name in ("山田", "佐藤", "鈴木", "高橋", "田中", "伊藤")),
    "ゲストさん",
]
THEMES = [
    ShownTheme(id=name, name=name, picture=picture)
    for name, picture in zip(
        ("食べ物", "動物", "植物", "家の中の物", "昭和の暮らし", "ふつう"),
        (*"🍙🐕🌸🏠📻", ""),
        strict=True,
    )
]
TROUBLED = TableStatus(troubles=["microphone", "disk_full"])
STAFF = "#staff-open"

# For each state: the table's status, and the buttons to tap from the state before.
STATES = {
    "start": (IDLE, []),
    "start-warnings": (TROUBLED, []),
    "start-removed": (IDLE.model_copy(update={"hub": HubStatus(state="refused")}), []),
    "join": (TROUBLED, ["親機につなぐ", *"123456789"]),
    "themes": (TROUBLED, ["もどる", "勅使河原"]),
    "no-theme": (TROUBLED, ["ことわざ遊び"]),
    "ready-warnings": (TROUBLED, ["言葉集め", "食べ物"]),
    "group": (IDLE, ["もどる", "もどる", "グループで遊ぶ", "順番に答える", "勅使河原", "青木"]),
    "ready-group": (IDLE, ["次へ", "食べ物"]),
    "greeting": (
        playing(
            "speaking",
            wants="question",
            names=[LONG_CALL],
            chain=[],
            captions=saying(f"{LONG_CALL}、こんにちは。しりとりをしませんか。"),
        ),
        [],
    ),
    "theme": (
        playing(wants="theme", theme_choices=THEMES, captions=saying("お題は何にしましょうか。")),
        [],
    ),
    "own-word": (playing("speaking", captions=saying("桃、ですね。お見事です。", FRUIT[1])), []),
    "own-word-long": (playing("speaking", captions=saying("いい調子です。", LONG_KANA)), []),
    "word": (playing(), []),
    "word-long": (playing("thinking", **LONGEST), []),
    "clue": (playing(hint=CLUE, **HINTED), []),
    "opening": (playing(hint=OPENING, **HINTED), []),
    "offer": (playing(hint=OFFER, **LONGEST), []),
    "choices": (playing(**LONGEST), ["選んで答える"]),
    "choices-hint": (playing(hint=OPENING, **HINTED), []),
    "board": (playing(kind="turns", names=NAMES, whose_turn=1), ["文字盤"]),
    "board-hint": (playing(hint=OPENING, **HINTED), [*"ちよこれえとけえきや"]),
    "leaving": (playing(**LONGEST), ["もどる", "終わる"]),
    "confirm": (playing(wants="question", captions=saying("枝豆、でよろしいですか。")), []),
    "chat": (
        playing(wants="talk", chain=FRUIT[:6], captions=saying("栗ご飯は、お好きでしたか。")),
        [],
    ),
    "chat-open": (
        playing(
            wants="talk", chain=FRUIT[:6], captions=saying("どんな栗のお菓子が、お好きですか。")
        ),
        [],
    ),
    "riddle": (playing(**RIDDLE), []),
    "riddle-hint": (playing(hint=ShownHint(picture="⛩️"), **RIDDLE), []),
    "riddle-offer": (playing(hint=OFFER, **RIDDLE), []),
    "riddle-choices": (playing(hint=OFFER, **RIDDLE), ["選んで答える"]),
    "saying-choices": (playing(**SAYING), []),
    "saying-choices-hint": (playing(hint=CLUE, **SAYING), []),
    "saying": (playing(**SAYING), ["もどる"]),
    "gathering": (playing(**GATHERING | {"chain": FRUIT}), []),
    "gathering-many": (playing(**GATHERING | {"chain": [*FRUIT * 5, LONG_KANA]}), []),
    "together": (playing("hearing", kind="together", names=NAMES), []),
    "no-sound": (playing(audio="browser", **LONGEST), []),
    "no-microphone": (playing(troubles=["microphone"]), []),
    "too-loud": (playing(troubles=["too_loud"]), []),
    "staff": (
        playing(kind="turns", names=NAMES, whose_turn=2, credited=1, recorded=False),
        [STAFF],
    ),
    "alert": (playing(wants="staff", alerts=[ALERT]), ["閉じる"]),
    "alert-cut-off": (
        playing(wants="staff", alerts=[ALERT]).model_copy(update={"hub": HubStatus()}),
        [],
    ),
    "paused": (playing("idle", wants="staff"), []),
    "closing-long-words": (
        playing(
            "speaking",
            wants="nothing",
            captions=saying("今日は、いろいろな言葉が出ましたね。"),
            look_back=[LONG_KANA, *words("おかゆ", "ケーキ けーき", "とうもろこし"), LONG_WORD],
        ),
        [],
    ),
    "closing": (
        playing(
            "speaking",
            wants="nothing",
            captions=saying(f"今日は、桃、{LONG_WORD.written}、柿などが出ましたね。"),
            look_back=[*FRUIT[:4], LONG_WORD],
        ),
        [],
    ),
    "farewell": (IDLE, []),
}

NOTE_EACH_STATUS = """window.WebSocket = class extends WebSocket {
    constructor(url) {
        super(url);
        this.addEventListener("message", ({ data }) => (window.drawn = JSON.parse(data)));
    }
};"""
HAS_DRAWN = """(status) => Object.keys(status).every(
    (key) => JSON.stringify(status[key]) === JSON.stringify(drawn[key]))"""


class StagedTable:
    """Shows whatever status a test gives it."""

    def __init__(self):
        self.staged = IDLE

    def status(self):
        return self.staged

    async def changed(self):
        await asyncio.sleep(0.02)

    def act(self, action):
        pass


def fill_home(db):
    names = ("青木 ハル", "石井 正一", "上田 キヨ", "遠藤 茂", "大野 フミ", "加藤 清", "木村 トメ")
    for unit in ("さくら", "もみじ", "ひまわり"):
        for name in names:
            save_resident(db, Resident(name=name, kana=name, unit=unit))
    save_resident(db, Resident(name=LONG_NAME, kana="あ", unit="さくら", consent="refused"))
    set_play_defaults(db, PlayDefaults(todays_theme="food"))


def visit_states(device, page):
    """Puts the page in each state in turn, and yields the state's name."""
    page.add_init_script(NOTE_EACH_STATUS)
    page.goto(device.address)
    page.wait_for_selector("#guest")
    for name, (status, taps) in STATES.items():
        if status != device.table.staged:
            device.table.staged = status
            page.wait_for_function(HAS_DRAWN, arg=shown_on_screen(status))
        for label in taps:
            if label == STAFF:
                page.press(STAFF, "Enter")
            else:
                page.get_by_role("button", name=label).first.dispatch_event("click")
        yield name
    device.stop()
    page.wait_for_selector("#offline")
    yield "offline"
