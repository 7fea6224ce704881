"""Invents what staff would have written: goals, notes, and each person's mood in a group."""

from random import Random

from sqlite_utils import Database

from shiritori_core.records.residents import list_residents
from shiritori_dashboard.residents.reports.goals import set_goal
from shiritori_dashboard.sessions.history import Impression, Mood, annotate_player, annotate_session
from shiritori_dashboard.sessions.measures.visits import Selection, visits

GOALS = (
    "週に2回、言葉遊びを楽しみ、日中に起きて過ごす時間を増やす。",
    "ほかの利用者と一緒に活動し、会話のきっかけを持つ。",
    "ご自分の言葉で答える機会を保つ。",
    "",
)
ALONE = (
    "答えた言葉から、畑仕事の思い出を話してくださった。",
    "昼食のあとで、少し眠そうだった。",
    "終わったあとも、「次は何だい」と楽しみにされていた。",
    "言葉が出ないときも、あせらずに考えておられた。",
)
IN_A_GROUP = (
    "となりの方に、そっとヒントを出しておられた。",
    "はじめは聞き役だったが、後半は声が出ていた。",
    "ほかの方の答えに、手をたたいて笑っておられた。",
)
MOODS: tuple[Mood | None, ...] = ("cheerful", "cheerful", "calm", "focused", "tired", None, None)
NOTED = 0.12  # of sessions


def invent_writing(db: Database) -> None:
    random = Random(0)
    for number, resident in enumerate(list_residents(db)):
        if resident.consent_date:
            set_goal(db, resident.id, GOALS[number % len(GOALS)], resident.consent_date)
    for visit in visits(db, Selection()):
        session, is_noted = visit.session, random.random() < NOTED
        if session.kind != "solo":
            impression = Impression(random.choice(MOODS), random.choice(IN_A_GROUP) * is_noted)
            annotate_player(db, session.id, visit.position, impression)
        elif is_noted:
            annotate_session(db, session.id, session.mood, random.choice(ALONE))
