"""A world of a few words, in which every move of the device is known beforehand."""

from dataclasses import replace

from shiritori_core.words.rules import next_kana
from shiritori_core.words.themes import Theme, Word
from shiritori_device.dialogue.state import Played
from support.simulation import Game, default_world

WORDS = (
    Word("らくだ", "らくだ", 5, "背中にこぶのある動物"),
    Word("だるま", "だるま", 5, "転んでも起きる置物"),
    Word("まくら", "まくら", 5, "寝るときに頭をのせるもの"),
    Word("ぱせり", "ぱせり", 4, "お皿に添える緑の葉"),
    Word("りす", "りす", 5, "木の実を集める動物"),
    Word("すいか", "すいか", 5, "夏に割る大きな果物"),
    Word("からす", "からす", 5, "黒い鳥"),
    Word("おかめ", "おかめ", 4, "丸い顔のお面"),
)


def small_world(**changes):
    def elsewhere(reading):
        return reading == "らっぱ"

    themes = {"few": Theme("few", "少し", "A few", ("すこし",), WORDS, elsewhere)}
    world = default_world()
    plain = Theme("none", "", "", (), WORDS)
    return replace(world, themes={**world.themes, **themes}, plain=plain, **changes)


def after(word, theme="none", world=None, **setup):
    """A game in which the device has just played `word`."""
    game = Game(0, theme, world or small_world(), **setup).type("はい")
    chain, wanted = (Played(word, word, by_device=True),), next_kana(word, game.state.rules)
    game.arrange(chain=chain, wanted=wanted, any_word=False)
    game.turns.clear()
    return game
