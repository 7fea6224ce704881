"""What each check can find, and how staff put it right. Fields in braces are its figures."""

from typing import Literal, NamedTuple

Status = Literal["ok", "warn", "fail"]


class Finding(NamedTuple):
    status: Status
    message: str
    fix: str = ""


TITLES = {
    "microphone": "マイク",
    "speaker": "スピーカー",
    "models": "聞き取りのデータ",
    "speed": "聞き取りの速さ",
    "clock": "時計",
    "disk": "保存容量",
    "records": "記録",
    "backup": "バックアップ",
    "contact": "呼び出しの接点",
    "notifier": "呼び出しの通知",
}

_REPLUG = "USBスピーカーフォンを挿し直してください。それまでは、タッチかブラウザで遊べます。"
_REINSTALL = "設置した担当者に、インストールのやり直しを頼んでください。"
_SET_CLOCK = "管理者が、ダッシュボードの「設定」→「時計」で時刻を合わせてください。"
_FREE_SPACE = "管理者が、「設定」→「バックアップ」で本体に残る古い控えを削除してください。"
_RESTORE = "管理者が、「設定」→「バックアップ」で最新のバックアップから復元してください。"
_CHECK_STICK = (
    "USBメモリが挿さっていて空きがあるかを見て、「設定」→「バックアップ」を確かめてください。"
)
_START_BACKUPS = "管理者が、「設定」→「バックアップ」で毎晩のバックアップを始めてください。"
_TEST_NOTIFIER = (
    "直るまでは、ダッシュボードを開いておいてください。"
    "管理者が、「設定」→「呼び出しの知らせ方」でテストできます。"
)
_RESTART = "本体の電源を入れ直してください。直らないときは、設置した担当者に連絡してください。"
_UNTRIED = Finding("ok", "設定済みで、まだ使っていません。")
_IN_USE = Finding("ok", "言葉遊びの最中なので、調べていません。")
_NOTICE_FAILURES = {
    "unreachable": "送り先につながらないか、応答がありません。",
    "busy": "送り先が混み合っているか、止まっています。",
    "denied": "送り先のパスワードかトークンが違います。",
    "forbidden": "その送り先に送る権限がありません。",
    "not_found": "そのルームやアドレスはありません。",
    "recipient": "宛先のメールアドレスを断られました。",
    "quota": "サービスの送信数の上限に達しました。",
    "rejected": "送り先が受け付けませんでした。",
    "redirected": "別のページに転送されました。アドレスの http と https を確かめてください。",
    "certificate": "暗号化してつなげません。本体の時計と、サーバー名を確かめてください。",
    "insecure": "パスワードを暗号化して送れません。ポートを 587 か 465 にしてください。",
    "unusable": "送り先のアドレスが正しくありません。",
    "unsupported": "この種類の送り先は使えません。",
    "no_topic": "アドレスにトピック名がありません。",
    "broken": "本体の中で、送信が止まりました。",
}

FINDINGS = {
    "microphone.hears": Finding("ok", "音が入っています（{level} dBFS）。"),
    "microphone.in_use": _IN_USE,
    "microphone.missing": Finding("fail", "マイクが見つかりません。", _REPLUG),
    "microphone.silent": Finding(
        "warn",
        "音が入ってきません（{level} dBFS）。",
        "ミュートになっていないかを見て、話しかけながらもう一度点検してください。",
    ),
    "microphone.loud": Finding(
        "warn",
        "音が大きすぎます（{level} dBFS）。",
        "テレビなどから離すか、マイクの感度を下げてください。",
    ),
    "speaker.plays": Finding(
        "ok", "確認の音を鳴らしました。聞こえなかったときは、音量を上げてください。"
    ),
    "speaker.in_use": _IN_USE,
    "speaker.missing": Finding("fail", "スピーカーが見つかりません。", _REPLUG),
    "models.present": Finding("ok", "そろっています。"),
    "models.missing": Finding("fail", "聞き取りのデータ（{names}）がありません。", _REINSTALL),
    "models.not_loaded": Finding(
        "warn",
        "聞き取りのデータを、まだ読み込めていません。",
        "1分待って、もう一度点検してください。同じなら、本体の電源を入れ直してください。",
    ),
    "models.broken": Finding("fail", "聞き取りのデータを読み込めません。", _REINSTALL),
    "speed.fits": Finding(
        "ok", "難しい言葉で{seconds}秒です。いまの聞き取りの設定が、この機械に合っています。"
    ),
    "speed.in_use": _IN_USE,
    "speed.use_light": Finding(
        "warn",
        "難しい言葉で{seconds}秒かかり、お待たせしてしまいます。",
        "設置した担当者に、聞き取りを軽い設定に変えてもらってください。",
    ),
    "speed.use_standard": Finding(
        "warn",
        "難しい言葉でも{seconds}秒です。この機械なら、もっと正確に聞き取れます。",
        "設置した担当者に、聞き取りを標準の設定に変えてもらってください。",
    ),
    "speed.slow": Finding(
        "warn",
        "軽い設定でも、難しい言葉で{seconds}秒かかります。",
        "本体が熱くなっていないか、正しい電源アダプターかを確かめてください。",
    ),
    "clock.plausible": Finding("ok", "本体の時計は {now} です。"),
    "clock.behind": Finding("warn", "本体の時計（{now}）が、過去に戻っています。", _SET_CLOCK),
    "clock.jumped": Finding(
        "warn", "本体の時計（{now}）が、前回（{known}）から大きく進んでいます。", _SET_CLOCK
    ),
    "disk.roomy": Finding("ok", "空きは {free} MB です。"),
    "disk.low": Finding("warn", "本体の空きが、残り {free} MB です。", _FREE_SPACE),
    "disk.full": Finding("fail", "本体に空きがなく、記録が残らないことがあります。", _FREE_SPACE),
    "records.intact": Finding("ok", "異常はありません。"),
    "records.set_aside": Finding(
        "warn", "{day} に記録の破損が見つかったため、別に保管して、新しく始めました。", _RESTORE
    ),
    "records.damaged": Finding("fail", "記録が壊れています。", _RESTORE),
    "records.unavailable": Finding("fail", "記録を開けません。", _RESTART),
    "contact.untried": _UNTRIED,
    "contact.ready": Finding(
        "ok", "本体の端子は使えます。配線は、テストのボタンで確かめてください。"
    ),
    "contact.failed": Finding("fail", "接点を動かせません。", _RESTART),
    "notifier.untried": _UNTRIED,
    "notifier.sent": Finding("ok", "前回の通知は送れました。"),
    "notifier.metered": Finding(
        "ok", "前回の通知は送れました。今月の残りは、{limit}通のうち{left}通です。"
    ),
    "notifier.low_quota": Finding(
        "warn",
        "今月送れる通知は、{limit}通のうち残り{left}通です。再通知は止めています。",
        _TEST_NOTIFIER,
    ),
    "notifier.partly": Finding(
        "warn", "呼び出しの通知で、一部の宛先をメールサーバーに断られました。", _TEST_NOTIFIER
    ),
    "notifier.off": Finding(
        "fail",
        "呼び出しの通知が止まっています。通知の設定は、バックアップからは戻りません。",
        "管理者が、「設定」→「呼び出しの知らせ方」で設定し直してください。",
    ),
    **{
        f"notifier.{name}": Finding(
            "fail", f"呼び出しの通知を送れませんでした。{cause}", _TEST_NOTIFIER
        )
        for name, cause in _NOTICE_FAILURES.items()
    },
    "backup.recent": Finding("ok", "前回のバックアップは {day} です。"),
    "backup.at_hub": Finding("ok", "記録は、親機に保存されます。"),
    "backup.not_yet": Finding("ok", "バックアップは、まだ作っていません。", _START_BACKUPS),
    "backup.never": Finding("warn", "記録のバックアップが、まだありません。", _START_BACKUPS),
    "backup.stale": Finding("warn", "{day} から、バックアップがありません。", _CHECK_STICK),
    "backup.failed": Finding("warn", "毎晩のバックアップを保存できませんでした。", _CHECK_STICK),
}
