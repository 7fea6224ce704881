"""What pages and exports call the values that the records hold."""

from shiritori_dashboard.language import N_

KINDS = {"solo": N_("ひとりで"), "together": N_("みんなで"), "turns": N_("順番に")}
MODES = {"gentle": N_("やさしい"), "classic": N_("勝ち負けあり")}
ENDINGS = {
    "finished": N_("ご本人が終了"),
    "time": N_("時間で終了"),
    "declined": N_("始めずに終了"),
    "staff": N_("職員が終了"),
    "no_answer": N_("返事がなく終了"),
    "error": N_("機器の不調で終了"),
    "interrupted": N_("途中で中断"),
}
MOODS = {
    "cheerful": N_("楽しそう"),
    "calm": N_("穏やか"),
    "focused": N_("集中していた"),
    "tired": N_("疲れた様子"),
    "restless": N_("落ち着かない"),
    "reluctant": N_("気が乗らない"),
}
CONSENTS = {"unknown": N_("未確認"), "given": N_("同意あり"), "refused": N_("同意なし")}
CONSENT_GIVERS = {"self": N_("本人"), "family": N_("家族"), "guardian": N_("後見人")}
