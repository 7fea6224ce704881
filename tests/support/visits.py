"""One resident's sessions, day after day, through the real table and its records."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from random import Random

from shiritori_core.protocol.live import StartRequest
from shiritori_device.dialogue import hints
from shiritori_device.table import Table
from shiritori_device.voice import SilentVoice

FIRST_DAY = date(2026, 10, 20)


@dataclass
class Visit:
    replies: list = field(default_factory=list)
    lines: list = field(default_factory=list)
    posed: tuple = ()
    hinted: dict = field(default_factory=dict)  # by reading, at the gentlest level

    @property
    def table_words(self):
        return [each.word for each in self.replies if each.word and each.activity == "shiritori"]

    @property
    def kana_handed_over(self):
        return [each.next for each in self.replies if each.word and each.next]

    def transcript(self):
        pairs = zip(["", *self.lines], self.replies, strict=True)
        return "\n".join(f"  > {line}\n{reply.say}" for line, reply in pairs)


def answering(share):
    """Knows an answer this often, and otherwise falls silent or asks for a hint."""

    def resident(host, random):
        state = host.state
        if state.phase == "chatting":
            return random.choice(["はい", "昔はよく食べたもんですよ", "そうでもないねえ"])
        if state.phase != "listening":
            return "はい"
        if random.random() >= (share if state.progress.hint_level < hints.CLUE else 0.6):
            return random.choice(["", "わからない"])
        puzzle = getattr(state.play, "puzzle", None)
        choices = host.world.activities[state.activity].choices(state, host.world)
        word = puzzle.answer if puzzle else hints.hinted_in(state) or random.choice(choices)
        return word.written

    return resident


def always_passing(host, random):
    return {"listening": "代わりに言って"}.get(host.state.phase, "はい")


async def visit_daily(settings, db, monkeypatch, resident_id, resident, days, lines, **request):
    visits = []
    async with Table(settings, SilentVoice(), "command", timed=False) as table:
        for day in range(days):
            today = FIRST_DAY + timedelta(days=day)
            monkeypatch.setattr(
                "shiritori_device.table.table.trusted_date", lambda *_, today=today: today
            )
            await table.start(StartRequest(players=[resident_id], **request), seed=day)
            visit, host, random = Visit([await table.reply()]), table._host, Random(day)
            while visit.replies[-1].over != "finished":
                state = host.state
                if (word := hints.hinted_in(state)) and state.is_gentlest:
                    visit.hinted[word.reading] = word
                visit.posed = getattr(state.play, "asked", visit.posed)
                stop = len(visit.lines) >= lines and state.phase != "clarifying"
                visit.lines.append("今日はここまで" if stop else resident(host, random))
                visit.replies.append(await table.type_line(visit.lines[-1]))
            await table.finished()
            with db.atomic():
                db.execute(
                    "update sessions set day = ? where id = ?", [str(today), host.session_id]
                )
            visits.append(visit)
    return visits
