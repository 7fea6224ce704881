"""The season, and what a day is called."""

from calendar import MONDAY
from datetime import date, timedelta

# Days that assume a family, or that remember the dead or a war, are left out.
_FIXED = {
    (1, 1): "元日",
    (1, 7): "七草",
    (1, 11): "鏡開き",
    (1, 15): "小正月",
    (2, 11): "建国記念の日",
    (3, 3): "ひな祭り",
    (4, 8): "花祭り",
    (4, 29): "昭和の日",
    (5, 3): "憲法記念日",
    (5, 4): "みどりの日",
    (5, 5): "端午の節句",
    (6, 1): "衣替え",
    (6, 10): "時の記念日",
    (7, 7): "七夕",
    (8, 11): "山の日",
    (9, 9): "菊の節句",
    (10, 1): "衣替え",
    (11, 3): "文化の日",
    (11, 15): "七五三",
    (11, 23): "勤労感謝の日",
    (12, 25): "クリスマス",
    (12, 31): "大晦日",
}
_MONDAYS = {(1, 2): "成人の日", (7, 3): "海の日", (9, 3): "敬老の日", (10, 2): "スポーツの日"}
# Each term's month, the day on which it fell in 1900, and the days that it drifts in a year.
# The usual approximation for Japan, which holds until 2099.
_SOLAR_TERMS = {
    "立春": (2, 4.8693, 0.242713),
    "春分の日": (3, 21.4471, 0.242377),
    "夏至": (6, 22.2747, 0.241669),
    "秋分の日": (9, 23.8896, 0.242032),
    "冬至": (12, 22.6587, 0.242752),
}


def season(day: date) -> str:
    return "冬春夏秋"[day.month % 12 // 3]


def festival(day: date) -> str | None:
    days = {_solar_term(name, day.year): name for name in _SOLAR_TERMS}
    first_of_spring = _solar_term("立春", day.year)
    days[first_of_spring - timedelta(days=1)] = "節分"
    days[first_of_spring + timedelta(days=87)] = "八十八夜"
    monday = _MONDAYS.get((day.month, (day.day + 6) // 7)) if day.weekday() == MONDAY else None
    return _FIXED.get((day.month, day.day)) or days.get(day) or monday


def _solar_term(name: str, year: int) -> date:
    month, first, drift = _SOLAR_TERMS[name]
    years = year - 1900 - (month < 3)  # This year's leap day has yet to come.
    return date(year, month, int(first + drift * years - years // 4))
