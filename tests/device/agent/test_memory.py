import gc

import psutil

from shiritori_core.words.analyser import analysed_reading, sudachi
from shiritori_device.agent.memory import release_memory


def open_dictionaries():
    return sum("sudachidict" in each.path for each in psutil.Process().memory_maps(grouped=False))


def test_the_dictionary_is_given_back_after_a_session_and_opens_again():
    sudachi()
    gc.collect()
    before = open_dictionaries()
    release_memory()
    assert open_dictionaries() == before - 1
    assert analysed_reading("孫の土産") == "まごのみやげ"
