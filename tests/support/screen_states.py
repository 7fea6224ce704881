"""Every state of the screen, staged with the longest names and words that it must hold."""

import asyncio
from datetime import UTC, datetime

from shiritori_core.live import SessionStatus, ShownTheme, ShownWord, TableStatus
from shiritori_core.records.alerts import Alert
from shiritori_core.records.preferences import PlayDefaults, set_play_defaults
from shiritori_core.records.residents import Resident, save_resident
from shiritori_device.screen.api import shown_on_screen

LONG_NAME = "勅使河原 マリア・エリザベート"
LONG_CALL = "勅使河原マリア・エリザベートさん"
LONG_WORD = ShownWord(written="長距離夜行列車", reading="ちょうきょりやこうれっしゃ")
LONG_KANA = ShownWord(written="ショッピングセンターまえ", reading="しょっぴんぐせんたーまえ")
LONG_CAPTION = (
    f"{LONG_CALL}、今日は「ちょうきょりやこうれっしゃ」や「やきいも」、「もみじ」など、"
    "よい言葉をたくさん聞かせていただきました。お付き合いくださり、ありがとうございました。"
)
ALERT = Alert(id="a", reason="toilet", raised_at=datetime(2026, 4, 1, tzinfo=UTC))


def words(*pairs):
    return [ShownWord(written=pair.split()[0], reading=pair.split()[-1]) for pair in pairs]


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
    theme_name="食べ物",
    audio="card",
    volume=0.7,
    caption="きなこ餅、ですね。では、竹輪。「わ」で始まる言葉をどうぞ。",
    wants="word",
    wanted="わ",
    chain=words(
        "りんご",
        "胡麻 ごま",
        "松茸 まつたけ",
        "ケーキ けーき",
        "きなこ餅 きなこもち",
        "竹輪 ちくわ",
    ),
    choices=words("わさび", "若布 わかめ", "綿菓子 わたがし"),
    theme_choices=[],
    candidates=words("きなこ餅 きなこもち", "きな粉 きなこ", "きのこ", "気持ち きもち"),
    can_undo=True,
)
IDLE = TableStatus(has_sound_card=True, dashboard_listening=True)


def playing(activity="listening", *, alerts=(), troubles=(), **changes):
    session = SESSION.model_copy(update=changes)
    update = {
        "activity": activity,
        "session": session,
        "alerts": [*alerts],
        "troubles": [*troubles],
    }
    return IDLE.model_copy(update=update)


LONGEST = {
    "names": [LONG_CALL],
    "chain": [*SESSION.chain, LONG_KANA, LONG_WORD],
    "wanted": "しゃ",
    "choices": [LONG_KANA, LONG_WORD, *SESSION.choices[:2]],
    "caption": f"なるほど。{LONG_KANA.written}、ですね。いいですね。では私は、"
    f"{LONG_WORD.written}にします。『しゃ』で始まる言葉をどうぞ。",
}
NAMES = [
    LONG_CALL,
    *(f"{name}さん" for name in ("山田", "佐藤", "鈴木", "高橋", "田中", "伊藤")),
    "ゲストさん",
]
THEMES = [
    ShownTheme(id=name, name=name)
    for name in ("食べ物", "動物", "植物", "家の中の物", "昭和の暮らし", "ふつう")
]
TROUBLED = TableStatus(troubles=["microphone", "disk_full"])
STAFF = "#staff-open"

# For each state: the table's status, and the buttons to tap from the state before.
STATES = {
    "start": (IDLE, []),
    "start-warnings": (TROUBLED, []),
    "themes": (TROUBLED, ["勅使河原"]),
    "ready-warnings": (TROUBLED, ["食べ物"]),
    "group": (IDLE, ["もどる", "もどる", "グループで遊ぶ", "順番に答える", "勅使河原", "青木"]),
    "ready-group": (IDLE, ["次へ", "食べ物"]),
    "greeting": (
        playing(
            "speaking",
            wants="question",
            names=[LONG_CALL],
            chain=[],
            caption=f"{LONG_CALL}、こんにちは。しりとりをしませんか。",
        ),
        [],
    ),
    "theme": (
        playing(wants="theme", chain=[], theme_choices=THEMES, caption="お題は何にしましょうか。"),
        [],
    ),
    "word": (playing(), []),
    "word-long": (playing("thinking", **LONGEST), []),
    "choices": (playing(**LONGEST), ["選んで答える"]),
    "board": (playing(**LONGEST), ["文字盤", *"ちよこれえとけえきや"]),
    "leaving": (playing(**LONGEST), ["もどる", "終わる"]),
    "confirm": (
        playing(wants="question", chain=[LONG_KANA], caption="「えだまめ」、でしょうか。"),
        [],
    ),
    "together": (playing("hearing", kind="together", names=NAMES), []),
    "no-sound": (playing(audio="browser", **LONGEST), []),
    "no-microphone": (playing(troubles=["microphone"]), []),
    "staff": (playing(kind="turns", names=NAMES, whose_turn=0, recorded=False), [STAFF]),
    "alert": (playing(wants="staff", alerts=[ALERT]), ["閉じる"]),
    "paused": (playing("idle", wants="staff"), []),
    "closing": (playing("speaking", wants="nothing", caption=LONG_CAPTION), []),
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
