"""Whose dictionaries, voices, models and typefaces the product holds. Both interfaces show this."""

import json
from pathlib import Path
from typing import NamedTuple

from shiritori_core.health_wording import Words

DATA = Path(__file__).with_name("words") / "data"
EDITIONS_FILE = "editions.json"

LICENCES = {
    "CC BY 3.0": "https://creativecommons.org/licenses/by/3.0/",
    "CC BY-SA 3.0": "https://creativecommons.org/licenses/by-sa/3.0/",
    "CC BY-SA 4.0": "https://creativecommons.org/licenses/by-sa/4.0/",
    "Apache-2.0": "https://www.apache.org/licenses/LICENSE-2.0",
    "BSD-3-Clause": "https://opensource.org/license/bsd-3-clause",
    "MIT": "https://opensource.org/license/mit",
    "OFL-1.1": "https://openfontlicense.org",
    "GPL": "https://www.gnu.org/licenses/",
}


class Credit(NamedTuple):
    work: str
    by: str
    licence: str
    addresses: tuple[str, ...]
    terms_file: str | None = None

    @property
    def terms(self) -> str:
        """A copy to read on a device that has no internet."""
        return (DATA / self.terms_file).read_text(encoding="utf-8") if self.terms_file else ""


class Section(NamedTuple):
    title: Words
    use: Words  # CC licences ask that changes are told of
    credits: tuple[Credit, ...]


def sections() -> tuple[Section, ...]:
    editions = json.loads((DATA / EDITIONS_FILE).read_text())
    edrdg = Credit(
        ", ".join(f"{dictionary} ({day})" for dictionary, day in editions.items()),
        "© James William Breen and the Electronic Dictionary Research and Development Group",
        "CC BY-SA 4.0",
        ("https://www.edrdg.org/jmdict/edict.html", "https://www.edrdg.org/edrdg/licence.html"),
        "LICENSE-edict.txt",
    )
    words = Section(
        Words("Dictionaries", "辞書"),
        Words(
            "The words and their readings were selected and adapted from these. EDICT and ENAMDICT"
            " belong to the Electronic Dictionary Research and Development Group, and are used"
            " under its licence. The adapted data is shared under CC BY-SA 4.0.",
            "言葉と読みは、次の辞書から選んで加工したものです。EDICT と ENAMDICT は電子辞書研究開発"
            "グループ（EDRDG）の著作物で、同グループのライセンスに従って使っています。"
            "加工したデータは CC BY-SA 4.0 で利用できます。",
        ),
        (edrdg, *_OTHER_DICTIONARIES),
    )
    return words, _VOICE, _MODELS, _RECORDINGS, _TYPEFACES, _PROGRAMS


_OTHER_DICTIONARIES = (
    Credit(
        "JUMAN dictionary 7.0 for MeCab",
        "© The University of Tokyo, Taku Kudo",
        "BSD-3-Clause",
        ("https://taku910.github.io/mecab/",),
        "LICENSE-juman.txt",
    ),
    Credit("Wikipedia", "Wikipedia contributors", "CC BY-SA 3.0", ("https://ja.wikipedia.org",)),
    Credit(
        "wordfreq",
        "Robyn Speer; with data from Wikipedia, OpenSubtitles, SUBTLEX (Marc Brysbaert et al.),"
        " Google Books Ngrams, the Leeds Internet Corpus and ParaCrawl",
        "CC BY-SA 4.0",
        ("https://github.com/rspeer/wordfreq",),
    ),
    Credit(
        "SudachiDict",
        "© Works Applications; with parts of UniDic and NEologd",
        "Apache-2.0",
        ("https://github.com/WorksApplications/SudachiDict",),
    ),
)

_VOICE = Section(
    Words("The voice", "声"),
    Words(
        "The table speaks with these, at another pitch and pace.",
        "読み上げに使っています。声の高さと速さは変えてあります。",
    ),
    (
        Credit(
            'HTS Voice "Mei"',
            "© 2009–2013 Nagoya Institute of Technology; MMDAgent Project Team",
            "CC BY 3.0",
            ("http://www.mmdagent.jp/",),
        ),
        Credit(
            "Open JTalk",
            "© Nagoya Institute of Technology, Nara Institute of Science and Technology,"
            " The UniDic Consortium",
            "BSD-3-Clause",
            ("https://open-jtalk.sourceforge.net/",),
        ),
    ),
)

_MODELS = Section(
    Words("Hearing and understanding", "聞き取りと理解"),
    Words(
        "Whisper was cut down to Japanese. The table learnt to tell talk from calls from altered"
        " lines of RealPersonaChat, and what it learnt is shared under CC BY-SA 4.0.",
        "Whisper は日本語向けに小さくしています。雑談と呼び出しの区別は、RealPersonaChat の"
        "会話文を加工して学習しました。学習の結果は CC BY-SA 4.0 で利用できます。",
    ),
    (
        Credit("Whisper", "© OpenAI", "MIT", ("https://github.com/openai/whisper",)),
        Credit("Silero VAD", "© Silero Team", "MIT", ("https://github.com/snakers4/silero-vad",)),
        Credit(
            "RealPersonaChat",
            "Sanae Yamashita, Koji Inoue, Ao Guo, Shota Mochizuki, Tatsuya Kawahara,"
            " Ryuichiro Higashinaka",
            "CC BY-SA 4.0",
            ("https://github.com/nu-dialogue/real-persona-chat",),
        ),
    ),
)

_ASTERISK = ("https://www.asterisk.org",)
_RECORDINGS = Section(
    Words("Sounds that it learnt from", "学習に使った音声"),
    Words(
        "The table learnt to hear from altered copies of these and of Mei. It holds none of the"
        " recordings. What it learnt is shared under CC BY-SA 4.0.",
        "次の音声と Mei の声を加工して、聞き取りの学習に使いました。録音そのものは入っていません。"
        "学習の結果は CC BY-SA 4.0 で利用できます。",
    ),
    (
        Credit(
            "Japanese vocabulary pronunciation audio",
            "Tofugu, WaniKani",
            "CC BY-SA 4.0",
            ("https://www.tofugu.com", "https://www.wanikani.com"),
        ),
        Credit(
            'HTS Voice "NIT ATR503 M001"',
            "© Nagoya Institute of Technology, Tokyo Institute of Technology",
            "CC BY 3.0",
            ("https://open-jtalk.sourceforge.net/",),
        ),
        Credit(
            "Kokoro-82M", "hexgrad", "Apache-2.0", ("https://huggingface.co/hexgrad/Kokoro-82M",)
        ),
        Credit("Asterisk prompts", "Allison Smith, June Wallack", "CC BY-SA 3.0", _ASTERISK),
        Credit("Asterisk prompts", "Carlo Flora, Maxim", "CC BY 3.0", _ASTERISK),
        Credit("Asterisk music", "Macroform, Manolo Camp, Reno Project", "CC BY-SA 3.0", _ASTERISK),
    ),
)

_TYPEFACES = Section(
    Words("Typefaces and pictures", "文字と絵"),
    Words("The table's screen is written in these.", "テーブルの画面の表示に使っています。"),
    (
        Credit(
            "BIZ UDGothic",
            "© The BIZ UDGothic Project Authors (Morisawa)",
            "OFL-1.1",
            ("https://github.com/googlefonts/morisawa-biz-ud-gothic",),
        ),
        Credit(
            "Noto Sans CJK, Noto Color Emoji",
            "© Adobe, Google",
            "OFL-1.1",
            ("https://fonts.google.com/noto",),
        ),
    ),
)

_PROGRAMS = Section(
    Words("Programs", "プログラム"),
    Words(
        "These are free software with no warranty, which you may copy and change under the GPL."
        " Whoever supplied the device has their source. The terms of the other programs are"
        " installed beside each.",
        "次のものは無保証のフリーソフトウェアで、GPL に従って複製や改変ができます。ソースコードは、"
        "本体の提供元にお問い合わせください。そのほかのプログラムの条文は、本体に入っています。",
    ),
    (
        Credit(
            "pykakasi",
            "© Hiroshi Miura and contributors; the authors of KAKASI; The UniDic Consortium",
            "GPL",
            ("https://codeberg.org/miurahr/pykakasi",),
        ),
        Credit(
            "FFmpeg, x264, x265",
            "© The FFmpeg developers, VideoLAN, MulticoreWare",
            "GPL",
            ("https://ffmpeg.org",),
        ),
    ),
)
