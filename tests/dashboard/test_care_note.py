from datetime import timedelta

import pytest

from shiritori_core.records.alerts import Alert, save_alert
from shiritori_dashboard.sessions.care_note import care_note
from shiritori_dashboard.sessions.history import move_player
from shiritori_dashboard.sessions.measures.alerts import session_alerts
from shiritori_dashboard.sessions.measures.visits import session_visits
from support.played import (
    A_MORNING,
    JAPAN,
    add_resident,
    add_session,
    annotate_session,
    covered,
    device,
    said,
    unheard,
)

OPENING = "5月14日（水）10:05から約10分間、しりとり（お題「食べ物」）に参加された。"


def paragraph(db, session, position=0):
    return care_note(db, session_visits(db, session)[position], JAPAN)


def call(db, session, resident, reason="toilet", source="spoken", **answer):
    raised = A_MORNING + timedelta(minutes=4)
    who = {"session_id": session, "resident_id": resident and resident.id, "source": source}
    save_alert(db, Alert(id=reason, reason=reason, raised_at=raised, **who, **answer))


@pytest.mark.parametrize(
    ("turns", "sentence"),
    [
        ([said("ごま"), said("いす")], "「ごま」「いす」の2語を、ヒントなしで答えられた。"),
        (
            [said("ごま"), said("いす", hint_level=2), covered()],
            "「ごま」など2語を答えられた（ヒント等の手助けは2回）。",
        ),
        (
            [said("ごま"), unheard(), said("いす", hint_level=2)],
            "「ごま」など2語を答えられた（機器が聞き取れなかった番が1回）。",
        ),
        ([said(via="touch")], "1語を答えられた（うち1語は画面に触れて選択）。"),
        (
            [said(via="touch", hint_level=2)],
            "1語を答えられた（うち1語は画面に触れて選択、ヒント等の手助けは1回）。",
        ),
        (
            [said("ごま"), said("いす", hint_level=4)],
            "「ごま」の1語を答えられた（ヒント等の手助けは1回、答えを示されてからの回答が別に1回）。",
        ),
        (
            [said("ごま"), said("ごま", verdict="repeated")],
            "「ごま」など2語を、ヒントなしで答えられた（うち1語は前に出た言葉）。",
        ),
        ([device(), covered()], "ご自分からの回答は記録されなかった（ヒント等の手助けは1回）。"),
        ([device()], ""),
    ],
)
def test_it_states_what_was_answered(db, turns, sentence):
    assert paragraph(db, add_session(db, [None], turns)) == OPENING + sentence


def test_an_invitation_that_was_declined(db):
    session = add_session(db, [None], [], ending="declined")
    assert paragraph(db, session) == "5月14日（水）10:05、しりとりにお誘いしたが、辞退された。"


def test_calls_and_the_note_follow_and_move_with_the_session(db):
    hana, shige = add_resident(db), add_resident(db, "山﨑 茂")
    session = add_session(db, [hana], [device()])
    call(db, session, hana, answered_at=A_MORNING + timedelta(minutes=5), answered_by="森")
    annotate_session(db, session, None, "お茶を飲まれた。")
    move_player(db, session, 0, shige.id)
    assert session_alerts(db, session)[0].resident_id == shige.id
    assert paragraph(db, session) == (
        f"{OPENING}10:09にトイレの訴えがあり、10:10に職員（森）が応答した。お茶を飲まれた。"
    )


@pytest.mark.parametrize(
    ("reason", "source", "review", "sentence"),
    [
        ("home", "inferred", None, "10:09に呼び出しがあった（内容は確認待ち）。"),
        ("home", "inferred", "confirmed", "10:09に帰りたいとの訴えがあった。"),
        ("home", "inferred", "mistaken", ""),
        ("home", "unknown", None, "10:09に呼び出しがあった。"),
        ("despair", "spoken", None, "10:09に呼び出しがあった（内容は確認待ち）。"),
        ("help", "button", None, "10:09に呼び出しボタンの操作があった。"),
    ],
)
def test_a_call_has_a_reason_only_if_it_was_said_or_confirmed(db, reason, source, review, sentence):
    hana = add_resident(db)
    session = add_session(db, [hana], [device()])
    call(db, session, hana, reason, source)
    db["alerts"].update(reason, {"review": review})
    assert paragraph(db, session) == OPENING + sentence


def test_a_groups_paragraph_holds_nothing_about_the_others(db):
    hana, shige = add_resident(db), add_resident(db, "山﨑 茂")
    session = add_session(db, [hana, shige], [said(position=1)], kind="turns")
    call(db, session, shige, "pain")
    annotate_session(db, session, None, "山﨑さんは腰が痛いとのこと。")
    assert paragraph(db, session) == OPENING.replace("しりとり", "グループでのしりとり")
    assert paragraph(db, session, 1).endswith("答えられた。10:09に痛みの訴えがあった。")
