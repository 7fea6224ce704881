"""What each check's finding means and how to fix it, for staff.

The table and the command line have no translation catalogue, so both languages are here.
Fields in braces are the check's figures.
"""

from typing import Literal, NamedTuple

Status = Literal["ok", "warn", "fail"]


class Words(NamedTuple):
    en: str
    ja: str
    # For pages, where `en` names a command or a setting that only the installer can use.
    en_for_staff: str = ""


class Finding(NamedTuple):
    status: Status
    message: Words
    fix: Words = Words("", "")


TITLES = {
    "microphone": Words("Microphone", "マイク"),
    "speaker": Words("Speaker", "スピーカー"),
    "models": Words("Speech models", "聞き取りのデータ"),
    "speed": Words("Speed", "聞き取りの速さ"),
    "clock": Words("Clock", "時計"),
    "disk": Words("Disk", "保存容量"),
    "records": Words("Records", "記録"),
    "backup": Words("Backup", "バックアップ"),
    "contact": Words("Contact for calls", "呼び出しの接点"),
    "notifier": Words("Notices of calls", "呼び出しの通知"),
}

_REPLUG = Words(
    "Plug the USB speakerphone in again. Until then, play by touch or from a browser.",
    "USBスピーカーフォンを挿し直してください。それまでは、タッチかブラウザで遊べます。",
)
_RUN_SETUP = Words(
    "Run `shiritori setup`, or the installer again.",
    "設置した担当者に、インストールのやり直しを頼んでください。",
    "Ask whoever installed the device to install it again.",
)
_SET_CLOCK = Words(
    "Set or confirm the time on the dashboard, under Settings > Clock.",
    "管理者が、ダッシュボードの「設定」→「時計」で時刻を合わせてください。",
)
_FREE_SPACE = Words(
    "Delete old copies under Settings > Backups, or other files on this disk.",
    "管理者が、「設定」→「バックアップ」で本体に残る古い控えを削除してください。",
)
_RESTORE = Words(
    "Restore the latest backup on the dashboard, under Settings > Backups.",
    "管理者が、「設定」→「バックアップ」で最新のバックアップから復元してください。",
)
_CHECK_STICK = Words(
    "See that the USB stick is plugged in and has room, then look at Settings > Backups.",
    "USBメモリが挿さっていて空きがあるかを見て、「設定」→「バックアップ」を確かめてください。",
)
_START_BACKUPS = Words(
    "Turn on nightly backups on the dashboard, under Settings > Backups.",
    "管理者が、「設定」→「バックアップ」で毎晩のバックアップを始めてください。",
)
_TEST_NOTIFIER = Words(
    "Keep a dashboard page open, and send a test under Settings > Passing calls on.",
    "直るまでは、ダッシュボードを開いておいてください。"
    "管理者が、「設定」→「呼び出しの知らせ方」でテストできます。",
)
_UNTRIED = Finding(
    "ok", Words("It is set up, and not yet used.", "設定済みで、まだ使っていません。")
)
_AFTER_THE_GAME = Finding(
    "ok", Words("Not tested, because a game is on.", "しりとりの最中なので、調べていません。")
)

FINDINGS = {
    "microphone.hears": Finding(
        "ok",
        Words("It picks up sound ({level} dBFS).", "音が入っています（{level} dBFS）。"),
    ),
    "microphone.in_use": _AFTER_THE_GAME,
    "microphone.missing": Finding(
        "fail", Words("No microphone was found.", "マイクが見つかりません。"), _REPLUG
    ),
    "microphone.silent": Finding(
        "warn",
        Words("No sound comes in ({level} dBFS).", "音が入ってきません（{level} dBFS）。"),
        Words(
            "See that its mute button is off, and check again while talking.",
            "ミュートになっていないかを見て、話しかけながらもう一度点検してください。",
        ),
    ),
    "microphone.loud": Finding(
        "warn",
        Words("The sound is very loud ({level} dBFS).", "音が大きすぎます（{level} dBFS）。"),
        Words(
            "Move it away from the television, or turn its gain down.",
            "テレビなどから離すか、マイクの感度を下げてください。",
        ),
    ),
    "speaker.plays": Finding(
        "ok",
        Words(
            "It played a chime. If you heard none, turn its volume up.",
            "確認の音を鳴らしました。聞こえなかったときは、音量を上げてください。",
        ),
    ),
    "speaker.in_use": _AFTER_THE_GAME,
    "speaker.missing": Finding(
        "fail", Words("No speaker was found.", "スピーカーが見つかりません。"), _REPLUG
    ),
    "models.present": Finding("ok", Words("They are installed.", "そろっています。")),
    "models.missing": Finding(
        "fail",
        Words("Missing from {folder}: {names}.", "聞き取りのデータ（{names}）がありません。"),
        _RUN_SETUP,
    ),
    "models.not_loaded": Finding(
        "warn",
        Words("The table has not loaded them.", "聞き取りのデータを、まだ読み込めていません。"),
        Words(
            "Check again in a minute. If it is the same, restart the table and read its log.",
            "1分待って、もう一度点検してください。同じなら、本体の電源を入れ直してください。",
        ),
    ),
    "models.broken": Finding(
        "fail",
        Words("They could not be loaded from {folder}.", "聞き取りのデータを読み込めません。"),
        _RUN_SETUP._replace(en="Delete that folder, then run `shiritori setup` or the installer."),
    ),
    "speed.fits": Finding(
        "ok",
        Words(
            "A hard word takes {seconds} s. The `{profile}` hearing profile suits this machine.",
            "難しい言葉で{seconds}秒です。いまの聞き取りの設定が、この機械に合っています。",
            "A hard word takes {seconds} s. The present hearing suits this machine.",
        ),
    ),
    "speed.in_use": _AFTER_THE_GAME,
    "speed.use_light": Finding(
        "warn",
        Words(
            "A hard word takes {seconds} s, which keeps residents waiting.",
            "難しい言葉で{seconds}秒かかり、お待たせしてしまいます。",
        ),
        Words(
            "Choose the `light` hearing profile (SHIRITORI_HEARING_PROFILE=light).",
            "設置した担当者に、聞き取りを軽い設定に変えてもらってください。",
            "Ask whoever installed the device to choose the lighter hearing.",
        ),
    ),
    "speed.use_standard": Finding(
        "warn",
        Words(
            "A hard word takes only {seconds} s, so this machine could hear more exactly.",
            "難しい言葉でも{seconds}秒です。この機械なら、もっと正確に聞き取れます。",
        ),
        Words(
            "Choose the `standard` hearing profile (SHIRITORI_HEARING_PROFILE=standard).",
            "設置した担当者に、聞き取りを標準の設定に変えてもらってください。",
            "Ask whoever installed the device to choose the standard hearing.",
        ),
    ),
    "speed.slow": Finding(
        "warn",
        Words(
            "A hard word takes {seconds} s, even with the `light` hearing profile.",
            "軽い設定でも、難しい言葉で{seconds}秒かかります。",
            "A hard word takes {seconds} s, even with the lighter hearing.",
        ),
        Words(
            "Check the fan and the power supply, and close other programs.",
            "本体が熱くなっていないか、正しい電源アダプターかを確かめてください。",
        ),
    ),
    "clock.plausible": Finding("ok", Words("It reads {now}.", "本体の時計は {now} です。")),
    "clock.behind": Finding(
        "warn",
        Words(
            "The clock reads {now}, but it was already {known}.",
            "本体の時計（{now}）が、過去に戻っています。",
        ),
        _SET_CLOCK,
    ),
    "clock.jumped": Finding(
        "warn",
        Words(
            "The clock reads {now}, long after the device was last on ({known}).",
            "本体の時計（{now}）が、前回（{known}）から大きく進んでいます。",
        ),
        _SET_CLOCK,
    ),
    "disk.roomy": Finding("ok", Words("{free} MB are free.", "空きは {free} MB です。")),
    "disk.low": Finding(
        "warn",
        Words("Only {free} MB of the disk are free.", "本体の空きが、残り {free} MB です。"),
        _FREE_SPACE,
    ),
    "disk.full": Finding(
        "fail",
        Words(
            "The disk is full, so games may not be recorded.",
            "本体に空きがなく、記録が残らないことがあります。",
        ),
        _FREE_SPACE,
    ),
    "records.intact": Finding("ok", Words("They are intact.", "異常はありません。")),
    "records.set_aside": Finding(
        "warn",
        Words(
            "Damaged records were set aside on {day}, and new ones begun.",
            "{day} に記録の破損が見つかったため、別に保管して、新しく始めました。",
        ),
        _RESTORE,
    ),
    "records.damaged": Finding(
        "fail", Words("The records are damaged.", "記録が壊れています。"), _RESTORE
    ),
    "records.unavailable": Finding(
        "fail",
        Words("{cause}", "記録を開けません。"),
        Words(
            "If the cause isn't clear from that, restart the device.",
            "本体の電源を入れ直してください。直らないときは、設置した担当者に連絡してください。",
        ),
    ),
    "contact.untried": _UNTRIED,
    "contact.ready": Finding(
        "ok",
        Words(
            "Its pin can be driven. Only the test button tries the wiring.",
            "本体の端子は使えます。配線は、テストのボタンで確かめてください。",
        ),
    ),
    "contact.failed": Finding(
        "fail",
        Words("Its pin can't be driven.", "接点を動かせません。"),
        Words(
            "Read the table's log. It needs a Raspberry Pi, python3-lgpio and the group gpio.",
            "本体の電源を入れ直してください。直らないときは、設置した担当者に連絡してください。",
        ),
    ),
    "notifier.untried": _UNTRIED,
    "notifier.sent": Finding("ok", Words("The last notice was sent.", "前回の通知は送れました。")),
    "notifier.metered": Finding(
        "ok",
        Words(
            "The last notice was sent. {left} of this month's {limit} messages are left.",
            "前回の通知は送れました。今月の残りは、{limit}通のうち{left}通です。",
        ),
    ),
    "notifier.low_quota": Finding(
        "warn",
        Words(
            "Only {left} of this month's {limit} notices are left, so calls aren't repeated.",
            "今月送れる通知は、{limit}通のうち残り{left}通です。再通知は止めています。",
        ),
        _TEST_NOTIFIER,
    ),
    "notifier.partly": Finding(
        "warn",
        Words(
            "The mail server refused some recipients of a notice.",
            "呼び出しの通知で、一部の宛先をメールサーバーに断られました。",
        ),
        _TEST_NOTIFIER,
    ),
    "notifier.off": Finding(
        "fail",
        Words(
            "Notices of calls are off, since a backup doesn't hold their settings.",
            "呼び出しの通知が止まっています。通知の設定は、バックアップからは戻りません。",
        ),
        Words(
            "Set them up again under Settings > Passing calls on.",
            "管理者が、「設定」→「呼び出しの知らせ方」で設定し直してください。",
        ),
    ),
    **{
        f"notifier.{finding}": Finding(
            "fail",
            Words(f"A notice of calls failed: {en}.", f"呼び出しの通知を送れませんでした。{ja}。"),
            _TEST_NOTIFIER,
        )
        for finding, en, ja in (
            ("unreachable", "the server didn't answer", "送り先につながらないか、応答がありません"),
            ("busy", "the service is busy or down", "送り先が混み合っているか、止まっています"),
            ("denied", "the password or token is wrong", "送り先のパスワードかトークンが違います"),
            ("forbidden", "this account may not post there", "その送り先に送る権限がありません"),
            ("not_found", "no such room or address exists", "そのルームやアドレスはありません"),
            ("recipient", "the recipient was refused", "宛先のメールアドレスを断られました"),
            ("quota", "the service's quota is used up", "サービスの送信数の上限に達しました"),
            ("rejected", "the server didn't accept it", "送り先が受け付けませんでした"),
            (
                "redirected",
                "the address leads to another page. Check http and https",
                "別のページに転送されました。アドレスの http と https を確かめてください",
            ),
            (
                "certificate",
                "no secure connection was made. Check the clock and the server's name",
                "暗号化してつなげません。本体の時計と、サーバー名を確かめてください",
            ),
            (
                "insecure",
                "the password would go unencrypted. Try port 587 or 465",
                "パスワードを暗号化して送れません。ポートを 587 か 465 にしてください",
            ),
            ("unusable", "the address can't be read", "送り先のアドレスが正しくありません"),
            ("unsupported", "that kind of address isn't taken", "この種類の送り先は使えません"),
            ("no_topic", "the address has no topic", "アドレスにトピック名がありません"),
            ("broken", "the sender stopped on this device", "本体の中で、送信が止まりました"),
        )
    },
    "backup.recent": Finding(
        "ok", Words("The last backup was made on {day}.", "前回のバックアップは {day} です。")
    ),
    "backup.at_hub": Finding(
        "ok", Words("The hub keeps this table's records.", "記録は、親機に保存されます。")
    ),
    "backup.not_yet": Finding(
        "ok",
        Words("No backup has been made yet.", "バックアップは、まだ作っていません。"),
        _START_BACKUPS,
    ),
    "backup.never": Finding(
        "warn",
        Words("The records have never been backed up.", "記録のバックアップが、まだありません。"),
        _START_BACKUPS,
    ),
    "backup.stale": Finding(
        "warn",
        Words("No backup has been made since {day}.", "{day} から、バックアップがありません。"),
        _CHECK_STICK,
    ),
    "backup.failed": Finding(
        "warn",
        Words(
            "The nightly backup to {folder} failed.", "毎晩のバックアップを保存できませんでした。"
        ),
        _CHECK_STICK,
    ),
}
