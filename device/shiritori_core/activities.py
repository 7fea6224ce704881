"""What staff can start, as the start screens and the records know it."""

from typing import TYPE_CHECKING, Literal, NamedTuple


class Offer(NamedTuple):
    name: str
    # The themes that suit it: those large enough to chain, those with riddles, or any.
    themes: Literal["chains", "riddles", "any"] | None = None
    picture: str = ""  # stands on the start screen in place of the themes
    is_quiz: bool = False  # each question has one answer
    is_solo: bool = False
    counted: tuple[str, str] = ("問に", "答えられた")  # in the care record, after the number


OFFERS = {
    "programme": Offer("おまかせ", "chains"),  # a warm-up, and then shiritori
    "shiritori": Offer("しりとり", "chains", counted=("語を", "答えられた")),
    "riddles": Offer("なぞなぞ", "riddles", is_quiz=True),
    "proverbs": Offer(
        "ことわざ遊び", picture="📜", is_quiz=True, counted=("句の続きを", "答えられた")
    ),
    "gathering": Offer("言葉集め", "any", counted=("語を", "挙げられた")),
    "naming": Offer("言葉の練習", picture="🖼️", is_quiz=True, is_solo=True),
}
# The course is started from a saved group.
NAMES = {id_: offer.name for id_, offer in OFFERS.items()} | {"course": "つどい"}
QUIZZES = tuple(id_ for id_, offer in OFFERS.items() if offer.is_quiz)
THEMELESS = tuple(id_ for id_, offer in OFFERS.items() if not offer.themes)

if TYPE_CHECKING:
    ActivityChoice = str
else:
    ActivityChoice = Literal[*NAMES]
