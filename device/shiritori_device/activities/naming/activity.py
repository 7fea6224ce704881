"""言葉の練習 as the dialogue sees it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from shiritori_core.protocol.live import ShownHint, ShownWord
from shiritori_core.records.practice import Cue
from shiritori_core.words import kana
from shiritori_core.words.themes import Word
from shiritori_device.activities import quiz
from shiritori_device.activities.naming import schedule
from shiritori_device.activities.naming.questions import own_words, pictures
from shiritori_device.activities.quiz import Puzzle, Quiz, puzzle_of, round_of
from shiritori_device.dialogue.activity import Draft, Snapshot, World
from shiritori_device.dialogue.state import Played, State
from shiritori_device.language.question import Question
from shiritori_device.language.speech import Ruby
from shiritori_device.language.utterance import Expectation

PHOTO_ADDRESS = "/screen/photo/{id}"


class Naming(Quiz):
    id = "naming"
    in_a_warm_up = 1 + sum(gap + 1 for gap in schedule.GAPS)
    allows_another_guess = False  # It would only rehearse the wrong word.

    def pools(self, state: State, world: World) -> Iterator[Sequence[Puzzle]]:
        yield pictures()

    def choose(self, draft: Draft) -> Puzzle | None:
        state, current = draft.state, round_of(draft.state)
        own = own_words(state)
        # With a list, the table's pictures only fill the gaps.
        practised = own or {
            each.answer.reading: each for each in pictures() if quiz.may_pose(state, each)
        }
        upcoming = schedule.coming_back(current.results)
        if has_room := schedule.has_room(current.results):
            upcoming += [each for each in state.practice.due if each not in current.asked]
        upcoming += [each for each in own if each not in (*current.asked, *state.practice.due)]
        if reading := next((each for each in upcoming if each in practised), None):
            return practised[reading]
        fillers = [each for each in pictures() if each.answer.reading not in own]
        is_stretching = has_room and all(each in current.asked for each in own)
        return quiz.choose_from(draft, [fillers], easiest=not is_stretching)

    def tells_level(self, state: State, puzzle: Puzzle) -> bool:
        reading = puzzle.answer.reading
        is_practised = reading in (*own_words(state), *state.practice.due)
        return not is_practised and round_of(state).asked.count(reading) == 1

    def question(self, puzzle: Puzzle, state: State) -> Question:
        """Another of their own words is known as that, though no dictionary has it."""
        others = (each.answer for each in own_words(state).values() if each != puzzle)
        return Question.with_answer(puzzle.answer, others=tuple(others))

    def expectation(self, state: State, world: World) -> Expectation:
        expected = super().expectation(state, world)
        return replace(expected, favoured=expected.favoured.union(own_words(state)))

    def choices(self, state: State, world: World) -> list[Word]:
        """With their pictures, they could be matched without the word."""
        return [replace(word, picture="") for word in super().choices(state, world)]

    def rungs(self, draft: Draft) -> Sequence[int]:
        word = puzzle_of(draft).answer
        available: dict[Cue, str] = {
            Cue.MEANING: _meaning(draft.state, word),
            Cue.FIRST_SOUND: _first_sound(word),
        }
        return [int(cue) for cue in Cue if cue and available.get(cue) != ""]

    def head_start(self, draft: Draft) -> int:
        state, least = draft.state, draft.state.practice.first_cue
        if quiz.is_eased(state) and puzzle_of(draft).answer.reading not in own_words(state):
            least = max(least, Cue.FIRST_SOUND)
        return max((rung for rung in self.rungs(draft) if rung <= least), default=0)

    def snapshot(self, state: State, world: World) -> Snapshot:
        snapshot, puzzle = super().snapshot(state, world), round_of(state).puzzle
        if puzzle is None:
            return snapshot
        word, cue = puzzle.answer, state.progress.hint_level
        picture = PHOTO_ADDRESS.format(id=puzzle.photo) if puzzle.photo else word.picture
        if cue >= Cue.WRITTEN:
            offer = ShownWord(written=word.written, reading=word.reading)
            card = ShownHint(picture=picture, offer=offer, is_to_read=cue == Cue.WRITTEN)
        else:
            meaning = _meaning(state, word) if cue else ""
            opening = _first_sound(word) if cue == Cue.FIRST_SOUND else ""
            card = ShownHint(picture=picture, clue=[meaning] if meaning else [], opening=opening)
        return replace(snapshot, card=card, cue=cue)

    def heading(self, puzzle: Puzzle) -> str:
        return puzzle.answer.written

    def put(self, draft: Draft, puzzle: Puzzle) -> None:
        progress, word = draft.state.progress, puzzle.answer
        if progress.hint_level == progress.head_start:
            if puzzle.posed:
                draft.say("name_question", question=_as_a_sentence(puzzle.written))
            else:
                draft.say("name_photo" if puzzle.photo else "name_picture")
        match progress.hint_level:
            case Cue.MEANING:
                draft.say("name_meaning", meaning=_as_a_sentence(word.clue))
            case Cue.FIRST_SOUND:
                draft.say("name_first_sound", opening=Ruby(_first_sound(word), _first_sound(word)))
            case Cue.WRITTEN:
                draft.say("name_written")
            case Cue.TOGETHER:
                draft.say("name_together", word=puzzle.ruby)

    def praise(self, draft: Draft, puzzle: Puzzle, played: Played) -> None:
        state = draft.state
        if played.reading in own_words(state):  # The goodbye looks back on no daughter's name.
            state.own_words = state.own_words[:-1]
        draft.say("named", word=puzzle.ruby)

    def reveal(self, draft: Draft, puzzle: Puzzle) -> None:
        draft.say("name_given", word=puzzle.ruby)


def _meaning(state: State, word: Word) -> str:
    return "" if state.avoids(word.clue) else word.clue


def _first_sound(word: Word) -> str:
    """A word of one mora has none that isn't the word."""
    first, *rest = kana.morae(word.reading)
    return first if rest else ""


def _as_a_sentence(text: str) -> str:
    return text if text.endswith(tuple("。？！?!")) else f"{text}。"
