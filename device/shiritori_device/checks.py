"""Everything that `shiritori doctor` and the dashboard's check-up look at."""

import json
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from shiritori_core.errors import Refusal
from shiritori_core.health import Check, record_checks
from shiritori_core.settings import Settings
from shiritori_device.hearing.models import missing_models

if TYPE_CHECKING:
    from shiritori_device.hearing.recogniser import Recogniser

PROBE_SECONDS = 25
MUTED_BELOW_DB = -70  # a quiet room still peaks above this
CLIPPING_ABOVE_DB = -1
# With the pause that ends a turn, a longer wait feels like not having been heard.
LONGEST_HEARING_SECONDS = 3.0
STANDARD_COSTS_TIMES_LIGHT = 4
TIMING_WORD = "さくら"

_one_at_a_time = threading.Lock()


def run_checks(
    settings: Settings,
    *,
    recogniser: "Recogniser | None" = None,
    playing: bool = False,
    load_models: bool = True,
) -> list[Check]:
    """Blocks for some seconds. During a game it makes no sound and leaves the models alone."""
    with _one_at_a_time:
        if playing:
            sound = [Check.found(part, "in_use") for part in ("microphone", "speaker")]
        else:
            sound = _sound_checks()
        return [
            *sound,
            *_hearing_checks(settings, recogniser, playing, load_models),
            *record_checks(settings, datetime.now(UTC)),
        ]


def printed_by(module: str, seconds: float, *, quiet: bool = True) -> Any:
    """The JSON that a module prints as a process of its own, or None if it fails or hangs."""
    command, errors = [sys.executable, "-m", module], subprocess.DEVNULL if quiet else None
    try:
        return json.loads(subprocess.check_output(command, stderr=errors, timeout=seconds))
    except subprocess.SubprocessError:
        return None


def _sound_checks() -> list[Check]:
    level, played = printed_by("shiritori_device.sound.probe", PROBE_SECONDS) or (None, False)
    return [microphone_check(level), Check.found("speaker", "plays" if played else "missing")]


def microphone_check(level: float | None) -> Check:
    if level is None:
        return Check.found("microphone", "missing")
    finding = (
        "silent" if level < MUTED_BELOW_DB else "loud" if level > CLIPPING_ABOVE_DB else "hears"
    )
    return Check.found("microphone", finding, level=round(level))


def _hearing_checks(
    settings: Settings, recogniser: "Recogniser | None", playing: bool, load_models: bool
) -> list[Check]:
    folder = str(settings.models)
    if missing := missing_models(settings):
        return [Check.found("models", "missing", folder=folder, names=", ".join(missing))]
    present = Check.found("models", "present")
    if playing:
        return [present, Check.found("speed", "in_use")]
    if recogniser is None and not load_models:
        return [Check.found("models", "not_loaded")]
    try:
        seconds = _time_a_hard_word(settings, recogniser)
    except Refusal:
        return [Check.found("models", "broken", folder=folder)]
    return [present, speed_check(settings.hearing_profile, seconds)]


def _time_a_hard_word(settings: Settings, recogniser: "Recogniser | None") -> float:
    from shiritori_device.hearing.recogniser import Recogniser
    from shiritori_device.speaking.synthesiser import synthesise

    recogniser, word = recogniser or Recogniser(settings), synthesise(TIMING_WORD)
    started = time.perf_counter()
    recogniser.transcriber.transcript(word)
    return time.perf_counter() - started


def speed_check(profile: str, seconds: float) -> Check:
    if seconds > LONGEST_HEARING_SECONDS:
        finding = "use_light" if profile == "standard" else "slow"
    elif profile == "light" and seconds * STANDARD_COSTS_TIMES_LIGHT < LONGEST_HEARING_SECONDS:
        finding = "use_standard"
    else:
        finding = "fits"
    return Check.found("speed", finding, seconds=round(seconds, 1), profile=profile)
