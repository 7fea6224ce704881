"""The main menu, and the pages that 設定 lists."""

from typing import NamedTuple

from shiritori_dashboard.web.language import N_


class Tab(NamedTuple):
    endpoint: str
    label: str
    icon: str
    also: tuple[str, ...] = ()  # other blueprints whose pages belong under this tab


class Page(NamedTuple):
    endpoint: str
    label: str
    summary: str
    on_a_hub: bool | None = None  # listed only on a hub, only without one, or (None) always


TABS = (
    Tab("today.show", N_("今日"), "sun"),
    Tab("start.new", N_("はじめる"), "play", also=("groups", "ratings")),
    Tab(
        "residents.index",
        N_("利用者一覧"),
        "people",
        also=("sessions", "session_list", "roster", "unit_month", "reports", "flags", "practice"),
    ),
    Tab("letters.index", N_("おたより"), "letter"),
    Tab("themes.index", N_("お題一覧"), "book"),
    Tab("settings.index", N_("設定"), "sliders", also=("restore", "restore_check", "arrivals")),
)

# A page whose view is `admin_required` is listed only for administrators.
SETTINGS_PAGES = (
    Page("play_defaults.edit", N_("遊び方"), N_("今日のお題、1回の長さ、ルール")),
    Page("password.change", N_("自分のパスワード"), N_("ログインのパスワードを変えます")),
    Page("staff.index", N_("職員"), N_("アカウントの追加と停止、パスワードの再設定")),
    Page("access_log.index", N_("操作の履歴"), N_("だれが何を見て、変えて、書き出したか")),
    Page("tables.index", N_("テーブル一覧"), N_("テーブルの追加、名前とユニット、取り外し"), True),
    Page(
        "joining.join",
        N_("親機につなぐ"),
        N_("テーブルが何台もある施設で、名簿と呼び出しをまとめます"),
        False,
    ),
    Page("tablets.index", N_("タブレット"), N_("テーブルの画面として使うタブレットの登録と解除")),
    Page("call_ways.index", N_("呼び出しの知らせ方"), N_("スマートフォンへの通知と、接点の出力")),
    Page("checkup.index", N_("点検"), N_("マイクやスピーカー、時計、空き容量を調べます")),
    Page("backups.index", N_("バックアップ"), N_("毎晩の自動保存と、記録の復元")),
    Page("privacy.index", N_("データの保存と削除"), N_("記録を残す期間、ひとり分の書き出しと削除")),
    Page("clock.index", N_("時計"), N_("本体の日時を合わせます")),
    Page("llm.edit", N_("詳細設定：LLM"), N_("外部の AI につなぐ場合の設定。なくても遊べます")),
    Page("credits.index", N_("出典とライセンス"), N_("使っている辞書、声、文字などの作者")),
)


def current_tab(blueprint: str | None) -> Tab | None:
    for tab in TABS:
        if blueprint in (tab.endpoint.partition(".")[0], *tab.also):
            return tab
    if any(page.endpoint.partition(".")[0] == blueprint for page in SETTINGS_PAGES):
        return TABS[-1]
    return None
