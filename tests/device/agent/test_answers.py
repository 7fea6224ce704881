from shiritori_device.agent.answers import is_call
from shiritori_device.language.utterance import Intent
from support.scripted import meaning


def test_a_faint_voice_calls_staff_only_in_so_many_words():
    assert is_call(meaning(Intent.PAIN, "お腹が痛い"), faint=True)
    assert is_call(meaning(Intent.HELP, "ずれるんだ"))
    assert not is_call(meaning(Intent.HELP, "ずれるんだ"), faint=True)
