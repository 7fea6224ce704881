from pykakasi.kanji import Kanwa

from shiritori_core.words.analyser import last_resort_reading
from shiritori_device.agent.memory import release_memory


def test_the_rare_kanji_dictionary_is_dropped_and_comes_back_when_needed():
    assert last_resort_reading("鬱") == "うつ"
    assert Kanwa._shared_state["_jisyo_table"]
    release_memory()
    assert not Kanwa._shared_state["_jisyo_table"]
    assert last_resort_reading("鬱") == "うつ"
