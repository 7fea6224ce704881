"""What pages and exports call the values that the records hold."""

from shiritori_core.activities import NAMES, QUIZZES
from shiritori_dashboard.web.language import N_

ACTIVITIES = NAMES
_ONE_ROW = ("riddles", "proverbs")  # Either alone has too few answers for a report.
QUIZ_ROWS = {N_("なぞなぞ・ことわざ"): _ONE_ROW} | {
    NAMES[quiz]: (quiz,) for quiz in QUIZZES if quiz not in _ONE_ROW
}
PARTS = {
    "welcome": N_("あいさつ"),
    "warm_up": N_("口ならし"),
    "first_talk": N_("好みの話"),
    "shiritori": N_("しりとり"),
    "second_talk": N_("思い出の話"),
}
RATINGS = {"interest": N_("関心"), "communication": N_("やりとり"), "enjoyment": N_("楽しむ様子")}
HOW_OFTEN = {3: N_("よく"), 2: N_("ときどき"), 1: N_("あまり")}
KINDS = {"solo": N_("ひとりで"), "together": N_("みんなで"), "turns": N_("順番に")}
MODES = {"gentle": N_("やさしく"), "classic": N_("勝負あり")}
ENDINGS = {
    "finished": N_("ご本人が終了"),
    "completed": N_("最後の問題で終了"),
    "time": N_("時間で終了"),
    "declined": N_("始めずに終了"),
    "staff": N_("職員が終了"),
    "no_answer": N_("返事がなく終了"),
    "error": N_("機器の不調で終了"),
    "interrupted": N_("途中で中断"),
    "not_resumed": N_("再起動で終了（記録しない方がいたため再開できず）"),
}
MOODS = {
    "cheerful": N_("楽しそう"),
    "calm": N_("穏やか"),
    "focused": N_("集中していた"),
    "tired": N_("疲れた様子"),
    "restless": N_("落ち着かない"),
    "reluctant": N_("気が乗らない"),
}
# What staff may tick in answer to a flag.
CHECKS = {
    "hearing_aid": N_("補聴器を確認"),
    "health": N_("体調・疲れを確認"),
    "noise": N_("まわりの音を確認"),
    "theme": N_("お題を見直した"),
    "consulted": N_("看護師などに相談"),
}
CONSENTS = {"unknown": N_("未確認"), "given": N_("同意あり"), "refused": N_("同意なし")}
CONSENT_GIVERS = {"self": N_("本人"), "family": N_("家族"), "guardian": N_("後見人")}
LEVELS = {1: N_("たくさん手助けする"), 2: N_("ほどほどに手助けする"), 3: N_("手助けは控えめ")}
HINTS = {
    1: N_("もう一度聞いて"),
    2: N_("ヒントを聞いて"),
    3: N_("絵やはじめの音から"),
    4: N_("いっしょに言って"),
}
CUES = {
    1: N_("意味を聞いて"),
    2: N_("はじめの音から"),
    3: N_("文字を見て"),
    4: N_("いっしょに言って"),
}
OUTCOMES = {
    "unaided": N_("ヒントなし"),
    "hinted": N_("ヒントあり"),
    "chosen": N_("画面で選択"),
    "shown": N_("答えを示されて"),
    "unanswered": N_("答えなし"),
}
SLIPS = {
    "repeated": N_("くり返し"),
    "wrong_start": N_("別の文字から"),
    "near": N_("音の近い言葉"),
    "another_word": N_("別の言葉"),
    "search": N_("言葉をさがす"),
    "pass": N_("パス"),
    "silent": N_("お返事なし"),
}
WORDLESS = {
    "unheard": N_("テーブルが聞き取れませんでした"),
    "talk": N_("お話（内容は残しません）"),
    "call": N_("職員の呼び出し"),
    "arrive": N_("ここから参加"),
    "leave": N_("ここで退席"),
    "minute": N_("はじめの語数は、ここまでを数えます"),
    **{kind: SLIPS[kind] for kind in ("search", "pass", "silent")},
}
VERDICTS = {
    "wrong_start": N_("別の文字から"),
    "repeated": N_("前にも出た言葉"),
    "ends_in_n": N_("「ん」で終わる言葉"),
    "wrong_length": N_("別の長さの言葉"),
    "off_theme": N_("お題の外"),
    "another_ending": N_("別の続き"),
    "another_word": N_("別の言葉"),
    "near": N_("音の近い言葉"),
    "unlisted": N_("お題の一覧にない言葉"),
}
VIAS = {"typed": N_("キーボードで"), "touch": N_("選んで"), "board": N_("文字盤で")}
REASONS = {
    "toilet": N_("トイレに行きたいそうです"),
    "pain": N_("痛みがあるそうです"),
    "unwell": N_("具合がよくないそうです"),
    "home": N_("帰りたいそうです"),
    "help": N_("職員を呼んでいます"),
    "no_answer": N_("お返事がありません。様子を見てください"),
    "table_silent": N_("遊んでいる途中で、テーブルの応答がなくなりました。様子を見てください"),
    "despair": N_("生きるのがつらい、というお話がありました"),
    "sadness": N_("さみしさや気落ちのお話がありました"),
    "need_meal": N_("食事のことを気にしています"),
    "need_drink": N_("飲み物がほしいそうです"),
    "need_medicine": N_("薬のことを気にしています"),
    "need_family": N_("ご家族のことを気にしています"),
    "need_other": N_("気にかかることがあるそうです"),
}
REASON_NAMES = {
    "toilet": N_("トイレ"),
    "pain": N_("痛み"),
    "unwell": N_("体調不良"),
    "home": N_("帰りたい"),
    "help": N_("職員を呼ぶ"),
    "no_answer": N_("返事なし"),
    "table_silent": N_("テーブルの応答なし"),
    "despair": N_("生きるつらさ"),
    "sadness": N_("さみしさ・気落ち"),
    "need_meal": N_("食事のこと"),
    "need_drink": N_("飲み物のこと"),
    "need_medicine": N_("薬のこと"),
    "need_family": N_("家族のこと"),
    "need_other": N_("そのほかの気がかり"),
}
TOLD = {**REASON_NAMES, "help": N_("呼び出し"), "button": N_("呼び出しボタン")}
