// What the screen says about the table's state.

export const NO_DASHBOARD = "ダッシュボードが開かれていません。呼び出しは、この場でしか鳴りません。";
export const CALL_ELSEWHERE = "ほかのテーブルで職員を呼んでいます。ダッシュボードを見てください。";

/** While calls don't reach the hub: the fact, and what staff can do. */
export const CUT_OFF = {
  unreachable: ["呼び出しが、親機に届きません。", "親機の電源とネットワークを確かめてください。記録は、つながったときに送ります。"],
  refused: ["呼び出しが、親機に届きません。", "このテーブルは、親機から取り外されています。新しい招待番号で、つなぎ直せます。"],
};

export const JOIN_PROBLEMS = {
  mistyped: "番号が合いません。1けたずつ確かめてください。",
  unreachable: "親機が見つかりません。親機の電源と、同じネットワークにつながっているかを確かめてください。",
  used: "この番号は、使用済みか期限切れです。親機で、新しい招待番号を発行してください。",
  already_joined: "このテーブルは、もうつながっています。",
  is_hub: "この本体は親機なので、ほかの親機にはつなげません。",
  other: "つなげませんでした。もう一度お試しください。",
};

export const TROUBLES = {
  microphone: "マイクが使えません。接続を確かめてください。画面に触れて遊べます。",
  muted: "マイクに音が届いていません。ミュート（消音）になっていないか確かめてください。",
  too_loud: "まわりの音が大きく、声を聞き取りにくくなっています。テレビの音を下げるか、マイクを近づけてください。",
  models: "聞き取りの準備ができていません。画面に触れて遊べます。",
  disk_full: "保存場所がいっぱいで、記録を残せません。",
  database_locked: "記録が使用中のため、いまは保存できません。",
  records: "記録を読み書きできません。管理者に知らせてください。",
  contact: "呼び出しの接点を動かせません。呼び出しは、ナースコールの設備に伝わりません。管理者に知らせてください。",
  not_resumed: "再起動のため、さきほどの言葉遊びは終わりました。記録しない方がいる回は、続きを保存していません。はじめから、どうぞ。",
};

export const ACTIVITIES = {
  idle: "お待ちください",
  listening: "聞いています",
  hearing: "聞いています",
  thinking: "考えています",
  speaking: "話しています",
  touch: "ボタンでどうぞ",
};

/** Each is a message, and the label of the button that may put it right. */
export const SOUND_PROBLEMS = {
  nowhere: ["マイクとスピーカーがつながっていません。", "この画面の音を使う"],
  muted: ["音が止まっています。", "音を出す"],
  asking: ["ブラウザでマイクの使用を「許可」すると、声で答えられます。"],
  refused: ["マイクが許可されていません。ブラウザの設定で許可してください。「選んで答える」でも遊べます。", "マイクを試す"],
  missing: ["マイクが見つからないか、使えません。「選んで答える」で遊べます。", "マイクを試す"],
};
